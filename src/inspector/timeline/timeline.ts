// The log as rows: each event is read once, and rows point at events instead of copying them.
import type { CallRecord } from '../../agent/call-records.js';
import { trackCalls } from '../../agent/track-calls.js';
import { ContextWindow, totalOf } from '../../agent/context-window.js';
import type { EventOf, ThreadEvent } from '../../agent/events.js';
import { Thread } from '../../agent/thread.js';
import type { Entry } from '../../agent/window-entry.js';
import type { Usage } from '../../models/model.js';
import { estimateTokens } from '../../util/tokens.js';

export type Tokens = Usage & { estimated?: boolean };

interface BaseRow {
  at: number;
  events: ThreadEvent[];
  run?: RunRow;
  /** Edit or Regenerate has taken it out of the conversation. */
  dropped?: boolean;
}

export interface RunRow extends BaseRow {
  kind: 'run';
  number: number;
  /** Absent for a retry. */
  text?: string;
  end?: EventOf<'run-end'>;
  rows: TimelineRow[];
  tokens: Tokens;
}

/** One model request, with its attempts. */
export interface StepRow extends BaseRow {
  kind: 'step';
  step: number;
  summary?: boolean;
  /** The last attempt and its index in the log. Absent when nothing could be sent. */
  request?: EventOf<'request'>;
  index: number;
  retries: EventOf<'retry'>[];
  /** A model gives one. An AG-UI server gives one for each turn that it takes within the request. */
  replies: EventOf<'reply'>[];
  endedAt?: number;
  tokens?: Tokens;
  /** The conversation's request before this one, and the trim between the two. */
  previous?: StepRow;
  trim?: TrimRow;
  calls: CallRow[];
}

export interface CallRow extends BaseRow {
  kind: 'call';
  record: CallRecord;
  step?: StepRow;
}

export interface TrimRow extends BaseRow {
  kind: 'trim';
  trim: EventOf<'trim'>;
  /** The context window on either side of it. */
  before: readonly Entry[];
  after: readonly Entry[];
}

/** A seeded message, a node of a server's graph, a batch, or an event of a type that this version does not know. */
export interface NoteRow extends BaseRow {
  kind: 'note';
  type: string;
  text: string;
  /** Of a node. */
  endedAt?: number;
}

export type TimelineRow = RunRow | StepRow | CallRow | TrimRow | NoteRow;

export class Timeline {
  readonly rows: TimelineRow[] = [];
  readonly calls = new Map<string, CallRow>();
  readonly totals = { runs: 0, steps: 0, tokens: { input: 0, output: 0 } as Tokens };
  /** The conversation's newest request. */
  latest?: StepRow;
  /** The run under way. */
  run?: RunRow;

  /** The log as far as it has been read, so that the window can be seen as it was at each trim. */
  readonly #read = new Thread();
  readonly #window = new ContextWindow(this.#read);
  #step?: StepRow;
  #trim?: TrimRow;
  #node?: NoteRow;
  #batch?: NoteRow;

  constructor(readonly events: readonly ThreadEvent[]) {}

  /** Takes in the events appended since the last call. */
  sync(): this {
    const read = this.#read;
    while (read.events.length < this.events.length) {
      const event = this.events[read.events.length]!;
      const before = event.type === 'trim' ? [...this.#window.sync().entries] : [];
      read.events.push(event);
      trackCalls(read.calls, event);
      this.#take(event, before);
    }
    return this;
  }

  #take(event: ThreadEvent, before: Entry[]): void {
    switch (event.type) {
      case 'run-start':
        return this.#startRun(event);
      case 'run-end':
        this.run?.events.push(event);
        if (this.run) this.run.end = event;
        this.#endStep(event);
        this.run = undefined;
        return;
      case 'digest':
        // It is part of the request that follows.
        return;
      case 'trim':
        this.#trim = this.#add({
          at: event.at,
          events: [event],
          kind: 'trim',
          trim: event,
          before,
          after: [...this.#window.sync().entries],
        });
        return;
      case 'request':
        Object.assign(this.#stepFor(event), { request: event, index: this.#read.events.length - 1 });
        return;
      case 'retry':
        return void this.#stepFor(event).retries.push(event);
      case 'reply':
        return this.#addReply(event);
      case 'direct-call':
        return void this.#addCall(event.request.id, event).events.push(event);
      case 'message':
        return void this.#addNote(event, event.text, event.role);
      case 'remote':
        this.#step?.events.push(event);
        return event.end && this.#endStep(event);
      case 'node':
        this.#endNode(event);
        this.#node = this.#addNote(event, event.name);
        return;
      case 'rewind':
        return this.#addRewind(event);
      case 'batch':
        return this.#addBatch(event);
      case 'batch-end':
        if (!this.#batch) break;
        this.#batch.events.push(event);
        this.#batch = undefined;
        return;
    }
    const call = 'call' in event && this.calls.get(event.call);
    if (call) call.events.push(event);
    else this.#addNote(event, '');
  }

  #addNote(event: ThreadEvent, text: string, type: string = event.type): NoteRow {
    return this.#add({ kind: 'note', at: event.at, events: [event], type, text });
  }

