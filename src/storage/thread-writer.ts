import type { UserMessage } from '../agent/agent.js';
import type { NewEvent } from '../agent/events.js';
import type { Thread } from '../agent/thread.js';
import { randomId } from '../util/ids.js';
import { waitUpTo } from '../util/waiting.js';
import { dropBackup, dropClosingBackups, isRestorable, saveBackup, saveClosingBackup, type Backup } from './backups.js';
import { PATIENCE, withDatabase, type Address } from './database.js';
import { FORMAT_VERSION } from './format.js';
import { lockThread, type Lock } from './lock.js';
import { behindMark, tabMark } from './marks.js';
import type { Place } from './place.js';
import { problemOf, type StorageProblem } from './problem.js';
import { dropShownCopy, saveShownCopy, type ShownCopy } from './shown-copy.js';
import type { ThreadHead, ThreadWrite } from './thread-store.js';

/** Typing reaches the host's store at most this often. */
const DRAFT_DELAY = 1000;
const FIRST_RETRY = 2000;
const LONGEST_RETRY = 30_000;
/** The fields of a head that are written together. */
const FIELD_GROUPS = [
  ['title', 'renamed'],
  ['draft', 'attached'],
] as const;

/** What a writer tells the session that has its thread open. */
export interface WriterWatcher {
  /** Is called with each failure, and with `undefined` when a write succeeds again. */
  onProblem(problem?: StorageProblem): void;
  /** Somebody else has added to the stored thread, and this one has nothing of its own. It should be read again. */
  onStale(): void;
  isRunning(): boolean;
  /** No further call or queued message may start: somebody else has added to the thread too. */
  stopRun(): void;
  /** After a conflict, the thread goes on as a copy, under a new id. */
  onCopied(): void;
  /** What is on the screen and not yet in the log, for when the page closes. */
  unloggedEvents(): NewEvent[];
}

/** The writers of this page. */
export const openWriters = new Set<ThreadWriter>();

/** Writes one thread to its store as it grows. Each write names the length that it expects, so only one writer wins. */
export class ThreadWriter {
  watcher?: WriterWatcher;
  /** What the user has written and not sent. */
  unsent: UserMessage;

  #token = randomId();
  readonly #closing = new AbortController();
  /** The events that the thread had when it was opened. Closing what was left open is written only with a later event. */
  #opening: number;
  #lock?: Lock;
  /** The head as it was last stored. A failed write leaves it, so the next one has no gap. */
  #head?: ThreadHead;
  #title?: string;
  /** The title and the draft as this writer last knew them to be stored. It writes only what it has changed since. */
  #known: Partial<ThreadHead> = {};
  #rewrites = 0;
  #rewritten = 0;
  #opened = Date.now();
  #problem?: StorageProblem;
  #writing: Promise<unknown> = Promise.resolve();
  #next?: Promise<true>;
  #timer?: ReturnType<typeof setTimeout>;
  #retryDelay = FIRST_RETRY;
  /** Undefined while the writer rests. */
  #awake?: AbortController;
  #wakes = 0;
  #holdsOn = false;
  /** The session has left the thread, and `close` is waiting for the store. */
  #isLeft = false;

  constructor(
    readonly thread: Thread,
    readonly place: Place,
    { lock, head, unsent = { text: '' } }: { lock?: Lock; head?: ThreadHead; unsent?: UserMessage },
  ) {
    this.unsent = unsent;
    this.#head = head;
    this.#opening = head ? thread.events.length : 0;
    if (head?.renamed) this.#title = head.title;
    if (head) this.#known = this.#headAt(head.events);
    // The head has one version for the whole log, so a migrated log is stored whole.
    if (head && head.version < FORMAT_VERSION) this.#rewrites++;
    this.#listen(lock);
    thread.writer = this;

    const unsubscribe = thread.subscribe((event) => {
      if (event.type === 'message') tabMark.set(place.key, thread.id);
      // Its first call's start, question or refusal follows at once, and would have to wait for this write to end.
      if (event.type !== 'reply' || !event.calls.length) void this.#schedule();
    });
    this.#closing.signal.addEventListener('abort', unsubscribe);
  }

  /** Why the last write failed. */
  get problem(): StorageProblem | undefined {
    return this.#problem;
  }

  get failing(): boolean {
    return this.#problem !== undefined;
  }

  /** The draft as this writer last stored or read it. */
  get storedDraft(): string {
    return this.#head?.draft ?? '';
  }

