// Tells the client, in AG-UI events, whatever the log holds and its request did not. A cut stream loses nothing.
import { extend, NOTICE, type EventExtension, type RequestNotice, type WireRevisions } from '../../ag-ui/extension.js';
import { openApproval, outcomeOf, type CallRecord } from '../../agent/call-records.js';
import type { EventOf } from '../../agent/events.js';
import type { Draft } from '../../agent/exchange.js';
import type { Thread } from '../../agent/thread.js';
import type { Fault } from '../../models/model.js';
import { parseJson } from '../../util/json.js';
import { awaitedOf, isOnPage, isStaged, openCallsOf, turnStart, unconfirmed } from './log.js';
import type { Input } from './run-input.js';

export type Send = (event: { type: string; [field: string]: unknown }) => void;

/** How the ids of this server's messages begin. */
export const REPLY_PREFIX = 'reply-';

const ANSWER = { type: 'object', properties: { approved: { type: 'boolean' } }, required: ['approved'] };

export class Publisher {
  readonly #thread: Thread;
  readonly #send: Send;
  readonly #ids: { threadId: string; runId: string };
  /** The ids of the messages and calls that the client has. */
  readonly #known: Set<string>;
  readonly #begin: number;
  /** The message that is being written, and how much of each kind has gone out. */
  #open?: { id: string; kind?: keyof Draft; text: number; reasoning: number };

  constructor(thread: Thread, { threadId, runId, messages }: Input, send: Send) {
    this.#thread = thread;
    this.#send = send;
    this.#ids = { threadId, runId };
    this.#known = new Set(messages.flatMap(({ id, toolCalls = [] }) => [id, ...toolCalls.map((call) => call.id)]));
    this.#begin = thread.events.length;
  }

  start(): void {
    this.#send({ type: 'RUN_STARTED', ...this.#ids });
  }

  /** Reports a node, after what the nodes before it have put in their checkpoints. */
  async step(stepName: string, work: () => unknown): Promise<void> {
    this.#catchUp();
    this.#send({ type: 'STEP_STARTED', stepName });
    await work();
    this.#send({ type: 'STEP_FINISHED', stepName });
  }

