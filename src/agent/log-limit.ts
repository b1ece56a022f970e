// Keeps a thread's log within its limit by turning old payloads into stubs. Messages and receipts stay.
import { fit, fitText, MODEL_LIMIT } from '../util/fit.js';
import type { JsonObject } from '../util/json.js';
import { applyDelta, diffBody } from './body-delta.js';
import type { ThreadEvent } from './events.js';
import type { Thread } from './thread.js';

const LOG_LIMIT = 20_000_000;
const STUB = 200;
/** Stubbing rewrites the stored thread, so it frees a good deal at a time. */
const REFILL = 0.75;

const sizeOf = (event: ThreadEvent): number => JSON.stringify(event).length;

/**
 * `inWindow` events keep all that the model sees of them, so later requests stay the same. So does the digest whose
 * functions are still on offer, which `isOffered` marks.
 */
function stub(event: ThreadEvent, inWindow: boolean, isOffered: boolean): void {
  const limit = inWindow ? MODEL_LIMIT : STUB;
  if (event.type === 'request') delete event.body;
  if (event.type === 'reply') {
    delete event.raw;
    event.reasoning = fitText(event.reasoning, STUB);
  }
  if (event.type === 'reply' && !inWindow) {
    delete event.providerState;
    for (const call of event.calls) call.arguments = fitText(call.arguments, STUB);
  }
  if (event.type === 'message' && !inWindow)
    event.attachments &&= event.attachments.map((file) =>
      file.type === 'table' ? { ...file, rows: [], rowNumbers: [] } : { ...file, text: fitText(file.text, STUB) },
    );
  if (event.type === 'bulk') event.rows = event.rows.map(({ row, name }) => ({ row, name, input: null }));
  if (event.type === 'shared-state') event.value = fit(event.value, STUB);
  if (event.type === 'digest' && !inWindow) event.page = { ...event.page, targets: event.page.targets && [] };
  if (event.type === 'digest' && event.actionTools && !isOffered) event.actionTools = [];
  if (event.type === 'call-start' && event.before !== undefined) event.before = fit(event.before, STUB);
  if ('input' in event && event.input !== undefined) event.input = fit(event.input, limit);
  if ('state' in event && event.state !== undefined) event.state = fit(event.state, STUB);
  if ('receipt' in event && event.receipt.result !== undefined) {
    event.receipt = { ...event.receipt, result: fit(event.receipt.result, limit) };
  }
  if (event.type === 'receipt') {
    event.data = Object.fromEntries(Object.entries(event.data).map(([key, value]) => [key, fit(value, limit)]));
  }
}

export class LogLimit {
  readonly #thread: Thread;
  readonly #limit: number;
  #size = 0;
  #measured = 0;
  /** What could not be freed last time is not tried for again at once. */
  #threshold: number;

  constructor(thread: Thread, limit = LOG_LIMIT) {
    this.#thread = thread;
    this.#limit = this.#threshold = limit;
  }

  /** Returns whether any payload had to be cut. */
  enforce(): boolean {
    const { events } = this.#thread;
    while (this.#measured < events.length) this.#size += sizeOf(events[this.#measured++]!);
    if (this.#size <= this.#threshold) return false;

    const trim = this.#thread.counted.findLast((event) => event.type === 'trim');
    const newest = events.findLast((event) => event.type === 'request');
    const sharedState = events.findLast((event) => event.type === 'shared-state');
    const offer = this.#thread.counted.findLast((event) => event.type === 'digest' && event.actionTools);
    let body: JsonObject = {};
    let index = 0;
    for (; index < events.length && this.#size > this.#limit * REFILL; index++) {
      const event = events[index]!;
      if (event.type === 'request' && event.body) body = applyDelta(body, event.body);
      // The newest request is the base of the next one's delta.
      if (event === newest) newest.body &&= diffBody({}, body);
      else if (event !== sharedState)
        this.#resize(event, () => stub(event, index >= (trim?.from ?? 0), event === offer));
    }
    // The first request that keeps its body has lost the one that it was a change to.
    const next = events.slice(index).find((event) => event.type === 'request');
    if (next?.body) next.body = diffBody({}, applyDelta(body, next.body));
    this.#size = events.reduce((sum, event) => sum + sizeOf(event), 0);
    this.#threshold = Math.max(this.#limit, this.#size + this.#limit * (1 - REFILL));
    this.#thread.writer?.rewrite();
    return true;
  }

  #resize(event: ThreadEvent, change: () => void): void {
    const before = sizeOf(event);
    change();
    const freed = before - sizeOf(event);
    if (freed > 0) event.stubbed = true;
    this.#size -= freed;
  }
}
