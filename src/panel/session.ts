import { signal, type Signal } from '@lit-labs/signals';
import type { UserMessage } from '../agent/agent.js';
import { messageFault } from '../agent/limits.js';
import type { RunResult } from '../agent/run.js';
import { seedEvents, Thread, type PlainMessage } from '../agent/thread.js';
import { FaultError } from '../models/model.js';
import { problemOf, type StorageProblem } from '../storage/problem.js';
import type { ThreadStore, ThreadSummary } from '../storage/thread-store.js';
import type { Chat } from './chat.js';
import { loadStore } from './chunks.js';
import { Conversation, type ConversationHost } from './conversation.js';
import { preloadExtras } from './preload.js';

export type Notice = StorageProblem | 'chunk_failed';

const noticeOf = (error: unknown): Notice => (error instanceof FaultError ? 'chunk_failed' : problemOf(error));

const unloaded = (): RunResult => ({
  status: 'failed',
  text: '',
  error: { kind: 'chunk_failed', message: "The panel's code failed to load." },
});

/** Which thread a panel shows, with its unsent draft, and how that follows `storage-key`. */
export class Session {
  readonly current: Signal.State<Conversation>;
  readonly draft = signal('');
  readonly images = signal<readonly string[]>([]);
  readonly notice = signal<Notice | undefined>(undefined);
  /** Messages that wait for the thread or the code to load. */
  readonly starting = signal<readonly UserMessage[]>([]);

  readonly #host: ConversationHost;
  readonly #onSwitch: (thread: Thread) => void;
  #key?: string;
  /** Counts the requests for another thread. Only the latest is followed. */
  #moves = 0;
  /** While the panel is out of the page and holds no stored thread: the one that it had. */
  #left?: Thread;
  /** Storage work, one piece after another. Never rejects. */
  #ready: Promise<unknown> = Promise.resolve();

  constructor(host: ConversationHost, onSwitch: (thread: Thread) => void) {
    this.#host = host;
    this.#onSwitch = onSwitch;
    this.current = signal(new Conversation(new Thread(), host));
  }

