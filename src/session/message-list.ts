// Folds a thread's log into messages and their parts.
import type { EventOf, NewEvent, ThreadEvent } from '../agent/events.js';
import type { Draft } from '../agent/exchange.js';
import { splitFollowUps } from '../agent/follow-ups.js';
import type { Thread } from '../agent/thread.js';
import { frozen } from '../util/frozen.js';
import type * as CallCode from './call-code.js';
import type { Question } from './call-part.js';
import type { Activity, InputQuestion, Message, Part, TextPart } from './state.js';

const THINKING: Activity = { type: 'thinking' };
const SUMMARISING: Activity = { type: 'summarising' };

/** A message or a part is built when it is first read, and again only after it has changed. */
interface MessageSlot extends Pick<Message, 'id' | 'role' | 'rating'> {
  parts: PartSlot[];
  built?: Message;
}

interface PartSlot {
  id: string;
  message: MessageSlot;
  build(id: string): Part;
  built?: Part;
}

export class MessageList {
  activity?: Activity;
  question?: Question | InputQuestion;
  followUps: readonly string[] = [];
  readonly #thread: Thread;
  readonly #canUndo: (call: string) => boolean;
  readonly #callCode: () => typeof CallCode;
  readonly #slots: MessageSlot[] = [];
  /** By call id: its own part, and the ends of the runs that offer to undo it. */
  readonly #calls = new Map<string, { part: PartSlot; ends: PartSlot[] }>();
  #built?: readonly Message[];
  #streaming?: PartSlot;
  /** Gives the part of the open form its answer. */
  #onAnswer?: (event: EventOf<'approval'>) => void;
  /** The end of the last run, if that failed. */
  #failure?: PartSlot;
  #runCalls: string[] = [];
  #eventCount = 0;
  #partCount = 0;

  /** `callCode` is called only once the thread has a call. */
  constructor(thread: Thread, canUndo: (call: string) => boolean, callCode: () => typeof CallCode) {
    this.#callCode = callCode;
    this.#thread = thread;
    this.#canUndo = canUndo;
    for (const event of thread.events) this.add(event);
  }

