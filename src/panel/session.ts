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
  /** Storage work, one piece after another. Never rejects. */
  #ready: Promise<unknown> = Promise.resolve();

  constructor(host: ConversationHost, onSwitch: (thread: Thread) => void) {
    this.#host = host;
    this.#onSwitch = onSwitch;
    this.current = signal(new Conversation(new Thread(), host));
  }

  /** A new key shows nothing of the old one's from this instant, and then opens its own last thread. */
  useKey(given: string | undefined): void {
    const key = given ? String(given) : undefined;
    if (key === this.#key) return;
    const fresh = !this.#key && !this.current.get().thread.events.length;
    this.#key = key;
    if (!fresh) this.#show(new Conversation(new Thread(), this.#host));
    const blank = this.current.get();
    void this.#withStore(async (store) => {
      try {
        const id = await store.last();
        if (id && this.current.get() === blank) await this.#open(store, id, blank, true);
      } catch (error) {
        // The last thread may have been empty, and so never written.
        if (problemOf(error) !== 'deleted' && this.current.get() === blank) this.notice.set(noticeOf(error));
      }
      await this.#adopt(store, blank);
    });
  }

  /** The panel has left the page: its run ends, and other panels may have its thread. */
  suspend(): void {
    const { keeper, thread } = this.current.get();
    this.stop({ finishAction: true });
    // A thread that storage has not got stays in memory, where it is safe.
    if (this.#key && (keeper ? !keeper.failing : !thread.events.length)) this.useKey(undefined);
  }

  async newThread(messages: readonly PlainMessage[] = []): Promise<void> {
    const conversation = new Conversation(new Thread({ events: seedEvents(messages) }), this.#host);
    this.#show(conversation);
    await Promise.all([this.#withStore((store) => this.#adopt(store, conversation)), messages.length && this.wake()]);
  }

  async openThread(id: string): Promise<void> {
    const from = this.current.get();
    if (id !== from.thread.id) await this.#withStore((store) => this.#open(store, id, from));
  }

  async listThreads(): Promise<ThreadSummary[]> {
    const list = async (store: ThreadStore): Promise<ThreadSummary[]> => {
      await this.current.get().keeper?.flush();
      return store.list();
    };
    return (await this.#withStore(list)) ?? [];
  }

  /** Deletes threads, by default all. False if storage failed. */
  async deleteThreads(ids?: string[]): Promise<boolean> {
    const shown = this.current.get().thread.id;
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
    this.current.get().keeper?.saveDraft(text);
  }

  /** The current thread's chat, once storage has settled. Undefined, with a notice, if its code failed to load. */
  async wake(): Promise<Chat | undefined> {
    try {
      // Loaded first, so that the download does not wait for storage.
      await this.current.get().wake();
      await this.#ready;
      const chat = await this.current.get().wake();
      if (this.notice.get() === 'chunk_failed' && (!this.#key || this.current.get().keeper)) this.notice.set(undefined);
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
    const key = this.#key;
    if (!conversation.keeper && !conversation.thread.events.length) {
      this.#key = undefined;
      this.useKey(key);
    } else void this.#withStore((store) => this.#adopt(store, conversation));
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
    await chat.agent.thread.keeper?.flush();
    return result;
  }

  async retry(): Promise<RunResult> {
    return (await this.wake())?.agent.retry() ?? unloaded();
  }

  stop(options?: { finishAction: boolean }): void {
    this.#giveBack([...(this.current.get().chat.get()?.agent.stop(options) ?? []), ...this.starting.get()]);
  }

  /** Messages that were never sent go back to the composer. */
  #giveBack(messages: UserMessage[]): void {
    if (!messages.length) return;
    this.starting.set(this.starting.get().filter((message) => !messages.includes(message)));
    this.setDraft([...messages.map(({ text }) => text), this.draft.get()].filter(Boolean).join('\n\n'));
    this.images.set([...messages.flatMap(({ images }) => images ?? []), ...this.images.get()]);
  }

  /** With `carryOn`, what the user did while the thread was loading belongs to it. */
  #show(next: Conversation, carryOn = false): void {
    const previous = this.current.get();
    const typed = carryOn ? this.draft.get() : '';
    if (!carryOn) {
      this.stop({ finishAction: true });
      this.images.set([]);
    }
    void previous.leave();
    this.current.set(next);
    this.notice.set(undefined);
    this.setDraft([next.keeper?.draft, typed].filter(Boolean).join('\n\n'));
    this.#watch(next);
    this.#onSwitch(next.thread);
  }

  #watch({ keeper }: Conversation): void {
    if (!keeper) return;
    keeper.onProblem = (problem) => this.notice.set(problem);
    keeper.touch();
  }

  async #open(store: ThreadStore, id: string, from: Conversation, carryOn = false): Promise<void> {
    let next = Conversation.reclaim(id, this.#host);
    if (!next) {
      const keeper = await store.open(id);
      next = new Conversation(keeper.thread, this.#host, keeper);
    }
    // The user may have moved on while it was being read.
    if (this.current.get() !== from) return void next.leave();
    this.#show(next, carryOn);
    if (next.thread.events.length) await next.wake();
  }

  async #adopt(store: ThreadStore, conversation: Conversation): Promise<void> {
    if (conversation.keeper || this.current.get() !== conversation) return;
    const keeper = await store.adopt(conversation.thread);
    if (this.current.get() !== conversation) return keeper.close();
    conversation.keeper = keeper;
    keeper.saveDraft(this.draft.get());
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
