// Writes one AG-UI run into the thread, as the replies, calls and receipts that the browser loop would have written.
import type { CustomEvent, Interrupt, Metadata, RunFinishedEvent } from '@ag-ui/core';
import type { ModelCall, RemoteEvent, ReplyEvent } from '../agent/events.js';
import type { Draft } from '../agent/exchange.js';
import type { RunOptions } from '../agent/run.js';
import type { Thread } from '../agent/thread.js';
import { toolSubject } from '../calls/receipt-events.js';
import { checkCallCount } from '../models/limits.js';
import type { Fault, Usage } from '../models/model.js';
import { randomId } from '../util/ids.js';
import { parseJson, type Json } from '../util/json.js';
import { snapshot } from '../util/snapshot.js';
import { extensionOf, NOTICE, type RequestNotice } from './extension.js';
import { messagesOf, openInterrupts } from './history.js';
import { interruptIn, questionsOf, withSchemaFrom, type ServerQuestion } from './interrupts.js';
import { recordFor, repeatedCall, repliesOfTurn } from './known-calls.js';
import { withCalls, type CallQuestion } from './questions.js';
import { recordResult } from './results.js';
import { isSameJson, keepHostChanges } from './shared-state.js';
import type { RunListener, StreamedCall } from './stream.js';
import { textOf, type AgUiCall, type AgUiMessage, type RunInput } from './wire.js';

/** How a run that finished leaves the thread. */
export interface RunEnd {
  cancelled: boolean;
  questions: CallQuestion[];
  /** Absent if the server leaves it to the client to see which calls have no result. */
  pending?: string[];
  /** The server has sent again a call that has its receipt, and so still waits for that. */
  repeated: boolean;
  metadata?: Metadata;
}

export class Recorder implements RunListener {
  /** The last thing that the agent said. */
  text = '';
  readonly #options: RunOptions;
  readonly #thread: Thread;
  readonly #step: number;
  readonly #began = performance.now();
  /** The calls that the request's answers to interrupts are about. */
  readonly #resumed: string[];
  /** The names of the tools that the request offered. */
  #pageTools: string[] = [];
  #repeated = false;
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
  /** The results of this request, by their message's id. */
  readonly #results = new Map<string, AgUiMessage>();
  #customInterrupts: Interrupt[] = [];
  /** The shared state as the request had it, and as the server has it now. */
  #sentState: Json = null;
  #serverState: Json = null;

  constructor(options: RunOptions, step: number) {
    this.#options = options;
    this.#thread = options.thread;
    this.#step = step;
    this.#resumed = openInterrupts(this.#thread).map(({ call }) => call);
  }

  /** The request is going out. */
  start({ tools, state }: RunInput): void {
    this.#pageTools = tools.map(({ name }) => name);
    this.#sentState = this.#serverState = state;
  }

