import type { Agent } from '../agent/agent.js';
import { seedEvents, Thread, type PlainMessage } from '../agent/thread.js';
import { FaultError } from '../models/model.js';
import { problemOf } from '../storage/problem.js';
import type { ThreadStore, ThreadSummary } from '../storage/thread-store.js';
import { loadStore } from './chunks.js';
import { OpenThread, type OpenThreadOwner } from './open-thread.js';
import type { Outbox } from './outbox.js';
import type { Notice } from './state.js';

const noticeOf = (error: unknown): Notice => (error instanceof FaultError ? 'chunk_failed' : problemOf(error));

/** Decides which thread a session has open, and keeps that in step with `storageKey` and the store. */
export class ThreadSwitcher {
  current: OpenThread;
  notice?: Notice;

  readonly #owner: OpenThreadOwner;
  readonly #outbox: Outbox;
  readonly #onSwitch: (thread: Thread) => void;
  #key?: string;
  /** Counts the requests for another thread. Only the latest is followed. */
  #moves = 0;
  /** While the session is closed and holds no stored thread: the one that it had. */
  #left?: Thread;
  /** Storage work, one piece after another. Never rejects. */
  #ready: Promise<unknown> = Promise.resolve();

  constructor(owner: OpenThreadOwner, outbox: Outbox, onSwitch: (thread: Thread) => void) {
    this.#owner = owner;
    this.#outbox = outbox;
    this.#onSwitch = onSwitch;
    this.current = new OpenThread(new Thread(), owner);
  }

  /** The thread that the host reads. */
  get thread(): Thread {
    return this.#left ?? this.current.thread;
  }

  setNotice(notice: Notice | undefined): void {
    this.notice = notice;
    this.#owner.onChange();
  }