  /** The thread that the host reads. */
  get thread(): Thread {
    return this.#left ?? this.current.get().thread;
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

  /** The panel has left the page: its run ends, and other panels may have its thread. */
  suspend(): void {
    const { thread } = this;
    const { writer } = this.current.get();
    this.stop({ finishAction: true });
    // A thread that storage has not got stays in memory, where it is safe.
    if (!this.#key || (writer ? writer.failing : thread.events.length)) return;
    this.#start();
    this.#left = thread;
  }

  /** The panel is back, or its host needs the thread all the same. */
  resume(): void {
    if (!this.#left) return;
    this.#left = undefined;
    this.#restore();
  }

  async newThread(messages: readonly PlainMessage[] = [], keepDraft = false): Promise<void> {
    const conversation = this.#start(new Thread({ events: seedEvents(messages) }), keepDraft);
    await Promise.all([
      this.#withStore((store) => this.#adopt(store, conversation)),
      messages.length && !this.#left && this.wake(),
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
      await this.current.get().writer?.flush();
      return store.list();
    };
    return (await this.#withStore(list)) ?? [];
  }

  /** Deletes threads, by default all. False if storage failed. */
  async deleteThreads(ids?: string[]): Promise<boolean> {
    const shown = this.thread.id;
    const remove = async (store: ThreadStore): Promise<true> => {
      // The thread on show may be too new to be listed.
      await store.delete(ids ?? [shown, ...(await store.list()).map(({ id }) => id)]);
      return true;
    };
    const removed = this.#withStore(remove);
    if (!ids || ids.includes(shown)) void this.newThread();
    return !this.#key || Boolean(await removed);
  }

  setDraft(text: string): void {
    this.draft.set(text);
    this.current.get().writer?.saveDraft(text);
  }

  /** The current thread's chat, once storage has settled. Undefined, with a notice, if its code failed to load. */
  async wake(): Promise<Chat | undefined> {
    this.resume();
    try {
      // Loaded first, so that the download does not wait for storage.
      await this.current.get().wake();
      await this.#ready;
      const chat = await this.current.get().wake();
      if (this.notice.get() === 'chunk_failed' && (!this.#key || this.current.get().writer)) this.notice.set(undefined);
      return chat;
    } catch {
      this.notice.set('chunk_failed');
    }
  }

  /** Fetches the code that a message will need. A failure is reported when one is sent. */
  preload(): void {
    void Promise.allSettled([this.current.get().wake(), preloadExtras(this.#host)]);
  }

  /** Loads again whatever failed to load. */
  async reload(): Promise<void> {
    const conversation = this.current.get();
    if (!conversation.writer && !conversation.thread.events.length) this.#restore();
    else void this.#withStore((store) => this.#adopt(store, conversation));
    await this.wake();
  }

  async send(message: UserMessage): Promise<RunResult> {
    const error = messageFault(message.text, message.images);
    if (error) return { status: 'failed', text: '', error };
    this.starting.set([...this.starting.get(), message]);
    // A message from the host's code was never typed.
    if (!this.current.get().chat.get()) this.preload();
    const chat = await this.wake();
    if (!this.starting.get().includes(message)) return { status: 'stopped', text: '' };
    if (!chat) {
      this.#giveBack([message]);
      return unloaded();
    }
    this.starting.set(this.starting.get().filter((other) => other !== message));
    const result = await chat.agent.send(message);
    // A host may navigate away as soon as this resolves.
    await chat.agent.thread.writer?.flush();
    return result;
  }

  async retry(): Promise<RunResult> {
    return (await this.wake())?.agent.retry() ?? unloaded();
  }

  stop(options?: { finishAction: boolean }): void {
    this.#giveBack([...(this.current.get().chat.get()?.agent.stop(options) ?? []), ...this.starting.get()]);
  }

  /** Messages that were never sent go back to the composer. */
  #giveBack(messages: readonly UserMessage[]): void {
    if (!messages.length) return;
    this.starting.set(this.starting.get().filter((message) => !messages.includes(message)));
    this.setDraft([...messages.map(({ text }) => text), this.draft.get()].filter(Boolean).join('\n\n'));
    this.images.set([...messages.flatMap(({ images }) => images ?? []), ...this.images.get()]);
  }

  /** Messages that have not started were meant for the thread that is being left. */
  #moveOn(): number {
    this.#giveBack(this.starting.get());
    return ++this.#moves;
  }

  #start(thread = new Thread(), keepDraft = false): Conversation {
    const conversation = new Conversation(thread, this.#host);
    this.#moveOn();
    this.#left &&= thread;
    this.#show(conversation, keepDraft);
    return conversation;
  }

  /** Opens the key's last thread in place of the blank one, or else stores that. */
  #restore(): void {
    const blank = this.current.get();
    const isWanted = (): boolean => this.current.get() === blank;
    void this.#withStore(async (store) => {
      try {
        const id = await store.last();
        // What the user typed while it was loading belongs to it.
        if (id) await this.#open(store, id, isWanted, true);
      } catch (error) {
        // The last thread may have been empty, and so never written.
        if (problemOf(error) !== 'deleted' && isWanted()) this.notice.set(noticeOf(error));
      }
      await this.#adopt(store, blank);
    });
  }

  #show(next: Conversation, keepDraft: boolean): void {
    const previous = this.current.get();
    this.#giveBack(previous.chat.get()?.agent.stop({ finishAction: true }) ?? []);
    const typed = keepDraft ? this.draft.get() : '';
    if (!keepDraft) this.images.set([]);
    void previous.leave();
    this.current.set(next);
    this.notice.set(undefined);
    this.setDraft([next.writer?.draft, typed].filter(Boolean).join('\n\n'));
    this.#watch(next);
    this.#onSwitch(next.thread);
  }

  #watch({ writer }: Conversation): void {
    if (!writer) return;
    writer.onProblem = (problem) => this.notice.set(problem);
    writer.touch();
  }

  async #open(store: ThreadStore, id: string, isWanted: () => boolean, keepDraft = false): Promise<void> {
    if (!isWanted() || id === this.current.get().thread.id) return;
    let next = Conversation.reclaim(store.key, id, this.#host);
    if (!next) {
      const writer = await store.open(id);
      next = new Conversation(writer.thread, this.#host, writer);
    }
    // The user may have moved on while it was being read.
    if (!isWanted()) return void next.leave();
    this.#show(next, keepDraft);
    if (next.thread.events.length) await next.wake();
  }

  async #adopt(store: ThreadStore, conversation: Conversation): Promise<void> {
    if (conversation.writer || this.current.get() !== conversation) return;
    const writer = await store.adopt(conversation.thread);
    if (this.current.get() !== conversation) return writer.close();
    conversation.writer = writer;
    writer.saveDraft(this.draft.get());
    this.#watch(conversation);
  }

  /** Undefined with no key, and after a failure, which becomes the notice. */
  #withStore<T>(work: (store: ThreadStore) => Promise<T>): Promise<T | undefined> {
    const key = this.#key;
    if (!key) return Promise.resolve(undefined);
    const result = this.#ready
      .then(async () => work(new (await loadStore()).ThreadStore(key)))
      .catch((error) => void (key === this.#key && this.notice.set(noticeOf(error))));
    this.#ready = result;
    return result;
  }
}