  onDelta(kind: keyof Draft, text: string): void {
    if (this.#hasSpoken) this.#flush();
    this.#firstToken ??= this.#elapsed;
    this.#draft[kind] += text;
    this.#options.onDraft(this.#draft);
  }

  onMessage(message: AgUiMessage): void {
    if (message.role === 'tool') return this.#onResult(message);
    const withdrawn = extensionOf(message.metadata)?.withdrawn;
    if (withdrawn) {
      this.#messages = this.#messages.filter(({ id }) => id !== `${withdrawn}-reasoning`);
      this.#draft = { text: '', reasoning: '' };
    } else if (message.content || message.role === 'reasoning') this.#keep(message);
  }

  onCall(call: StreamedCall): void {
    const earlier = repeatedCall(this.#thread, call, this.#resumed);
    if (this.#held.some(({ id }) => id === call.id)) return;
    const piece = { ...call, messageId: call.messageId ?? this.#parentId };
    if (earlier?.request.server) {
      // Mastra streams a call only once its interrupt has been answered.
      if (!earlier.request.messageId && !this.#isInHistory(call.id)) this.#keep(messageFor(piece));
    } else if (earlier) {
      if (!earlier.end) return;
      this.#repeated = true;
      if (piece.messageId !== earlier.request.messageId) this.#keep(messageFor(piece));
    } else if (this.#pageTools.includes(call.name) && !extensionOf(call.metadata)?.subject) {
      checkCallCount(this.#held.push(piece));
      this.#sinceSnapshot.push(messageFor(piece));
    } else this.#startOnServer(piece);
  }

  onSnapshot(messages: AgUiMessage[]): void {
    this.#snapshot = messages;
    this.#sinceSnapshot = [];
  }

  onState(state: Json): void {
    this.#thread.sharedState = keepHostChanges(this.#serverState, state, this.#thread.sharedState);
    this.#serverState = state;
    this.#options.onSharedState();
  }

  onEncrypted(id: string, encryptedValue: string): void {
    this.#encrypted = { ...this.#encrypted, [id]: encryptedValue };
    if (this.#results.has(id)) recordResult(this.#thread, { ...this.#results.get(id)!, encryptedValue });
  }

  onNode(name: string): void {
    if (this.#hasSpoken) this.#flush();
    this.#thread.append({ type: 'node', name });
  }

  onCustom(event: CustomEvent): void {
    const interrupt = interruptIn(event);
    if (interrupt) checkCallCount(this.#customInterrupts.push(interrupt));
    const { retry, finish, window }: RequestNotice = event.name === NOTICE ? Object(event.value) : {};
    if (retry) this.#thread.append({ ...retry, type: 'retry', step: this.#step });
    if (window) this.#thread.append({ type: 'window-notice', kind: window.kind, tokens: window.tokens });
    if (finish) this.#flush({ finish, kind: this.#draft.text.trim() ? 'text' : 'empty' });
  }

  /** Only the calls and questions of a stream's last run are the page's to answer. */
  onNextRun(fault?: Fault): void {
    const dropped = this.#held.splice(0).map(({ id }) => id);
    this.#sinceSnapshot = this.#sinceSnapshot.filter(({ toolCalls }) => !dropped.includes(toolCalls?.[0]?.id ?? ''));
    this.#customInterrupts = [];
    if (fault) this.abandon({ kind: 'failed', fault });
  }

  /** The run finished. Records the page's calls, the server's questions and the end itself. */
  finish(event: RunFinishedEvent): RunEnd {
    const { outcome, metadata } = event;
    const extension = extensionOf(metadata);
    const cancelled = outcome?.type === 'cancelled';
    const pending = outcome?.type === 'success' && outcome.pendingToolCallIds?.length && outcome.pendingToolCallIds;
    const interrupts = outcome?.type === 'interrupt' ? outcome.interrupts : cancelled ? [] : this.#customInterrupts;
    const asked = interrupts.flatMap((interrupt) => questionsOf(withSchemaFrom(this.#customInterrupts, interrupt)));
    checkCallCount(asked.length);

    const replacement = this.#snapshot && this.#takeSnapshot(this.#snapshot);
    for (const question of asked) this.#addUnstreamedCall(question);
    const held = this.#held.splice(0);
    this.#messages.push(...held.map(messageFor));
    const calls = held.map((call) => this.#modelCall(call));
    // Mastra ends a call that the model's length limit has cut, as if it were whole.
    if (metadata?.mastra?.finishReason === 'length' && calls.length) calls.at(-1)!.cut = true;
    const waits = asked.length || pending || cancelled || this.#repeated || extension?.stepLimit;
    // Another's server may have nothing to add to the answer to its question.
    const maySayNothing = waits || (this.#resumed.length && !extension);
    const silent = !this.#replied && !maySayNothing && !calls.length && !this.#draft.text.trim();
    // The stream before this one may have broken off just after the whole answer.
    const last = repliesOfTurn(this.#thread).findLast(({ kind }) => kind !== 'failed');
    if (silent && last?.kind === 'text') this.text = last.text;
    this.#flush({ calls, usage: usageOf(event), ...(silent && !this.text && { kind: 'empty' }) });
    this.#recordState();

    const questions = withCalls(asked, (request) => this.#argumentsOf(request), this.#options);
    const stored = questions.map(({ interrupt, record }) => ({ ...interrupt, call: record.request.id }));
    this.#thread.append({ type: 'remote', ...replacement, end: { interrupts: stored, own: Boolean(extension) } });
    return { cancelled, questions, pending: pending || undefined, repeated: this.#repeated, metadata };
  }

  /** The run broke off. What was whole stays; the page's calls are forgotten, and never run. */
  abandon(ending: Pick<ReplyEvent, 'kind' | 'fault'>): void {
    if (this.#hasSpoken) this.#flush();
    this.#flush(ending);
    this.#recordState();
  }

  #recordState(): void {
    if (isSameJson(this.#sentState, this.#serverState)) return;
    this.#sentState = this.#serverState;
    this.#thread.append({ type: 'shared-state', by: 'server', value: this.#thread.sharedState });
  }

  /** Gives a card to a call that only its interrupt tells of. */
  #addUnstreamedCall({ interrupt: { toolCallId: id }, call }: ServerQuestion): void {
    if (!id || !call || repeatedCall(this.#thread, { ...call, id }, this.#resumed)) return;
    if (this.#pageTools.includes(call.name)) this.onCall({ ...call, id });
    else this.#startOnServer({ ...call, id });
  }

  /**
   * A call's arguments, from a snapshot that came after it if there is one. LangGraph's adapter does not stream those
   * that are in the model's first chunk of the call, and some models send all of them there.
   */
  #argumentsOf({ toolCallId, arguments: streamed }: { toolCallId?: string; arguments: string }): string {
    const callIn = (messages: AgUiMessage[] = []): AgUiCall | undefined =>
      messages.flatMap(({ toolCalls = [] }) => toolCalls).findLast(({ id }) => id === toolCallId);
    return (!callIn(this.#sinceSnapshot) && callIn(this.#snapshot)?.function.arguments) || streamed;
  }

  #isInHistory(callId: string): boolean {
    return [...messagesOf(this.#thread), ...this.#messages].some(({ toolCalls }) =>
      toolCalls?.some(({ id }) => id === callId),
    );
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

  #keep(whole: AgUiMessage): void {
    const message = { ...whole, metadata: withoutExtension(whole.metadata) };
    this.#messages.push(message);
    this.#sinceSnapshot.push(message);
  }

  #modelCall({ id, name, arguments: args, messageId }: StreamedCall): ModelCall {
    return { id: this.#options.newId(), toolCallId: id, name, arguments: args, messageId };
  }

  #startOnServer(call: StreamedCall): void {
    const request = { ...this.#modelCall(call), server: true };
    const subject = extensionOf(call.metadata)?.subject ?? toolSubject(call.name);
    if (call.messageId) this.#keep(messageFor(call));
    this.#flush({ calls: [request] });
    this.#thread.append({ type: 'call-start', call: request.id, subject, input: snapshot(parseJson(call.arguments)) });
  }

  #onResult(message: AgUiMessage): void {
    // A server may answer a call to one of the page's tools itself.
    const held = this.#held.findIndex(({ id }) => id === message.toolCallId);
    if (held >= 0) this.#startOnServer(this.#held.splice(held, 1)[0]!);
    const record = recordFor(this.#thread, message.toolCallId);
    // An echo of what the page reported says nothing new.
    if (!record || (record.end && !record.request.server)) return;
    this.#keep(message);
    this.#flush();
    this.#results.set(message.id, message);
    recordResult(this.#thread, message);
  }

  /** Shows what only the snapshot holds of this turn, and returns the part of the history that it replaces. */
  #takeSnapshot(snapshot: AgUiMessage[]): Pick<RemoteEvent, 'after' | 'messages'> {
    const ids = new Set(snapshot.flatMap(({ id, toolCalls }) => [id, ...(toolCalls ?? []).map((call) => call.id)]));
    const later = this.#sinceSnapshot.filter(({ id, toolCalls }) => !ids.has(toolCalls?.[0]?.id ?? id));
    for (const call of this.#held.splice(0)) {
      this.onCall({ ...call, arguments: this.#argumentsOf({ ...call, toolCallId: call.id }) });
    }
    const replies = repliesOfTurn(this.#thread);
    const said = [...replies, this.#draft].map(({ text }) => text).join('');
    const called = new Set(replies.flatMap(({ calls }) => calls.map((call) => call.toolCallId)));
    const question = snapshot.findLastIndex(({ role }) => role === 'user');
    const shown = new Set(messagesOf(this.#thread).map(({ id }) => id));
    for (const message of snapshot.slice(question + 1)) {
      const text = message.role === 'assistant' ? textOf(message.content) : '';
      if (message.role === 'tool') this.#onResult(message);
      if (!shown.has(message.id) && !said.includes(text.trim())) {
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

/** Our server's extension has been read by now, and is not for the history. */
function withoutExtension(metadata: Metadata = {}): Metadata | undefined {
  const { agentPanel, ...rest } = metadata;
  return Object.keys(rest).length ? rest : undefined;
}

function messageFor({ id, name, arguments: written, messageId, subagentRunId, metadata }: StreamedCall): AgUiMessage {
  // Servers parse the arguments in a history, so broken ones would fail every later request.
  const args = parseJson(written) === undefined ? '{}' : written;
  return {
    id: messageId!,
    role: 'assistant',
    subagentRunId,
    toolCalls: [{ id, type: 'function', function: { name, arguments: args }, metadata: withoutExtension(metadata) }],
  };
}

function usageOf({ usage = [] }: RunFinishedEvent): Usage | undefined {
  const sum = (field: 'inputTokens' | 'outputTokens'): number =>
    usage.reduce((total, entry) => total + (entry[field] ?? 0), 0);
  return usage.length ? { input: sum('inputTokens'), output: sum('outputTokens') } : undefined;
}