  /** A new key shows nothing of the old one's from this instant, and then opens its own last thread. */
  useKey(given: string | undefined): void {
    const key = given ? String(given) : undefined;
    if (key === this.#key) return;
    const fresh = !this.#key && !this.thread.events.length;
    this.#key = key;
    if (!fresh) this.#start();
    if (!this.#left) this.#restore();
  }

  /** Ends the run, and lets other sessions have the thread. */
  suspend(): void {
    const { thread } = this;
    const { writer } = this.current;
    this.stop({ finishAction: true });
    // A thread that is not in storage stays in memory, where it is safe.
    if (!this.#key || (writer ? writer.failing : thread.events.length)) return;
    this.#start();
    this.#left = thread;
  }

  /** Opens the thread again after `suspend`. */
  resume(): void {
    if (!this.#left) return;
    this.#left = undefined;
    this.#owner.onChange();
    this.#restore();
  }

  stop(options?: { finishAction: boolean }): void {
    this.#outbox.giveBack([...(this.current.agent?.stop(options) ?? []), ...this.#outbox.waiting]);
  }

  async newThread(messages: readonly PlainMessage[] = [], keepDraft = false): Promise<void> {
    const open = this.#start(new Thread({ events: seedEvents(messages) }), keepDraft);
    await Promise.all([
      this.#withStore((store) => this.#adopt(store, open)),
      messages.length && !this.#left && this.agent(),
    ]);
    if (this.#left) this.suspend();
  }

  async openThread(id: string): Promise<void> {
    this.resume();
    const move = this.#moveOn();
    await this.#withStore((store) => this.#open(store, id, () => move === this.#moves));
  }

  async listThreads(): Promise<ThreadSummary[]> {
    const list = async (store: ThreadStore): Promise<ThreadSummary[]> => {
      await this.current.writer?.flush();
      return store.list();
    };
    return (await this.#withStore(list)) ?? [];
  }

  /** Deletes threads, by default all. False if storage failed. */
  async deleteThreads(ids?: string[]): Promise<boolean> {
    const shown = this.thread.id;
    const remove = async (store: ThreadStore): Promise<true> => {
      // The open thread may be too new to be listed.
      await store.delete(ids ?? [shown, ...(await store.list()).map(({ id }) => id)]);
      return true;
    };
    const removed = this.#withStore(remove);
    if (!ids || ids.includes(shown)) void this.newThread();
    return !this.#key || Boolean(await removed);
  }

  /** The open thread's agent, once storage has settled. Undefined, with a notice, if its code failed to load. */
  async agent(): Promise<Agent | undefined> {
    this.resume();
    try {
      // Loaded first, so that the download does not wait for storage.
      await this.current.load();
      await this.#ready;
      const agent = await this.current.load();
      if (this.notice === 'chunk_failed' && (!this.#key || this.current.writer)) this.setNotice(undefined);
      return agent;
    } catch {
      this.setNotice('chunk_failed');
    }
  }

  /** Loads again whatever failed to load. */
  async reload(): Promise<void> {
    const open = this.current;
    if (!open.writer && !open.thread.events.length) this.#restore();
    else void this.#withStore((store) => this.#adopt(store, open));
    await this.agent();
  }

  /** Messages that have not started were meant for the thread that is being left. */
  #moveOn(): number {
    this.#outbox.giveBack(this.#outbox.waiting);
    return ++this.#moves;
  }

  #start(thread = new Thread(), keepDraft = false): OpenThread {
    const open = new OpenThread(thread, this.#owner);
    this.#moveOn();
    this.#left &&= thread;
    this.#show(open, keepDraft);
    return open;
  }

  /** Opens the key's last thread in place of the blank one, or else stores the blank one. */
  #restore(): void {
    const blank = this.current;
    const isWanted = (): boolean => this.current === blank;
    void this.#withStore(async (store) => {
      try {
        const id = await store.last();
        // What the user typed while it was loading belongs to it.
        if (id) await this.#open(store, id, isWanted, true);
      } catch (error) {
        // The last thread may have been empty, and so never written.
        if (problemOf(error) !== 'deleted' && isWanted()) this.setNotice(noticeOf(error));
      }
      await this.#adopt(store, blank);
    });
  }

  #show(next: OpenThread, keepDraft: boolean): void {
    const outbox = this.#outbox;
    const previous = this.current;
    outbox.giveBack(previous.agent?.stop({ finishAction: true }) ?? []);
    const { text = '', images = [] } = keepDraft ? outbox.draft : {};
    void previous.leave();
    this.current = next;
    this.setNotice(undefined);
    outbox.setDraft({ text: [next.writer?.draft, text].filter(Boolean).join('\n\n'), images });
    this.#watch(next);
    this.#onSwitch(next.thread);
  }

  #watch({ writer }: OpenThread): void {
    if (!writer) return;
    writer.onProblem = (problem) => this.setNotice(problem);
    writer.touch();
    this.#owner.onChange();
  }

  async #open(store: ThreadStore, id: string, isWanted: () => boolean, keepDraft = false): Promise<void> {
    if (!isWanted() || id === this.current.thread.id) return;
    let next = OpenThread.reclaim(store.key, id, this.#owner);
    if (!next) {
      const writer = await store.open(id);
      next = new OpenThread(writer.thread, this.#owner, writer);
    }
    // The user may have moved on while it was being read.
    if (!isWanted()) return void next.leave();
    this.#show(next, keepDraft);
    if (next.thread.events.length) await next.load();
  }

  async #adopt(store: ThreadStore, open: OpenThread): Promise<void> {
    if (open.writer || this.current !== open) return;
    const writer = await store.adopt(open.thread);
    if (this.current !== open) return writer.close();
    open.writer = writer;
    writer.saveDraft(this.#outbox.draft.text);
    this.#watch(open);
  }

  /** Resolves to undefined with no key, and after a failure, which becomes the notice. */
  #withStore<T>(work: (store: ThreadStore) => Promise<T>): Promise<T | undefined> {
    const key = this.#key;
    if (!key) return Promise.resolve(undefined);
    const result = this.#ready
      .then(async () => work(new (await loadStore()).ThreadStore(key)))
      .catch((error) => void (key === this.#key && this.setNotice(noticeOf(error))));
    this.#ready = result;
    return result;
  }
}