  /** True once the thread has been closed or deleted. */
  get closed(): boolean {
    return this.#closing.signal.aborted;
  }

  /** Resolves once everything so far is stored, or has failed to be. */
  async flush(): Promise<void> {
    if (!(await waitUpTo(this.#schedule(), PATIENCE)))
      await this.#fail(this.place.isRemote ? 'unreachable' : 'blocked');
  }

  /** Finds out whether somebody else has added to the thread, where somebody could have. */
  async check(): Promise<void> {
    if (this.#head && !this.failing && this.#isShared) await this.flush();
  }

  /** Old events have changed, so the whole log is stored anew. */
  rewrite(): void {
    this.#rewrites++;
    void this.#schedule();
  }

  /** False if the title is not going to be stored, because somebody else has added to the thread. */
  async rename(title: string): Promise<boolean> {
    this.#title = title;
    this.#known.title = undefined;
    await this.flush();
    return this.#known.title === title || this.failing || !this.#head;
  }

  setUnsent(unsent: UserMessage): void {
    const before = this.unsent;
    this.unsent = unsent;
    if (this.closed) return;
    if (!isSameList(attachmentsOf(before), attachmentsOf(unsent))) this.#saveAttachments();
    else if (unsent.text === before.text) return;
    if (this.place.isRemote) this.#scheduleIn(DRAFT_DELAY);
    else void this.#schedule();
  }

  /** Makes this the thread that a reload opens. */
  touch(): void {
    this.#opened = Date.now();
    tabMark.set(this.place.key, this.thread.id);
    void this.#schedule();
  }

  /** Goes on from the writer of the tab's last page, whose backups become this one's. */
  async takeOver({ backup, persisted }: ShownCopy): Promise<void> {
    const { head, events, keep, writer } = backup;
    if (!persisted) this.#token = writer;
    if (events.length) this.#opening = 0;
    if (head.renamed) this.#title = head.title;
    this.#known = pick(head, keep);
    this.#problem = 'unreachable';
    await saveBackup(this.place, this.#backup());
    dropClosingBackups(this.place, head.id);
    if (persisted) await dropBackup(this.place, head.id, writer);
  }

  /** Stores what is left, and lets another session have the thread. */
  async close(): Promise<void> {
    // One that rests with nothing to add must not bring back a thread that was deleted meanwhile.
    if (this.#awake || this.#count > this.#stored) await this.flush();
    this.#isLeft = this.#holdsOn && this.#wouldBeLost;
    if (!this.#isLeft) this.#end();
  }

  /** The same user goes on in another thread. If this one would be lost, `close` then keeps trying to store it. */
  holdOn(): void {
    this.#holdsOn = true;
  }

  /** Takes back `holdOn`. After a sign-out, the store would take the thread for the next user's. */
  giveUp(): void {
    this.#holdsOn = false;
    if (this.#isLeft) this.#end();
  }

  /** Stores what is left, and gives up the lock until `wake`. What is added meanwhile is still written, by the one-writer rule. */
  async rest(): Promise<void> {
    const wakes = this.#wakes;
    await this.flush();
    if (wakes === this.#wakes && !this.failing) this.#letGo();
  }

  /** Ends a rest. False if the tab has gone on to another thread, or another session has opened or deleted this one. */
  async wake(): Promise<boolean> {
    const { store, key, isRemote } = this.place;
    this.#wakes++;
    if (this.#awake || this.closed) return true;
    if ((tabMark.get(key) ?? this.thread.id) !== this.thread.id) return false;
    const lock = await lockThread([key, this.thread.id]).catch(() => null);
    if (lock === null) return false;
    if (this.closed) lock?.release();
    else this.#listen(lock);
    // A store that is out of reach changes nothing on the screen.
    const stored = this.#head && (await store.read(this.thread.id).catch(() => null));
    if (!this.#head || stored === null) return true;
    // Reading it again, unlike opening it anew, keeps a draft that the other device has written over.
    if (isRemote && stored && stored.head.events > this.#count && this.watcher?.isRunning() === false) {
      this.watcher.onStale();
      return true;
    }
    // Another device may have looked. Another tab has shown the open calls as cancelled, so they must not run.
    return stored?.head.writer === this.#token || (isRemote && stored?.head.events === this.#stored);
  }

  /** The thread is being deleted, and is not written again. Resolves once a write in progress has ended. */
  async abandon(): Promise<void> {
    this.#lose();
    await waitUpTo(this.#writing, PATIENCE);
  }

  /** Stops writing, and hands its lock to a successor. */
  retire(): Lock | undefined {
    const lock = this.#lock;
    this.#lock = undefined;
    this.#end();
    return lock;
  }

  #saveAttachments(): void {
    const { text: _, ...attached } = this.unsent;
    const address: Address = [this.place.key, this.thread.id];
    const isEmpty = !attachmentsOf(this.unsent).length;
    void withDatabase<unknown>((db) =>
      isEmpty ? db.delete('attachments', address) : db.put('attachments', attached, address),
    );
  }

  #lose(): void {
    if (this.closed) return;
    this.watcher?.onProblem('deleted');
    this.#end();
  }

  #end(): void {
    this.#closing.abort();
    clearTimeout(this.#timer);
    this.#letGo();
  }

  #listen(lock?: Lock): void {
    const { signal } = (this.#awake = new AbortController());
    this.#hold(lock);
    openWriters.add(this);
    globalThis.addEventListener?.('pagehide', ({ persisted }) => this.#backUpAtClosing(persisted), { signal });
    globalThis.addEventListener?.('beforeunload', (event) => this.#wouldBeLost && event.preventDefault(), { signal });
    const dropCopies = ({ persisted }: PageTransitionEvent): void => {
      if (!persisted) return;
      dropClosingBackups(this.place, this.thread.id);
      dropShownCopy(this.place);
    };
    globalThis.addEventListener?.('pageshow', dropCopies, { signal });
    globalThis.document?.addEventListener('visibilitychange', () => document.hidden || this.check(), { signal });
  }

  /** From here on, nothing outside the thread refers to the writer. */
  #letGo(): void {
    this.#awake?.abort();
    this.#awake = undefined;
    this.#hold(undefined);
    openWriters.delete(this);
  }

  #hold(lock?: Lock): void {
    this.#lock?.release();
    this.#lock = lock;
    lock?.lost.addEventListener('abort', () => this.#lose());
  }

  /** Whether another tab or device can have the thread open too. */
  get #isShared(): boolean {
    return this.place.isRemote || !this.#lock;
  }

  /** Whether the thread's messages exist only in this page, and can be left to no other. */
  get #wouldBeLost(): boolean {
    return this.#count > 0 && !isRestorable(this.place, this.#backup());
  }

  get #stored(): number {
    return this.#head?.events ?? 0;
  }

  /** How many events should be stored. Merely opening a thread must not take it from a writer elsewhere. */
  get #count(): number {
    const { length } = this.thread.events;
    return length > this.#opening ? length : this.#stored;
  }

  #headAt(count: number): ThreadHead {
    const { id, events } = this.thread;
    return {
      version: FORMAT_VERSION,
      id,
      title: this.#title ?? this.thread.title,
      ...(this.#title !== undefined && { renamed: true }),
      draft: this.unsent.text,
      ...(attachmentsOf(this.unsent).length > 0 && { attached: true }),
      events: count,
      updated: events[count - 1]?.at ?? this.#opened,
      opened: this.#opened,
      writer: this.#token,
    };
  }

  #unchangedIn(head: ThreadHead): NonNullable<ThreadWrite['keep']> {
    const isKnown = (field: keyof ThreadHead): boolean => head[field] === this.#known[field];
    return FIELD_GROUPS.filter((fields) => fields.every(isKnown)).flat();
  }

  /** Changes made in one go share a write, and writes never overlap. */
  #schedule(): Promise<true> {
    return (this.#writing = this.#next ??=
      this.#writing.then(async () => {
        this.#next = undefined;
        clearTimeout(this.#timer);
        this.#timer = undefined;
        await this.#write().then(
          () => this.#succeed(),
          (error) => this.#fail(problemOf(error)),
        );
        return true as const;
      }));
  }

  #scheduleIn(delay: number): void {
    this.#timer ??= setTimeout(() => void this.#schedule(), delay);
    // In Node, a write that is due must not keep the process running.
    this.#timer.unref?.();
  }

  async #write(): Promise<void> {
    const count = this.#count;
    const isBlank = !count && !this.unsent.text && !attachmentsOf(this.unsent).length;
    if (this.closed || (isBlank && !this.#head)) return;
    const rewrites = this.#rewrites;
    const replace = rewrites !== this.#rewritten;
    const head = this.#headAt(count);
    const expected = this.#stored;
    const events = this.thread.events.slice(replace ? 0 : expected, count);
    const keep = this.#unchangedIn(head);
    // A write whose answer is lost may have changed the others.
    this.#known = pick(head, keep);
    if (!(await this.place.store.write({ head, events, expected, replace, keep }))) return this.#explainRefusal();
    this.#known = { ...head };
    if (count > expected && count === this.#count) behindMark.set(head.id, undefined);
    this.#head = head;
    this.#rewritten = rewrites;
  }

  async #explainRefusal(): Promise<void> {
    const { store, key } = this.place;
    const hasOwnEvents = (): boolean => this.#count > this.#stored;
    const stopRun = (): unknown => (hasOwnEvents() || this.watcher?.isRunning()) && this.watcher?.stopRun();
    // After a failed write, the events in the way may be this writer's own. Otherwise the answer cannot wait.
    if (!this.failing) stopRun();
    const theirs = await store.read(this.thread.id).catch((error) => {
      stopRun();
      throw error;
    });
    if (!theirs) return this.#lose();
    if (theirs.head.writer === this.#token && theirs.head.events > this.#stored) {
      this.#head = theirs.head;
      return this.#write();
    }
    stopRun();
    if (!hasOwnEvents()) return this.watcher?.onStale();

    await dropBackup(this.place, this.thread.id, this.#token);
    this.thread.id = randomId();
    this.#head = undefined;
    this.thread.append({ type: 'copy' });
    this.#saveAttachments();
    if (this.#awake) this.#hold(await lockThread([key, this.thread.id]));
    this.#succeed();
    this.watcher?.onCopied();
    return this.#write();
  }

  #succeed(): void {
    if (!this.failing || this.closed) return;
    this.#problem = undefined;
    this.#retryDelay = FIRST_RETRY;
    void dropBackup(this.place, this.thread.id, this.#token);
    this.watcher?.onProblem(undefined);
    if (this.#isLeft) this.#end();
  }

  async #fail(problem: StorageProblem): Promise<void> {
    if (this.closed) return;
    if (problem !== this.#problem) this.watcher?.onProblem(problem);
    this.#problem = problem;
    behindMark.set(this.thread.id, problem);
    if (!this.#timer) this.#retryDelay = Math.min(this.#retryDelay * 1.5, LONGEST_RETRY);
    this.#scheduleIn(this.#retryDelay);
    if (this.place.isRemote) await saveBackup(this.place, this.#backup());
  }

  #backup(unlogged: NewEvent[] = []): Backup {
    const count = this.#count;
    const expected = this.#stored;
    const events = [...this.thread.events.slice(expected, count), ...unlogged.map((e) => ({ ...e, at: Date.now() }))];
    const head = { ...this.#headAt(count), events: expected + events.length };
    return {
      head,
      events,
      expected,
      keep: this.#unchangedIn(head),
      writer: this.#token,
      owner: this.place.store.owner,
    };
  }

  #backUpAtClosing(persisted: boolean): void {
    const { place } = this;
    const backup = this.#backup(this.watcher?.unloggedEvents());
    const { head, events, expected } = backup;
    const unsaved = events.length > 0 || head.draft !== this.storedDraft;
    // The thread has one stored draft, which another tab or device may have replaced with its own.
    if (unsaved || (head.draft && this.#isShared)) {
      const keep = backup.keep!.filter((field) => !head.draft || field !== 'draft');
      // This page may come back from the back-forward cache, and must not take that write for one of its own.
      saveClosingBackup(place, { ...backup, keep, head: { ...head, writer: randomId() } }, unsaved);
    }
    if (!place.isRemote || !this.watcher || !(head.events || head.draft)) return;
    const stored = { head: this.#head, events: this.thread.events.slice(0, expected) };
    saveShownCopy(place, { ...stored, backup, persisted, leftAt: Date.now() });
  }
}

const pick = (head: ThreadHead, fields: ThreadWrite['keep'] = []): Partial<ThreadHead> =>
  Object.fromEntries(fields.map((field) => [field, head[field]]));

/** The items of every list in a message. */
const attachmentsOf = (message: UserMessage): unknown[] => Object.values(message).filter(Array.isArray).flat();

const isSameList = (a: unknown[], b: unknown[]): boolean =>
  a.length === b.length && a.every((item, index) => item === b[index]);
