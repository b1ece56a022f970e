import { fitText } from '../util/fit.js';
import type { Fault, ToolCall } from '../models/model.js';
import { parseJson, stamp, type Json, type JsonObject } from '../util/json.js';
import { ShownPage, type ActionTool, type ExpectedRevisions } from '../targets/shown.js';
import type { CountedEvent } from './counted-events.js';
import { withAttachments } from './attachments.js';
import type { Budget, DigestEvent, EventOf, ModelCall } from './events.js';
import { AN_IMAGE } from './prompt.js';
import { blanked, entriesWithout, isTooLarge } from './refusals.js';
import { remainingUpdates } from './remaining-updates.js';
import type { Thread } from './thread.js';
import { applyTrim } from './trim.js';
import { UsageMeter, type RequestSize } from './usage-meter.js';
import { Entry, receiptForModel } from './window-entry.js';

/** Characters of a late result: its call's place in the window is long gone. */
const UPDATE_LIMIT = 2000;
const UNSENDABLE_LIMIT = 300;

export const totalOf = ({ instructions, tools, digest, history }: Budget): number =>
  instructions + tools + digest + history;

/** A call in the form that the model gave it. */
function asWritten({ toolCallId: id, name, arguments: args, actionTool }: ModelCall): ToolCall {
  if (!actionTool) return { id, name, arguments: args };
  return { id, name: actionTool, arguments: JSON.stringify((parseJson(args) as JsonObject | undefined)?.input ?? {}) };
}

/** The model's view of a thread: the messages that the next request holds, and what they have shown it. */
export class ContextWindow {
  /** Without the digest that is yet to be answered. */
  entries: Entry[] = [];
  shown = new ShownPage();
  /** What the last reply's calls are judged by. */
  revisions: ExpectedRevisions = new Map();
  /** Late ends and undos that the model has not been told. */
  updates: JsonObject[] = [];
  /** The actions that the last request offered as functions. */
  actionTools: readonly ActionTool[] = [];
  /** For the model that the last request went to. */
  meter = new UsageMeter();
  /** The fault that the last run ended with, until a request succeeds. */
  fault?: Fault;

  readonly #thread: Thread;
  #next = 0;
  #size: RequestSize = { total: 0 };
  #destination: { url?: string; model?: Json } = {};
  /** The server cut the prompt of the request in progress, so its usage says nothing about the estimate. */
  #wasCut = false;
  /** By target id: the state in the last message that held one. It may have been cut there. */
  readonly #states = new Map<string, Json>();
  /** A digest counts once something follows it. Until then, as after a failed request, a newer one replaces it. */
  #digest?: DigestEvent;

  constructor(thread: Thread) {
    this.#thread = thread;
  }

