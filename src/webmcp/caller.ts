import type { EventOf } from '../agent/events.js';
import type { Session } from '../session/session.js';
import { receiptForModel, toolOutput } from '../agent/window-entry.js';
import type { ReceiptEvent, Subject } from '../calls/call-events.js';
import type { JsonObject } from '../util/json.js';
import { refused } from '../calls/receipt.js';
import { ShownPage, type ExpectedRevisions } from '../targets/shown.js';

type News = EventOf<'late-end' | 'undo'>;

/** The browser's agent as one session knows it: what it has been shown, and what it has yet to hear. */
export class Caller {
  readonly #session: Session;
  readonly #dismissed = new AbortController();
  readonly #shown = new ShownPage();
  /** The calls that arrive between two answers share one, like the calls of one reply. */
  #revisions: ExpectedRevisions = new Map();
  /** What its own calls were about, by call id. */
  readonly #subjects = new Map<string, Subject>();
  readonly #news: News[] = [];
  #isDismissed = false;

  constructor(session: Session) {
    this.#session = session;
    const stop = session.onEvent((event) => {
      if (event.type === 'late-end' || event.type === 'undo') this.#news.push(event);
      if (event.type === 'receipt' && this.#isDismissed) this.#dismissed.abort();
    });
    this.#dismissed.signal.addEventListener('abort', stop);
  }

  /** Resolves to what a model would get as its tool message. Never rejects: the browser would lose the reason. */
  async call(name: string, input: unknown, cancel?: AbortSignal): Promise<JsonObject> {
    const signal = AbortSignal.any([this.#dismissed.signal, ...(cancel ? [cancel] : [])]);
    const event = await this.#session.call({
      name,
      arguments: input,
      source: 'webmcp',
      revisions: this.#revisions,
      signal,
    });
    if (!event) return { receipt: refused('cancelled').receipt };
    this.#subjects.set(event.call, event.subject);
    // The answer to a cancelled call reaches nobody, so it shows nothing.
    return cancel?.aborted ? toolOutput(event) : this.#answer(event);
  }

  /** Cancels the calls that have not started. An action under way is left to end, and gets its real receipt. */
  dismiss(): void {
    const parts = this.#session.state.messages.flatMap(({ parts }) => parts);
    this.#isDismissed = true;
    if (!parts.some((part) => part.type === 'call' && part.status === 'running')) this.#dismissed.abort();
  }

  #answer(event: ReceiptEvent): JsonObject {
    const { targets } = this.#shown;
    this.#shown.add(event.shownTargets);
    for (const id of targets.keys()) if (!this.#session.page.targets.get(id)) targets.delete(id);
    this.#revisions = this.#shown.revisions();
    const updates = this.#news.splice(0).flatMap((news) => this.#update(news));
    return { ...toolOutput(event), ...(updates.length > 0 && { updates }) };
  }

  #update({ type, call, receipt }: News): JsonObject[] {
    const subject = this.#subjects.get(call);
    if (!subject || receipt.status === 'refused') return [];
    const { name, target } = subject;
    const event = type === 'undo' ? 'undone' : 'ended';
    return [{ event, action: name, ...(target && { target: target.id }), receipt: receiptForModel(receipt) }];
  }
}