  /** Sends what is new in a reply, which belongs to the last request before the event at `index`. */
  stream(
    draft: Draft,
    { index = this.#thread.events.length, added }: { index?: number; added?: Partial<Draft> },
  ): void {
    const id = this.#replyId(index);
    if (this.#open?.id !== id) this.#endStream();
    const open = (this.#open ??= { id, text: 0, reasoning: 0 });
    this.#known.add(id);
    for (const kind of ['reasoning', 'text'] as const) {
      const last = added?.[kind] ?? '';
      // Slicing a text that has just grown copies all of it, which at each delta would take quadratic time.
      const delta = open[kind] + last.length === draft[kind].length ? last : draft[kind].slice(open[kind]);
      // Reasoning that resumes after the text has begun would cut the message in two.
      if (!delta || (kind === 'reasoning' && open.text)) continue;
      open[kind] += delta.length;
      const messageId = kind === 'text' ? id : `${id}-reasoning`;
      const type = kind === 'text' ? 'TEXT_MESSAGE' : 'REASONING_MESSAGE';
      if (open.kind !== kind) {
        this.#endPart();
        open.kind = kind;
        if (kind === 'reasoning') this.#send({ type: 'REASONING_START', messageId });
        this.#send({ type: `${type}_START`, messageId, role: kind === 'text' ? 'assistant' : kind });
      }
      this.#send({ type: `${type}_CONTENT`, messageId, delta });
    }
  }

  /** Takes back what has been streamed of the reply in progress. If the log has that reply, it is later sent whole. */
  withdraw(): void {
    if (!this.#open) return;
    this.#endPart(extend({ withdrawn: this.#open.id }));
    this.#known.delete(this.#open.id);
    this.#open = undefined;
  }

  /** A message ends only once it is in a checkpoint, so that a client never keeps as whole what a crash has lost. */
  #endStream(): void {
    this.#endPart();
    this.#open = undefined;
  }

  notify(value: RequestNotice): void {
    this.#send({ type: 'CUSTOM', name: NOTICE, value });
  }

  fail({ kind, message }: Fault): void {
    this.#send({ type: 'RUN_ERROR', message, code: kind, ...extend({ fault: kind }) });
  }

  /** Ends the run with whatever the thread waits for. */
  finish(run: { revisions: WireRevisions; atStepLimit: boolean }): void {
    this.#catchUp();
    const awaited = awaitedOf(this.#thread);
    const asking = openCallsOf(this.#thread).find(openApproval);
    let outcome: object = { type: 'success' };
    let extension: EventExtension = {};
    if (awaited.length) {
      for (const record of awaited) this.#call(record);
      outcome = { type: 'success', pendingToolCallIds: awaited.map(({ request }) => request.id) };
      const results = awaited.map(({ request, end }) => [request.id, end?.receipt.result]);
      extension = { basis: run.revisions, batch: awaited.some(isStaged) ? Object.fromEntries(results) : undefined };
    } else if (asking) outcome = { type: 'interrupt', interrupts: [interruptFor(asking)] };
    else if (run.atStepLimit) extension = { stepLimit: true };

    const usage = this.#thread.events.slice(this.#begin).flatMap((event) => {
      const { input, output, cached } = (event.type === 'reply' && event.usage) || {};
      return input === undefined ? [] : { inputTokens: input, outputTokens: output, cachedInputTokens: cached };
    });
    this.#send({ type: 'RUN_FINISHED', ...this.#ids, outcome, usage, ...extend(extension) });
  }

  #endPart(fields?: object): void {
    const { id, kind } = this.#open ?? {};
    if (kind === 'text') this.#send({ type: 'TEXT_MESSAGE_END', messageId: id, ...fields });
    if (kind !== 'reasoning') return;
    this.#send({ type: 'REASONING_MESSAGE_END', messageId: `${id}-reasoning`, ...fields });
    this.#send({ type: 'REASONING_END', messageId: `${id}-reasoning` });
  }

  /** The time tells apart two attempts that had the same place in the log, one of them lost in a crash. */
  #replyId(before: number): string {
    const { events } = this.#thread;
    const index = events.findLastIndex(({ type }, at) => at < before && type === 'request');
    return `${REPLY_PREFIX}${index}-${events[index]?.at}`;
  }

  #catchUp(): void {
    this.#endStream();
    const { events, calls } = this.#thread;
    const { held } = unconfirmed(this.#thread);
    const turn = turnStart(this.#thread);
    events.forEach((event, index) => {
      if (event.type !== 'reply' || event.summary || event.kind === 'failed' || event.kind === 'stopped') return;
      if (index > turn && !held.has(event)) this.#reply(event, index);
      for (const call of event.calls) {
        if (index > turn || this.#known.has(call.id)) this.#serverCall(calls.get(call.id)!);
      }
    });
  }

  #reply({ text, reasoning, finish = 'complete' }: EventOf<'reply'>, index: number): void {
    const id = this.#replyId(index);
    const isNew = !this.#known.has(id);
    if (isNew) this.stream({ text, reasoning: this.#known.has(`${id}-reasoning`) ? '' : reasoning }, { index });
    this.#endStream();
    // A reply with no text leaves no id in the client's history, so only the request that made it tells of its cut.
    if (finish === 'complete' || this.#known.has(`${id}-cut`) || !(index >= this.#begin || (isNew && text))) return;
    this.#known.add(`${id}-cut`);
    this.notify({ finish });
  }

  /** A call that the server answers is shown from the moment that its turn comes. */
  #serverCall(record: CallRecord): void {
    const { request, subject } = record;
    if (!subject || isOnPage(record) || isStaged(record)) return;
    this.#call(record, { subject });
    const { receipt, reason, summary } = outcomeOf(record) ?? {};
    const messageId = `${request.id}-${receipt?.status}`;
    if (!receipt || this.#known.has(messageId)) return;
    this.#known.add(messageId);
    this.#send({
      type: 'TOOL_CALL_RESULT',
      messageId,
      toolCallId: request.id,
      content: JSON.stringify({ receipt }),
      ...extend({ outcome: { receipt, reason, summary } }),
    });
  }

  #call({ request }: CallRecord, extension?: EventExtension): void {
    const { id: toolCallId, name } = request;
    if (this.#known.has(toolCallId)) return;
    this.#known.add(toolCallId);
    this.#send({ type: 'TOOL_CALL_START', toolCallId, toolCallName: name, ...(extension && extend(extension)) });
    const delta = parseJson(request.arguments) === undefined ? '{}' : request.arguments;
    this.#send({ type: 'TOOL_CALL_ARGS', toolCallId, delta });
    this.#send({ type: 'TOOL_CALL_END', toolCallId });
  }
}

function interruptFor({ request, asked }: CallRecord): object {
  const { question, why, input, preview, over } = asked!;
  return {
    id: request.id,
    reason: 'tool_call',
    message: question,
    toolCallId: request.id,
    responseSchema: ANSWER,
    ...extend({ approval: { why: why === 'repeat' ? why : 'confirm', input, preview, over } }),
  };
}
