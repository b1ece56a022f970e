// Writes one AG-UI run into the thread, as the replies, calls and receipts that the browser loop would have written.
import { textOf, type AgUiMessage } from './wire.js';
import type { RunEnd, RunListener, StreamedCall } from './stream.js';
import { checkCallCount } from '../models/limits.js';
import { toolSubject } from '../calls/receipt-events.js';
import { randomId } from '../util/ids.js';
import { parseJson } from '../util/json.js';
import { done, failed, type Outcome } from '../calls/receipt.js';
import { snapshot } from '../util/snapshot.js';
import { endEvent, outcomeOf, type CallRecord } from '../agent/call-records.js';
import type { ModelCall, RemoteEvent, ReplyEvent } from '../agent/events.js';
import type { Draft } from '../agent/exchange.js';
import type { RunOptions } from '../agent/run.js';
import type { Thread } from '../agent/thread.js';
import { extensionOf, NOTICE, type RequestNotice } from './extension.js';
import { callsIn, lastRun, messagesOf } from './history.js';

/** Ends a call that the page does not run; or, if it has ended before, corrects how. */
export const endCall = (thread: Thread, record: CallRecord, outcome: Outcome): void =>
  thread.append(endEvent(record, outcome));

/** The newest call that the server knows by this id. */
export const recordFor = (thread: Thread, toolCallId?: string): CallRecord | undefined =>
  toolCallId ? [...thread.calls.values()].findLast(({ request }) => request.toolCallId === toolCallId) : undefined;

export class Recorder implements RunListener {
  /** The last thing that the agent said. */
  text = '';
  /** The server has sent again a call that has its receipt, and so still waits for that. */
  repeated = false;
  /** The names of the tools that the request offered. */
  pageTools: string[] = [];
  readonly #options: RunOptions;
  readonly #thread: Thread;
  readonly #step: number;
  readonly #began = performance.now();
  #firstToken?: number;
  #replied = false;
  #draft: Draft = { text: '', reasoning: '' };
  /** Whole messages that are not in the log yet. */
  #messages: AgUiMessage[] = [];
  #encrypted?: Record<string, string>;
  /** The page's calls. They count only once the run has finished. */
  #held: StreamedCall[] = [];
  /** The last snapshot of the history, and what has been streamed since. */
  #snapshot?: AgUiMessage[];
  #sinceSnapshot: AgUiMessage[] = [];

  constructor(options: RunOptions, step: number) {
    this.#options = options;
    this.#thread = options.thread;
    this.#step = step;
  }

