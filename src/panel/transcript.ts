// The chat's view of a thread's log.
import type { CallRecord } from '../agent/call-records.js';
import type { EventOf, ThreadEvent } from '../agent/events.js';
import type { Draft } from '../agent/exchange.js';
import type { Thread } from '../agent/thread.js';

export interface UserRow {
  kind: 'user';
  event: EventOf<'message'>;
}

export interface ReplyRow extends Draft {
  kind: 'reply';
  streaming?: boolean;
  /** Why the text is not the whole answer. */
  flaw?: 'length' | 'filtered' | 'empty' | 'broken';
}

export interface CallRow {
  kind: 'call';
  record: CallRecord;
  progress?: string;
}

export interface EndRow {
  kind: 'end';
  event: EventOf<'run-end'>;
  /** The run's calls. */
  calls: string[];
}

/** `version` moves whenever the row must be drawn again. */
export type Row = (UserRow | ReplyRow | CallRow | EndRow | { kind: 'trim' }) & { version?: number };

/** What the model is doing while there is nothing of it to show. */
export type Activity = 'thinking' | 'summarising' | EventOf<'retry'>;

export class Transcript {
  readonly rows: Row[] = [];
  activity?: Activity;
  readonly #thread: Thread;
  readonly #callRows = new Map<string, CallRow & Row>();
  #streaming?: ReplyRow & Row;
  #runCalls: string[] = [];

  constructor(thread: Thread) {
    this.#thread = thread;
    for (const event of thread.events) this.add(event);
  }

  add(event: ThreadEvent): void {
    switch (event.type) {
      case 'message':
        this.rows.push(
          event.role === 'user' ? { kind: 'user', event } : { kind: 'reply', text: event.text, reasoning: '' },
        );
        break;
      case 'run-start':
        this.activity = 'thinking';
        if (!event.retry) this.#runCalls = [];
        break;
      case 'request':
        this.activity = event.summary ? 'summarising' : 'thinking';
        break;
      case 'retry':
        this.activity = event;
        if (this.#streaming) this.rows.splice(this.rows.lastIndexOf(this.#streaming), 1);
        this.#streaming = undefined;
        break;
      case 'reply':
        if (!event.summary) this.#addReply(event);
        break;
      case 'node':
      case 'remote':
        // A server goes on working after a reply, until its run ends.
        this.activity = this.#streaming || 'end' in event ? undefined : 'thinking';
        break;
      case 'trim':
        if (event.dropped) this.rows.push({ kind: 'trim' });
        break;
      case 'run-end':
        this.activity = undefined;
        this.rows.push({ kind: 'end', event, calls: [...this.#runCalls] });
        break;
      default:
        if ('call' in event) this.setProgress(event.call, undefined);
    }
  }

  /** Shows what has arrived of the reply under way. */
  stream({ text, reasoning }: Draft): void {
    if (!this.#streaming) this.rows.push((this.#streaming = { kind: 'reply', text, reasoning, streaming: true }));
    change(this.#streaming, { text, reasoning });
    this.activity = undefined;
  }

  /** A call has a row from the first event that says what it is about. */
  setProgress(call: string, progress: string | undefined): void {
    const record = this.#thread.calls.get(call);
    if (!record) return;
    let row = this.#callRows.get(call);
    if (!row) {
      this.#callRows.set(call, (row = { kind: 'call', record }));
      this.rows.push(row);
      if (record.source === 'model') this.#runCalls.push(call);
    }
    change(row, { progress });
  }

  #addReply({ kind, text, reasoning, finish }: EventOf<'reply'>): void {
    const cut = finish === 'length' || finish === 'filtered' ? finish : undefined;
    const flaw = cut ?? (kind === 'empty' ? 'empty' : kind === 'failed' && text ? 'broken' : undefined);
    const fields = { text, reasoning, flaw, streaming: false } as const;
    if (this.#streaming) change(this.#streaming, fields);
    else if (text.trim() || reasoning || flaw) this.rows.push({ kind: 'reply', ...fields });
    this.#streaming = this.activity = undefined;
  }
}

function change<Kind extends Row>(row: Kind, fields: Partial<Kind>): void {
  Object.assign(row, fields, { version: (row.version ?? 0) + 1 });
}
