import { randomId } from '../util/ids.js';
import type { Json } from '../util/json.js';
import { Listeners } from '../util/listeners.js';
import type { CallRecord } from './call-records.js';
import { countEvent, type CountedEvent } from './counted-events.js';
import type { NewEvent, ThreadEvent } from './events.js';
import { splitFollowUps } from './follow-ups.js';
import { trackCalls } from './track-calls.js';

const TITLE_LENGTH = 80;

export interface ThreadOptions {
  id?: string;
  /** The log so far. The thread takes it over. */
  events?: ThreadEvent[];
  now?: () => number;
}

/** A message as hosts seed and read it. */
export interface PlainMessage {
  role: 'user' | 'assistant';
  content: string;
}

/** A conversation: one log, of which everything else is a view. */
export class Thread {
  /** It changes only if the thread goes on as a copy, because another tab or device has gone on with it too. */
  id: string;
  readonly events: ThreadEvent[];
  /** Every call in the log, by id, oldest first. */
  readonly calls = new Map<string, CallRecord>();
  /** The state that is shared with an AG-UI server. While the server streams changes, it is ahead of the log. */
  sharedState: Json = {};
  /** Set by whoever stores the thread. `flush` resolves once all events so far are stored, and never rejects. */
  writer?: { flush(): Promise<void>; rewrite(): void };
  readonly #now: () => number;
  readonly #listeners = new Listeners<[ThreadEvent]>();
  readonly #counted: CountedEvent[] = [];
  #delivered: number;
  #delivering = false;

  constructor({ id = randomId(), events = [], now = Date.now }: ThreadOptions = {}) {
    this.id = id;
    this.events = events;
    this.#now = now;
    this.#delivered = events.length;
    for (const event of events) this.#track(event);
  }

  append(fields: NewEvent): void {
    const event = { ...fields, at: this.#now() };
    this.events.push(event);
    this.#track(event);
    // A listener may append in turn, and every listener must still hear the events in order.
    if (this.#delivering) return;
    this.#delivering = true;
    while (this.#delivered < this.events.length) this.#listeners.notify(this.events[this.#delivered++]!);
    this.#delivering = false;
  }

  #track(event: ThreadEvent): void {
    trackCalls(this.calls, event);
    if (event.type === 'shared-state') this.sharedState = event.value;
    if (event.type === 'remote' && event.end?.state !== undefined) this.sharedState = event.end.state;
  }

  /** Calls `listener` with each event appended from now on. Returns the function that stops this. */
  subscribe(listener: (event: ThreadEvent) => void): () => void {
    return this.#listeners.add(listener);
  }

  /** The log, with a placeholder in place of each event that Edit or Regenerate has dropped. */
  get counted(): readonly CountedEvent[] {
    while (this.#counted.length < this.events.length) countEvent(this.#counted, this.events);
    return this.#counted;
  }

  /** The start of the first user message. */
  get title(): string {
    const first = this.counted.find((event) => event.type === 'message' && event.role === 'user');
    return first?.type === 'message' ? first.text.trim().slice(0, TITLE_LENGTH) : '';
  }

  /** What the user and the model have said. */
  get messages(): PlainMessage[] {
    return this.counted.flatMap((event): PlainMessage[] => {
      if (event.type === 'message') return [{ role: event.role, content: event.text }];
      const said =
        event.type === 'reply' && !event.summary && event.kind !== 'failed' && splitFollowUps(event.text).text;
      return said ? [{ role: 'assistant', content: said }] : [];
    });
  }
}

/** The log of a thread that starts with `messages`. Throws for anything but user and assistant text. */
export function seedEvents(messages: readonly PlainMessage[]): ThreadEvent[] {
  if (!Array.isArray(messages)) throw new TypeError('newThread: "messages" must be an array of {role, content}.');
  const at = Date.now();
  return messages.map((message: Partial<PlainMessage> | null, index) => {
    const { role, content } = message ?? {};
    if ((role !== 'user' && role !== 'assistant') || typeof content !== 'string') {
      throw new TypeError(
        `newThread: messages[${index}] needs a "role" of "user" or "assistant" and a string "content".`,
      );
    }
    return { type: 'message', role, text: content, at };
  });
}