  onDelta(kind: keyof Draft, text: string): void {
    if (this.#hasSpoken) this.#flush();
    this.#firstToken ??= this.#elapsed;
    this.#draft[kind] += text;
    this.#options.onDraft(this.#draft);
  }

  onMessage(message: AgUiMessage, metadata?: unknown): void {
    if (message.role === 'tool') return this.#onResult(message, metadata);
    if (message.content || message.role === 'reasoning') this.#keep(message);
  }

  onCall(call: StreamedCall): void {
    const earlier = this.#earlier(call);
    if (this.#held.some(({ id }) => id === call.id)) return;
    const piece = { ...call, messageId: call.messageId ?? this.#parentId };
    if (earlier) {
      if (!earlier.end || earlier.request.server) return;
      this.repeated = true;
      if (piece.messageId !== earlier.request.messageId) this.#keep(messageFor(piece));
    } else if (this.pageTools.includes(call.name) && !extensionOf(call.metadata)?.subject) {
      checkCallCount(this.#held.push(piece));
      this.#sinceSnapshot.push(messageFor(piece));
    } else this.#startOnServer(piece);
  }

  onSnapshot(messages: AgUiMessage[]): void {
    this.#snapshot = messages.filter(({ id, role }) => typeof id === 'string' && typeof role === 'string');
    this.#sinceSnapshot = [];
  }

  onSealed(id: string, value: string): void {
    this.#encrypted = { ...this.#encrypted, [id]: value };
  }

  onNode(name: string): void {
    if (this.#hasSpoken) this.#flush();
    this.#thread.append({ type: 'node', name });
  }

  onCustom(name: string, value: unknown): void {
    const { retry, finish }: RequestNotice = name === NOTICE ? Object(value) : {};
    if (retry) this.#thread.append({ ...retry, type: 'retry', step: this.#step });
    if (finish) this.#flush({ finish, kind: this.#draft.text.trim() ? 'text' : 'empty' });
  }

  /** The run finished. Records the page's calls, and returns what remains to be recorded with its end. */
  finish(end: RunEnd): Pick<RemoteEvent, 'after' | 'messages'> {
    const replacement = this.#snapshot && this.#takeSnapshot(this.#snapshot);
    const held = this.#held.splice(0);
    this.#messages.push(...held.map(messageFor));
    const waits =
      end.interrupts.length || end.pending || end.cancelled || this.repeated || extensionOf(end.metadata)?.stepLimit;
    const calls = held.map((call) => this.#modelCall(call));
    const silent = !this.#replied && !waits && !calls.length && !this.#draft.text.trim();
    // The stream before this one may have broken off just after the whole answer.
    const last = this.#turn.filter((event) => event.type === 'reply').findLast(({ kind }) => kind !== 'failed');
    if (silent && last?.kind === 'text') this.text = last.text;
    this.#flush({ calls, usage: end.usage, ...(silent && !this.text && { kind: 'empty' }) });
    return replacement ?? {};
  }

  /** The run broke off. What was whole stays; the page's calls are forgotten, and never run. */
  abandon(ending: Pick<ReplyEvent, 'kind' | 'fault'>): void {
    if (this.#hasSpoken) this.#flush();
    this.#flush(ending);
  }

  get #elapsed(): number {
    return Math.round(performance.now() - this.#began);
  }

  get #hasSpoken(): boolean {
    return this.#messages.some(({ role, content }) => role === 'assistant' && content);
  }

  /** Calls with no message of their own join the one before, as they would in a model's reply. */
  get #parentId(): string {
    return (
      this.#held.at(-1)?.messageId ?? this.#messages.findLast(({ role }) => role === 'assistant')?.id ?? randomId()
    );
  }

  /** The events since the user's last message. */
  get #turn(): Thread['events'] {
    return this.#thread.events.slice(this.#thread.events.findLastIndex(({ type }) => type === 'message'));
  }

  /**
   * The call that this one repeats. Some servers number their calls anew in each turn, so across turns the same id and
   * arguments are a repeat only in the same message, or where the call has run and the server has yet to hear of it.
   */
  #earlier({ id, name, arguments: args, messageId }: StreamedCall): CallRecord | undefined {
    const thread = this.#thread;
    const sameArguments = (other: string): boolean =>
      JSON.stringify(parseJson(other) ?? other) === JSON.stringify(parseJson(args) ?? args);
    const receipts = thread.events.slice(lastRun(thread).index + 1).filter(({ type }) => type === 'receipt');
    const unheard = callsIn(thread, receipts).filter(({ start }) => start);
    const inTurn = this.#turn.flatMap((event) => (event.type === 'reply' ? event.calls.map((call) => call.id) : []));
    return [...thread.calls.values()].findLast((record) => {
      const { request } = record;
      if (request.toolCallId !== id || request.name !== name || !sameArguments(request.arguments)) return false;
      return inTurn.includes(request.id) || unheard.includes(record) || (messageId && request.messageId === messageId);
    });
  }

  #keep(message: AgUiMessage): void {
    this.#messages.push(message);
    this.#sinceSnapshot.push(message);
  }

  #modelCall({ id, name, arguments: args, messageId, cut }: StreamedCall): ModelCall {
    return { id: this.#options.newId(), toolCallId: id, name, arguments: args, messageId, ...(cut && { cut }) };
  }

  #startOnServer(call: StreamedCall): void {
    const request = { ...this.#modelCall(call), server: true };
    const subject = extensionOf(call.metadata)?.subject ?? toolSubject(call.name);
    this.#keep(messageFor(call));
    this.#flush({ calls: [request] });
    this.#thread.append({ type: 'call-start', call: request.id, subject, input: snapshot(parseJson(call.arguments)) });
  }

  #onResult(message: AgUiMessage, metadata?: unknown): void {
    // A server may answer a call to one of the page's tools itself.
    const held = this.#held.findIndex(({ id }) => id === message.toolCallId);
    if (held >= 0) this.#startOnServer(this.#held.splice(held, 1)[0]!);
    const record = recordFor(this.#thread, message.toolCallId);
    // An echo of what the page reported says nothing new.
    if (!record || (record.end && !record.request.server)) return;
    this.#keep(message);
    this.#flush();

    const text = textOf(message.content);
    const told = extensionOf(metadata)?.outcome;
    const known = outcomeOf(record)?.receipt.status;
    // AG-UI's results have no status, so the text that reports a declined call must not turn it into a done one.
    if (known && (told ? told.receipt.status === known : known !== 'unknown')) return;
    endCall(
      this.#thread,
      record,
      told ?? (message.error ? failed(message.error) : done(snapshot(parseJson(text) ?? text))),
    );
  }

  /** Shows what only the snapshot holds of this turn, and returns the part of the history that it replaces. */
  #takeSnapshot(snapshot: AgUiMessage[]): Pick<RemoteEvent, 'after' | 'messages'> {
    const ids = new Set(snapshot.flatMap(({ id, toolCalls }) => [id, ...(toolCalls ?? []).map((call) => call.id)]));
    const later = this.#sinceSnapshot.filter(({ id, toolCalls }) => !ids.has(toolCalls?.[0]?.id ?? id));
    const replies = this.#turn.filter((event) => event.type === 'reply');
    const said = [...replies, this.#draft].map(({ text }) => text).join('');
    const called = new Set(replies.flatMap(({ calls }) => calls.map((call) => call.toolCallId)));
    const question = snapshot.findLastIndex(({ role }) => role === 'user');
    for (const message of snapshot.slice(question + 1)) {
      const text = message.role === 'assistant' ? textOf(message.content) : '';
      if (message.role === 'tool') this.#onResult(message);
      if (!said.includes(text.trim())) {
        this.onDelta('text', text);
        this.#keep({ id: message.id, role: message.role, content: text });
      }
      for (const call of message.toolCalls ?? []) {
        if (!called.has(call.id)) this.onCall({ ...call.function, id: call.id, messageId: message.id });
      }
    }
    const ours = messagesOf(this.#thread);
    const differs = snapshot.findIndex(({ id }, index) => id !== ours[index]?.id);
    const shared = snapshot.findLastIndex(({ role }, index) => role === 'user' && (differs < 0 || index < differs));
    return { after: snapshot[shared]?.id ?? '', messages: [...snapshot.slice(shared + 1), ...later] };
  }

  /** Puts what has arrived into the log. */
  #flush({ calls = [], ...fields }: Partial<ReplyEvent> = {}): void {
    const { text, reasoning } = this.#draft;
    this.#draft = { text: '', reasoning: '' };
    if (text || reasoning || calls.length || fields.kind) {
      const timing = { firstToken: this.#firstToken, duration: this.#elapsed };
      const kind = calls.length ? 'calls' : 'text';
      this.#thread.append({ type: 'reply', step: this.#step, kind, text, reasoning, calls, ...timing, ...fields });
      this.#replied = true;
      if (fields.kind !== 'failed') this.text = text || this.text;
    }
    if (!this.#messages.length && !this.#encrypted) return;
    this.#thread.append({ type: 'remote', messages: this.#messages.splice(0), encrypted: this.#encrypted });
    this.#encrypted = undefined;
  }
}

const messageFor = ({ id, name, arguments: args, messageId }: StreamedCall): AgUiMessage => ({
  id: messageId!,
  role: 'assistant',
  toolCalls: [{ id, type: 'function', function: { name, arguments: args } }],
});