  get messages(): readonly Message[] {
    const partOf = (slot: PartSlot): Part => (slot.built ??= frozen(slot.build(slot.id)));
    // `frozen` would delete an undefined `rating`, which is slow for the thousands of messages of a long thread.
    const messageOf = (slot: MessageSlot): Message =>
      (slot.built ??= Object.freeze({
        id: slot.id,
        role: slot.role,
        ...(slot.rating && { rating: slot.rating }),
        parts: Object.freeze(slot.parts.map(partOf)),
      }));
    return (this.#built ??= Object.freeze(this.#slots.filter(({ parts }) => parts.length).map(messageOf)));
  }

  /** The reply that is streaming, as the event that stores it if the page closes now. */
  get unloggedEvents(): NewEvent[] {
    const { text, reasoning = '' } = (this.#streaming?.build('') ?? {}) as Partial<TextPart>;
    if (text === undefined) return [];
    const step = this.#thread.events.findLast((event) => event.type === 'request')?.step ?? 1;
    return [{ type: 'reply', step, kind: 'stopped', interrupted: true, text, reasoning, calls: [], duration: 0 }];
  }

  /** Takes in the log's next event. */
  add(event: ThreadEvent): void {
    switch (event.type) {
      case 'message':
        this.#addMessage(event);
        break;
      case 'run-start':
        this.followUps = [];
        this.activity = THINKING;
        if (event.retry) {
          this.#dropFailure();
          break;
        }
        this.#runCalls = [];
        this.#startMessage('assistant');
        break;
      case 'request':
        this.activity = event.summary ? SUMMARISING : THINKING;
        break;
      case 'retry':
        this.activity = { ...event };
        this.#dropStream();
        break;
      case 'reply':
        if (!event.summary) this.#addReply(event);
        break;
      case 'node':
      case 'remote':
        // A server goes on working after a reply, until its run ends.
        this.activity = this.#streaming || 'end' in event ? undefined : THINKING;
        break;
      case 'window-notice': {
        const { kind, tokens } = event;
        this.#addPart((id) => ({ type: 'trim', id, ...(kind !== 'trimmed' && { cause: kind, tokens }) }));
        break;
      }
      case 'trim':
        if (event.dropped) this.#addPart((id) => ({ type: 'trim', id }));
        break;
      case 'run-end':
        this.#addEnd(event);
        break;
      case 'rewind':
        this.#rewind(event);
        break;
      case 'feedback': {
        const slot = this.#slots.findLast(({ id }) => id === event.message);
        if (slot) Object.assign(slot, { rating: event.rating ?? undefined, built: undefined });
        this.#built = undefined;
        break;
      }
      case 'approval-request':
        this.question = event.form ? this.#callCode().inputQuestionOf(event) : this.#callCode().questionOf(event);
        this.updateCall(event.call);
        if (event.form) this.#addForm(event);
        break;
      case 'approval':
        this.question = undefined;
        this.#onAnswer?.(event);
        this.#onAnswer = undefined;
        this.updateCall(event.call);
        break;
      default:
        if ('call' in event) this.updateCall(event.call);
    }
    this.#eventCount++;
  }

  /** Shows what has arrived of the reply in progress. */
  stream({ text, reasoning }: Draft): void {
    // Reading a text that has just grown copies all of it, so that waits until the part is drawn.
    this.#streaming = this.#putText(() => ({ text: splitFollowUps(text, true).text, reasoning, streaming: true }));
    this.activity = undefined;
  }

  /** A call has a part from the first event that says what it is about. */
  updateCall(id: string, progress?: string): void {
    const record = this.#thread.calls.get(id);
    if (!record?.subject || this.#callCode().isOnlyQuestion(record)) return;
    const build = (): Part => {
      const part = this.#callCode().callPartOf(record, this.#canUndo, progress);
      // A form is a part of its own.
      return record.asked?.form && !record.undoAsked ? { ...part, question: undefined } : part;
    };
    if (this.#calls.has(id)) this.#calls.get(id)!.part.build = build;
    else {
      this.#calls.set(id, { part: this.#addPart(build), ends: [] });
      if (record.source === 'model') this.#runCalls.push(id);
    }
    // Undo is offered for a whole batch and a whole run.
    for (const sibling of record.batch ?? [id]) this.#invalidate(this.#calls.get(sibling)?.part);
    for (const end of this.#calls.get(id)!.ends) this.#invalidate(end);
  }

  #addForm(request: EventOf<'approval-request'>): void {
    const slot = this.#addPart((id) => this.#callCode().questionPartOf(id, request));
    this.#onAnswer = (answer) => {
      slot.build = (id) => this.#callCode().questionPartOf(id, request, answer);
      this.#invalidate(slot);
    };
  }

  /** Removes the dropped messages. A call that is still in effect keeps its part, and so does one that no model made. */
  #rewind({ from, remaining }: EventOf<'rewind'>): void {
    const dropped = new Set(this.#slots.splice(this.#slots.findLastIndex(({ id }) => Number(id) < from) + 1));
    const calls = [...this.#calls].filter(([, { part }]) => dropped.has(part.message));
    const keep = (part: PartSlot): void => void (part.message = this.#slots.at(-1)!).parts.push(part);
    this.#startMessage('assistant');
    for (const [id, { part }] of calls) if (!/model|server/.test(this.#thread.calls.get(id)!.source)) keep(part);
    if (remaining.length) this.#addPart((id) => ({ type: 'rewind', id }));
    for (const [id, { part }] of calls) if (remaining.includes(id)) keep(part);
    this.#built = undefined;
  }

  /** A message's id is the index of its first event in the log. */
  #startMessage(role: Message['role']): void {
    this.#slots.push({ id: String(this.#eventCount), role, parts: [] });
  }

  #addMessage({ role, text, images = [], attachments = [] }: EventOf<'message'>): void {
    this.#startMessage(role);
    for (const url of images) this.#addPart((id) => ({ type: 'image', id, url }), role);
    for (const file of attachments) {
      const rows = file.type === 'table' ? Number(file.summary.rowCount) : undefined;
      this.#addPart((id) => ({ type: 'file', id, name: file.name, rows }), role);
    }
    if (text || !(images.length + attachments.length)) this.#addPart((id) => ({ type: 'text', id, text }), role);
  }

  #addPart(build: PartSlot['build'], role: Message['role'] = 'assistant'): PartSlot {
    if (this.#slots.at(-1)?.role !== role) this.#startMessage(role);
    const slot = { id: `part-${this.#partCount++}`, message: this.#slots.at(-1)!, build };
    slot.message.parts.push(slot);
    this.#invalidate(slot);
    return slot;
  }

  #invalidate(slot?: PartSlot): void {
    if (slot) slot.built = slot.message.built = this.#built = undefined;
  }

  /** Fills the part that is being streamed, or else a new one. */
  #putText(read: () => Omit<TextPart, 'type' | 'id'>): PartSlot {
    const build = (id: string): Part => {
      const { reasoning, ...fields } = read();
      return { type: 'text', id, ...fields, reasoning: reasoning || undefined };
    };
    this.#invalidate(this.#streaming);
    return this.#streaming ? Object.assign(this.#streaming, { build }) : this.#addPart(build);
  }

  #dropStream(): void {
    this.#remove(this.#streaming);
    this.#streaming = undefined;
  }

  #remove(slot?: PartSlot): void {
    slot?.message.parts.splice(slot.message.parts.lastIndexOf(slot), 1);
    this.#invalidate(slot);
  }

  /** A run that is tried again has not failed yet. */
  #dropFailure(): void {
    this.#remove(this.#failure);
    this.#failure = undefined;
  }

  #addReply({ kind, text: written, reasoning, finish, interrupted }: EventOf<'reply'>): void {
    const { text, followUps } = splitFollowUps(written);
    if (written || kind !== 'text') this.followUps = kind === 'text' ? followUps : [];
    const cut = finish === 'length' || finish === 'filtered' ? finish : undefined;
    const flaw =
      cut ?? (kind === 'empty' ? 'empty' : (kind === 'failed' || interrupted) && text ? 'broken' : undefined);
    if (text.trim() || reasoning || flaw) this.#putText(() => ({ text, reasoning, flaw }));
    else this.#dropStream();
    this.#streaming = this.activity = undefined;
  }

  #addEnd({ status, error, interrupted }: EventOf<'run-end'>): void {
    const calls = [...this.#runCalls];
    const stepOf = (call: string): string => this.#thread.calls.get(call)?.batch?.[0] ?? call;
    const undoable = (): string[] => [...new Set(calls.filter(this.#canUndo).map(stepOf))];
    const end = this.#addPart((id) => ({ type: 'end', id, status, error, interrupted, undoable: undoable() }));
    for (const call of calls) this.#calls.get(call)!.ends.push(end);
    this.#failure = status === 'failed' ? end : undefined;
    this.activity = undefined;
  }

  /** Lets go of the payloads that the log has cut to stay within its limit. */
  releaseStubbed(): void {
    for (const [id, { part }] of this.#calls) {
      const { start, end } = this.#thread.calls.get(id)!;
      if (start?.stubbed || end?.stubbed) this.#invalidate(part);
    }
  }
}