  /** Takes in the events appended since the last call. */
  sync(): this {
    const { counted } = this.#thread;
    if (this.#next && counted.slice(this.#next).some(({ type }) => type === 'rewind')) this.#startOver();
    for (; this.#next < counted.length; this.#next++) this.#apply(counted[this.#next]!, this.#next);
    return this;
  }

  /** A rewind may drop trims too, so the window is built again from the events that count. */
  #startOver(): void {
    Object.assign(this, new ContextWindow(this.#thread));
    this.#next = 0;
    this.#digest = undefined;
    this.#states.clear();
  }

  /** The entries of a request with this digest, whose page goes on the last. */
  withDigest({ page, leftOut }: Pick<DigestEvent, 'page' | 'leftOut'>): Entry[] {
    const entries = leftOut ? entriesWithout(this.entries, leftOut) : this.entries;
    const last = entries.at(-1);
    return last ? entries.with(-1, last.with({ ...last.page, ...page })) : [];
  }

  #apply(event: CountedEvent, index: number): void {
    switch (event.type) {
      case 'message': {
        const { role, images } = event;
        const text = withAttachments(event);
        if (!text.trim() && !images?.length) return;
        if (this.fault?.kind === 'content_refused') this.#leaveOutRefused();
        if (!this.#digest?.leftOut) this.#settleDigest();
        this.#digest = undefined;
        this.#cutUnsendable();
        this.entries.push(new Entry(index, role === 'user' ? { role, text, images } : { role, text, calls: [] }));
        return;
      }
      case 'run-end':
        this.fault = event.error;
        return;
      case 'digest':
        this.#digest = event;
        this.actionTools = event.actionTools ?? this.actionTools;
        return;
      case 'trim':
        return this.#trim(event);
      case 'request':
        return this.#noteRequest(event);
      case 'window-notice':
        if (event.kind !== 'context_cut') return;
        this.meter.serverLimit = event.tokens;
        this.#wasCut = true;
        return;
      case 'reply':
        return this.#addReply(event, index);
      case 'receipt':
        return this.#addReceipt(event, index);
      case 'rewind':
        this.updates = this.updates.concat(remainingUpdates(this.#thread, event));
        return;
      case 'copy':
        this.updates = this.updates.concat(event.updates ?? []);
        return;
      case 'late-end':
      case 'undo':
        return this.#addUpdate(event);
    }
  }

  #noteRequest({ url, body, budget }: EventOf<'request'>): void {
    const change = body?.model;
    const last = this.#destination;
    const model = typeof change === 'object' && 'value' in change ? change.value : last.model;
    if ((last.url ?? url) !== url || (last.model ?? model) !== model) this.meter = new UsageMeter();
    this.#destination = { url, model };
    this.#size = { ...budget, total: totalOf(budget) };
    this.#wasCut = false;
  }

  #addReceipt(event: EventOf<'receipt'>, index: number): void {
    const { request, start } = this.#thread.calls.get(event.call) ?? {};
    const callId = request?.toolCallId;
    if (callId === undefined) return;
    const id = event.subject.target?.id ?? '';
    const seen = this.shown.targets.get(id)?.state;
    const candidates = [this.#states.get(id), start?.before];
    // Changes are told only from the very state that the model last saw, and a refusal promises the whole state.
    const hasRun = event.subject.op === 'invoke' && event.receipt.status !== 'refused';
    const lastSeen = (): Json | undefined =>
      hasRun && !event.stubbed ? candidates.find((state) => state !== undefined && stamp(state) === seen) : undefined;
    this.entries.push(new Entry(this.entries.at(-1)?.index ?? index, { role: 'tool', callId, event, lastSeen }));
    if (event.data.state !== undefined) this.#states.set(id, event.data.state);
    this.shown.add(event.shownTargets);
  }

  /** What was new in the refused request is its likely cause: the user's message, or the last step's results. */
  #leaveOutRefused(): void {
    const from = this.entries.findLastIndex(({ source }) => source.role === 'assistant') + 1;
    this.entries = this.entries.map((entry, at) => (at < from ? entry : blanked(entry)));
    this.#digest = undefined;
    this.meter.windowShrank();
  }

  /** A message that was too long to be answered must not push all that came before it out of the window. */
  #cutUnsendable(): void {
    const last = this.entries.at(-1);
    if (!isTooLarge(this.fault) || last?.source.role !== 'user') return;
    this.meter.windowShrank();
    const text = fitText(last.source.text, UNSENDABLE_LIMIT) || AN_IMAGE;
    this.entries.splice(-1, 1, last.with(last.page, { role: 'user', text }));
  }

  #trim(trim: EventOf<'trim'>): void {
    this.entries = applyTrim(this.entries, trim);
    this.meter.windowShrank();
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
    if (kind !== 'stopped') this.fault = undefined;
    if (this.#digest?.leftOut) this.meter.windowShrank();
    if (usage && !this.#wasCut) this.meter.add(usage, this.#size);
    if (!text.trim() && !calls.length) return;
    this.#settleDigest();
    if (calls.length) this.revisions = this.shown.revisions();
    this.entries.push(new Entry(index, { role: 'assistant', text, calls: calls.map(asWritten), providerState }));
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
    const { page, shownTargets, leftOut } = this.#digest;
    if (leftOut) this.entries = entriesWithout(this.entries, leftOut);
    const last = this.entries.pop();
    if (last) this.entries.push(last.with({ ...last.page, ...page }));
    this.#digest = undefined;
    for (const { id, state } of page.targets ?? []) if (state !== undefined) this.#states.set(String(id), state);
    this.shown.add(shownTargets);
    this.shown.omitted = page.omitted ?? this.shown.omitted ?? 0;
    this.updates.splice(0, page.updates?.length ?? 0);
  }
}
