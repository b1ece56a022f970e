import { signal } from '@lit-labs/signals';
import type { ThreadEvent } from '../agent/events.js';
import type { Thread } from '../agent/thread.js';
import type { ThreadWriter } from '../storage/thread-writer.js';
import type { Chat, ChatHost } from './chat.js';
import { loadChat } from './chunks.js';

/** How long a thread that has left the screen stays open for its calls to end. */
const LINGER = 60_000;
const LINGER_POLL = 100;

export interface ConversationHost extends ChatHost {
  onEvent(event: ThreadEvent, thread: Thread): void;
}

/** Stored threads that have left the screen with work under way, by id. Any panel of the page may take one back. */
const lingering = new Map<string, { conversation: Conversation }>();

/** A thread while a panel has it: on show, or lingering. */
export class Conversation {
  /** Undefined until its code has loaded. */
  readonly chat = signal<Chat | undefined>(undefined);

  constructor(
    readonly thread: Thread,
    public host: ConversationHost,
    public writer?: ThreadWriter,
  ) {
    thread.subscribe((event) => this.host.onEvent(event, thread));
  }

  /** Takes back a lingering thread, with its undo offers and its lock. */
  static reclaim(key: string, id: string, host: ConversationHost): Conversation | undefined {
    const conversation = lingering.get(id)?.conversation;
    if (!conversation?.writer?.storesUnder(key)) return;
    lingering.delete(id);
    return Object.assign(conversation, { host });
  }

  /** Rejects with a `chunk_failed` fault if the code cannot be loaded. */
  async wake(): Promise<Chat> {
    const { Chat } = await loadChat();
    if (!this.chat.get()) this.chat.set(new Chat(this.thread, () => this.host));
    return this.chat.get()!;
  }

  /** Lets go of a stored thread, once a save under way has finished and its receipt is stored in it. */
  async leave(): Promise<void> {
    const { writer, thread } = this;
    const chat = this.chat.get();
    if (!writer) return;
    writer.onProblem = undefined;
    const stay = { conversation: this };
    lingering.set(thread.id, stay);
    for (let waited = 0; chat?.working && waited < LINGER; waited += LINGER_POLL) {
      await new Promise((resolve) => setTimeout(resolve, LINGER_POLL));
      if (lingering.get(thread.id) !== stay) return;
    }
    lingering.delete(thread.id);
    await writer.close();
  }
}
