import { fitText } from '../util/fit.js';
import type { JsonObject } from '../util/json.js';
import { ShownPage, type ExpectedRevisions } from '../targets/shown.js';
import type { Budget, DigestEvent, EventOf, ThreadEvent } from './events.js';
import { AN_IMAGE } from './prompt.js';
import type { Thread } from './thread.js';
import { applyTrim } from './trim.js';
import { Entry, receiptForModel } from './window-entry.js';

/** Reported usage outside this range of the estimate is a provider that truncates or counts something else. */
const LEAST_SCALE = 0.4;
const MOST_SCALE = 4;
/** The next request is another mix of texts, so the last one's ratio fits it only roughly. */
const SCALE_MARGIN = 1.03;
/** Characters of a late result: its call's place in the window is long gone. */
const UPDATE_LIMIT = 2000;
const UNSENDABLE_LIMIT = 300;

export const totalOf = ({ instructions, tools, digest, history }: Budget): number =>
  instructions + tools + digest + history;

/** The model's view of a thread: the messages that the next request holds, and what they have shown it. */
export class ContextWindow {
  /** Without the digest that is yet to be answered. */
  entries: Entry[] = [];
  shown = new ShownPage();
  /** What the last reply's calls are judged by. */
  revisions: ExpectedRevisions = new Map();
  /** Late ends and undos that the model has not been told. */
  updates: JsonObject[] = [];
  /** Reported tokens for each estimated one. */
  scale = 1;

  readonly #thread: Thread;
  #next = 0;
  #estimate = 0;
  #overflowed = false;
  /** A digest counts once something follows it. Until then, as after a failed request, a newer one replaces it. */
  #digest?: DigestEvent;

  constructor(thread: Thread) {
    this.#thread = thread;
  }

  /** Takes in the events appended since the last call. */
  sync(): this {
    const { events } = this.#thread;
    for (; this.#next < events.length; this.#next++) this.#apply(events[this.#next]!, this.#next);
    return this;
  }

  /** The entries, with `page` on the last. */
  withPage(page: DigestEvent['page']): Entry[] {
    const last = this.entries.at(-1);
    return last ? this.entries.with(-1, last.with({ ...last.page, ...page })) : [];
  }

  #apply(event: ThreadEvent, index: number): void {
    switch (event.type) {
      case 'message': {
        const { role, text, images } = event;
        if (!text.trim() && !images?.length) return;
        this.#settleDigest();
        this.#cutUnsendable();
        this.entries.push(new Entry(index, role === 'user' ? { role, text, images } : { role, text, calls: [] }));
        return;
      }
      case 'run-end':
        this.#overflowed = event.error?.kind === 'context_overflow';
        return;
      case 'digest':
        this.#digest = event;
        return;
      case 'trim':
        return this.#trim(event);
      case 'request':
        this.#estimate = totalOf(event.budget);
        return;
      case 'reply':
        return this.#addReply(event, index);
      case 'receipt': {
        const callId = this.#thread.calls.get(event.call)?.request.toolCallId;
        if (callId === undefined) return;
        this.entries.push(new Entry(this.entries.at(-1)?.index ?? index, { role: 'tool', callId, event }));
        return this.shown.add(event.shownTargets);
      }
      case 'late-end':
      case 'undo':
        return this.#addUpdate(event);
    }
  }

  /** A message that was too long to be answered must not push all that came before it out of the window. */
  #cutUnsendable(): void {
    const last = this.entries.at(-1);
    if (!this.#overflowed || last?.source.role !== 'user') return;
    const text = fitText(last.source.text, UNSENDABLE_LIMIT) || AN_IMAGE;
    this.entries.splice(-1, 1, last.with(last.page, { role: 'user', text }));
  }

  #trim(trim: EventOf<'trim'>): void {
    this.entries = applyTrim(this.entries, trim);
    this.#digest = undefined;
    // A full digest follows, but it may leave out a target that a kept result still shows.
    this.shown = new ShownPage();
    for (const { source } of this.entries) {
      if (source.role !== 'tool') continue;
      for (const [id, seen] of Object.entries(source.event.shownTargets ?? {})) {
        if (seen) this.shown.add({ [id]: { name: seen.name, revision: seen.revision } });
      }
    }
  }

  #addReply({ summary, kind, text, calls, providerState, usage }: EventOf<'reply'>, index: number): void {
    if (summary || kind === 'failed') return;
    const scale = (usage?.input ?? 0) / this.#estimate;
    if (scale >= LEAST_SCALE) this.scale = Math.min(scale * SCALE_MARGIN, MOST_SCALE);
    if (!text.trim() && !calls.length) return;
    this.#settleDigest();
    if (calls.length) this.revisions = this.shown.revisions();
    const written = calls.map(({ toolCallId, name, arguments: args }) => ({ id: toolCallId, name, arguments: args }));
    this.entries.push(new Entry(index, { role: 'assistant', text, calls: written, providerState }));
  }

  #addUpdate({ type, call, receipt }: EventOf<'late-end' | 'undo'>): void {
    const record = this.#thread.calls.get(call);
    // An undo that never ran changed nothing that the model needs to know.
    if (record?.source !== 'model' || !record.subject || (type === 'undo' && receipt.status === 'refused')) return;
    const { name, target } = record.subject;
    this.updates.push({
      event: type === 'undo' ? 'undone' : 'ended',
      call: record.request.toolCallId ?? call,
      action: name,
      ...(target && { target: target.id }),
      receipt: receiptForModel(receipt, UPDATE_LIMIT),
    });
  }

  #settleDigest(): void {
    if (!this.#digest) return;
    const { page, shownTargets } = this.#digest;
    this.#digest = undefined;
    const last = this.entries.pop();
    if (last) this.entries.push(last.with({ ...last.page, ...page }));
    this.shown.add(shownTargets);
    this.shown.omitted = page.omitted ?? this.shown.omitted ?? 0;
    this.updates.splice(0, page.updates?.length ?? 0);
  }
}
