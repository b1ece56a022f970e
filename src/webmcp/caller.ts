import type { EventOf } from '../agent/events.js';
import type { PanelLink } from '../agent/panel-link.js';
import { receiptForModel, toolOutput } from '../agent/window-entry.js';
import type { ReceiptEvent, Subject } from '../calls/call-events.js';
import type { JsonObject } from '../util/json.js';
import { refused } from '../calls/receipt.js';
import { ShownPage, type ExpectedRevisions } from '../targets/shown.js';

type News = EventOf<'late-end' | 'undo'>;

/** The browser's agent as one panel knows it: what it has been shown, and what it has yet to hear. */
export class Caller {
  readonly #panel: EventTarget;
  readonly #link: PanelLink;
  readonly #dismissed = new AbortController();
  readonly #shown = new ShownPage();
  /** The calls that arrive between two answers share one, like the calls of one reply. */
  #revisions: ExpectedRevisions = new Map();
  /** What its own calls were about, by call id. */
  readonly #subjects = new Map<string, Subject>();
  readonly #news: News[] = [];

  constructor(panel: EventTarget, link: PanelLink) {
    this.#panel = panel;
    this.#link = link;
    const keep = (event: Event): unknown => this.#news.push((event as CustomEvent<News>).detail);
    for (const type of ['agent-late-end', 'agent-undo']) {
      panel.addEventListener(type, keep, { signal: this.#dismissed.signal });
    }
  }

  /** Resolves to what a model would get as its tool message. Never rejects: the browser would lose the reason. */
  async call(name: string, input: unknown, cancel?: AbortSignal): Promise<JsonObject> {
    const signal = AbortSignal.any([this.#dismissed.signal, ...(cancel ? [cancel] : [])]);
    const event = await this.#link.call({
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
    const abort = (): void => this.#dismissed.abort();
    const running = [...this.#link.thread.calls.values()].some(({ start, end }) => start && !end);
    if (running) this.#panel.addEventListener('agent-receipt', abort, { once: true });
    else abort();
  }

  #answer(event: ReceiptEvent): JsonObject {
    const { targets } = this.#shown;
    this.#shown.add(event.shownTargets);
    for (const id of targets.keys()) if (!this.#link.targets.get(id)) targets.delete(id);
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