  #addRewind(event: EventOf<'rewind'>): void {
    const message = this.events[event.from]!;
    const first = this.rows.findIndex(({ events }) => events[0] === message);
    for (const row of first < 0 ? [] : this.rows.slice(first)) row.dropped = true;
    this.#addNote(event, '');
  }

  /** The log has a batch after its calls, and the list has it above them. */
  #addBatch(event: EventOf<'batch'>): void {
    const first = this.rows.lastIndexOf(this.calls.get(event.calls[0]!)!);
    this.#batch = this.#addNote(event, '');
    if (first >= 0) this.rows.splice(first, 0, this.rows.pop()!);
  }

  #add<Kind extends TimelineRow>(row: Kind): Kind {
    row.run = this.run;
    this.run?.rows.push(row);
    this.rows.push(row);
    return row;
  }

  #startRun(event: EventOf<'run-start'>): void {
    const last = this.rows.at(-1);
    const asked = !event.retry && last?.kind === 'note' && last.type === 'user' ? last : undefined;
    if (asked) this.rows.pop();
    this.#endStep(event);
    this.run = {
      kind: 'run',
      at: event.at,
      events: [...(asked?.events ?? []), event],
      number: ++this.totals.runs,
      text: asked?.text,
      rows: [],
      tokens: { input: 0, output: 0 },
    };
    this.rows.push(this.run);
  }

  #stepFor(event: EventOf<'request' | 'retry' | 'reply'>): StepRow {
    if (event.type === 'request' && this.#step?.replies.length) this.#endStep(event);
    if (!this.#step) {
      const { at, step } = event;
      const summary = 'summary' in event && event.summary;
      this.#step = this.#add<StepRow>({
        kind: 'step',
        at,
        events: [],
        step,
        summary,
        index: -1,
        retries: [],
        replies: [],
        calls: [],
      });
      this.totals.steps++;
      if (!summary) {
        const previous = this.latest?.request ? this.latest : this.latest?.previous;
        this.latest = Object.assign(this.#step, { previous, trim: this.#trim });
        this.#trim = undefined;
      }
    }
    this.#step.events.push(event);
    return this.#step;
  }

  #addReply(reply: EventOf<'reply'>): void {
    const step = this.#stepFor(reply);
    step.replies.push(reply);
    for (const { id } of reply.calls) step.calls.push(Object.assign(this.#addCall(id, reply), { step }));
    // An AG-UI request is not what the server sends its model, so nothing can be estimated from it.
    const isRemote = step.request?.api === 'ag-ui';
    const tokens = reply.usage ?? (isRemote ? undefined : estimate(reply, step.request));
    if (tokens) {
      step.tokens ??= { input: 0, output: 0 };
      for (const total of [step.tokens, this.totals.tokens, this.run?.tokens]) if (total) addTokens(total, tokens);
    }
    if (!isRemote) this.#endStep(reply);
  }

  #endStep(event: ThreadEvent): void {
    if (this.#step) this.#step.endedAt = event.at;
    this.#step = undefined;
    this.#endNode(event);
  }

  #addCall(id: string, { at }: ThreadEvent): CallRow {
    const row = this.#add<CallRow>({ kind: 'call', at, events: [], record: this.#read.calls.get(id)! });
    this.calls.set(id, row);
    return row;
  }

  #endNode({ at }: ThreadEvent): void {
    if (this.#node) this.#node.endedAt = at;
    this.#node = undefined;
  }
}

function estimate(reply: EventOf<'reply'>, request?: EventOf<'request'>): Tokens | undefined {
  if (!request || reply.kind === 'failed') return;
  const written = reply.reasoning + reply.text + reply.calls.map((call) => call.name + call.arguments).join('');
  return { input: totalOf(request.budget), output: estimateTokens(written), estimated: true };
}

function addTokens(total: Tokens, { input, output, cached, estimated }: Tokens): void {
  total.input += input;
  total.output += output;
  if (cached) total.cached = (total.cached ?? 0) + cached;
  total.estimated ||= estimated;
}
