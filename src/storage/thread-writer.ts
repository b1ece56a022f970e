import type { Thread } from '../agent/thread.js';
import { waitUpTo } from '../util/waiting.js';
import { database, PATIENCE, under, type Address, type ThreadHead } from './database.js';
import { FORMAT_VERSION } from './format.js';
import type { Lock } from './lock.js';
import { behindMark, tabMark } from './marks.js';
import { problemOf, type StorageProblem } from './problem.js';

const TITLE_LENGTH = 80;

/** Writes one thread to IndexedDB as it grows, for as long as it holds the thread's lock. */
export class ThreadWriter {
  draft: string;
  /** Hears each failure, and `undefined` when a write succeeds again. */
  onProblem?: (problem?: StorageProblem) => void;

  readonly #address: Address;
  readonly #lock: Lock;
  readonly #unsubscribe: () => void;
  /** How many events are stored. A failed write leaves it, so the next one has no gap. */
  #stored: number;
  #rewrites = 0;
  #rewritten = 0;
  #opened = Date.now();
  #problem?: StorageProblem;
  #closed = false;
  #writing: Promise<unknown> = Promise.resolve();
  #next?: Promise<true>;

  constructor(
    readonly thread: Thread,
    { key, lock, head }: { key: string; lock: Lock; head?: ThreadHead },
  ) {
    this.#address = [key, thread.id];
    this.#lock = lock;
    this.#stored = head?.events ?? 0;
    // The head has one version for all batches, so the first write stores a migrated log whole.
    if (head && head.version < FORMAT_VERSION) this.#rewrites++;
    this.draft = head?.draft ?? '';
    thread.writer = this;
    this.#unsubscribe = thread.subscribe((event) => {
      // Its first call's start, question or refusal follows at once, and would have to wait for this write to end.
      if (event.type !== 'reply' || !event.calls.length) void this.#schedule();
    });
    lock.lost.addEventListener('abort', () => {
      if (!this.#closed) this.onProblem?.('deleted');
      this.#closed = true;
    });
  }

  get failing(): boolean {
    return this.#problem !== undefined;
  }

  /** False once the thread has been closed or deleted. */
  storesUnder(key: string): boolean {
    return !this.#closed && this.#address[0] === key;
  }

  /** Resolves once everything so far is stored, or has failed to be. */
  async flush(): Promise<void> {
    if (!(await waitUpTo(this.#schedule(), PATIENCE))) this.#report('blocked');
  }

  /** Old events have changed: store the whole log anew. */
  rewrite(): void {
    this.#rewrites++;
    void this.#schedule();
  }

  saveDraft(draft: string): void {
    this.draft = draft;
    void this.#schedule();
  }

  /** Makes this the thread that a reload opens. */
  touch(): void {
    this.#opened = Date.now();
    tabMark.set(...this.#address);
    void this.#schedule();
  }

  /** Stores what is left, and lets another panel have the thread. */
  async close(): Promise<void> {
    this.#unsubscribe();
    await this.flush();
    this.#closed = true;
    this.#lock.release();
  }

  /** Changes made in one go share a write, and writes never overlap. */
  #schedule(): Promise<true> {
    return (this.#writing = this.#next ??=
      this.#writing.then(async () => {
        this.#next = undefined;
        await this.#write().then(
          () => this.#report(undefined),
          (error) => this.#report(problemOf(error)),
        );
        return true as const;
      }));
  }

  async #write(): Promise<void> {
    const db = await database();
    if (this.#closed) return;
    const address = this.#address;
    const { id, events } = this.thread;
    const count = events.length;
    const rewrites = this.#rewrites;
    const first = events.find((event) => event.type === 'message' && event.role === 'user');
    const head: ThreadHead = {
      version: FORMAT_VERSION,
      id,
      title: first?.type === 'message' ? first.text.trim().slice(0, TITLE_LENGTH) : '',
      draft: this.draft,
      events: count,
      updated: events.at(-1)?.at ?? this.#opened,
      opened: this.#opened,
    };

    const transaction = db.transaction(['heads', 'batches'], 'readwrite');
    const heads = transaction.objectStore('heads');
    const batches = transaction.objectStore('batches');
    const putHead = async (): Promise<unknown> =>
      count || head.draft ? heads.put(head, address) : heads.delete(address);
    const putEvents = async (from: number): Promise<unknown> =>
      from < count && batches.put(JSON.stringify(events.slice(from, count)), [...address, from]);
    const write = async (): Promise<void> => {
      // Sent together, since a call waits for this and each round trip counts.
      const [before] = await Promise.all([heads.get(address), putEvents(this.#stored), putHead()]);
      // The user may have cleared the site's data under us.
      if (rewrites === this.#rewritten && before?.events === this.#stored) return;
      await Promise.all([batches.delete(under(...address)), putEvents(0)]);
    };
    await Promise.all([
      write().catch((error) => {
        // Half a write must not commit.
        try {
          transaction.abort();
        } catch {
          // The failure has ended it already.
        }
        throw error;
      }),
      transaction.done,
    ]);
    this.#stored = count;
    this.#rewritten = rewrites;
  }

  #report(problem: StorageProblem | undefined): void {
    if (problem === this.#problem || this.#closed) return;
    this.#problem = problem;
    behindMark.set(this.thread.id, problem);
    this.onProblem?.(problem);
  }
}
