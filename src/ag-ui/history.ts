// What the next AG-UI request must hold, read from the log alone, so that a reload changes none of it.
import { mergeMetadata } from '@ag-ui/core';
import { contentOf, textOf, type AgUiCall, type AgUiMessage } from './wire.js';
import { fit, fitText, MODEL_LIMIT } from '../util/fit.js';
import { asData } from '../util/json.js';
import type { Fault } from '../models/model.js';
import type { Decision } from '../calls/call-events.js';
import type { Outcome } from '../calls/receipt.js';
import { withAttachments } from '../agent/attachments.js';
import type { CallRecord } from '../agent/call-records.js';
import type { CountedEvent } from '../agent/counted-events.js';
import type { RemoteEvent } from '../agent/events.js';
import { isTooLarge } from '../agent/refusals.js';
import { AN_IMAGE } from '../agent/prompt.js';
import type { StoredInterrupt } from '../agent/remote-message.js';
import { hasLostSecrets } from '../agent/secret-answers.js';
import type { Thread } from '../agent/thread.js';
import { receiptForModel, toolOutput } from '../agent/window-entry.js';
import type { Report } from './extension.js';
import { isAnsweredAlone, timeLeft } from './interrupts.js';
import { messageIdOf, textAfterRewind } from './rewinds.js';

export const API = 'ag-ui';
const UNSENDABLE_LIMIT = 300;

interface Slot {
  call: AgUiCall;
  record?: CallRecord;
  /** The server's own tool message. */
  answer?: AgUiMessage;
}

interface Item {
  message: AgUiMessage;
  slots: Slot[];
}

/** The last run that finished: how, its place in the log, and that of its request. */
export function lastRun({ counted: events }: Thread): { end?: RemoteEvent['end']; index: number; request: number } {
  const index = events.findLastIndex((event) => event.type === 'remote' && event.end);
  const request = events.findLastIndex(({ type }, at) => at < index && type === 'request');
  return { end: (events[index] as RemoteEvent | undefined)?.end, index, request };
}

/**
 * Returns a function that takes the log's events in order, and gives the interrupts that are open after each. An answer
 * is sent again until the server shows that it has got past the question.
 */
function interruptTracker(): (event: CountedEvent) => StoredInterrupt[] {
  let open: StoredInterrupt[] = [];
  let serverFailed = false;
  return (event) => {
    if (event.type === 'remote') open = event.end?.interrupts ?? [];
    // After a rewind, no server has the question open any more: the thread is a new one, or ours has had a message.
    // A copy is a new thread too.
    if (event.type === 'rewind' || event.type === 'copy') open = [];
    if (event.type === 'run-end') serverFailed = /^(server|cut_short)$/.test(event.error?.kind ?? '');
    // A server that has lost its question fails on every answer, and no new message would ever reach it.
    if (event.type === 'message' && serverFailed) open = open.filter((interrupt) => !isAnsweredAlone(interrupt));
    return open;
  };
}

export const openInterrupts = ({ counted }: Thread): StoredInterrupt[] => counted.map(interruptTracker()).at(-1) ?? [];

/** Whether the user has sent a message since the last run that finished. */
export const hasMovedOn = (thread: Thread): boolean =>
  thread.events.slice(lastRun(thread).index + 1).some(({ type }) => type === 'message');

/** The user's decision on an open interrupt, as the server is to hear it now. */
export function decisionOn(thread: Thread, interrupt: StoredInterrupt): Decision {
  const since = thread.events.slice(lastRun(thread).index + 1).filter((event) => event.type === 'approval');
  const answered = since.find(({ call }) => call === interrupt.call);
  const decision = !answered || hasLostSecrets(answered) ? 'cancelled' : answered.decision;
  // An approval that may never have arrived must not take effect after the user has gone on to something else.
  return timeLeft(interrupt) <= 0 || (decision === 'approved' && hasMovedOn(thread)) ? 'cancelled' : decision;
}

/**
 * The conversation as the server has told it, with a tool message after every call that has ended. A message that has
 * to wait for an interrupt's answer comes after the run that carries that answer.
 */
export function messagesOf(thread: Thread): AgUiMessage[] {
  const items: Item[] = [];
  const records = new Map<string, CallRecord>();
  const slots = new Map<string, Slot>();
  const sealed = new Map<string, string>();
  /** The messages of the current request, which later pieces add to. */
  const open = new Map<string, Item>();
  const trackInterrupts = interruptTracker();
  const waiting: AgUiMessage[] = [];
  let interrupts: StoredInterrupt[] = [];
  let api: string | undefined;
  /** What the last run failed with. */
  let fault: Fault | undefined;

  function add({ toolCalls, ...message }: AgUiMessage): void {
    const answered = message.role === 'tool' && slots.get(message.toolCallId!);
    if (answered) answered.answer = message;
    if (message.role === 'tool' || message.role === 'activity') return;
    const key = `${message.role} ${message.id}`;
    let item = open.get(key);
    if (!item) open.set(key, items[items.push((item = { message, slots: [] })) - 1]!);
    else {
      if (message.content) item.message.content = `${item.message.content ?? ''}${message.content}`;
      item.message.metadata = mergeMetadata(item.message.metadata, message.metadata);
    }
    for (const call of toolCalls ?? []) {
      const slot = { call, record: records.get(call.id) };
      slots.set(call.id, slot);
      item.slots.push(slot);
    }
  }

  function addWaiting(): void {
    if (!interrupts.some(isAnsweredAlone)) waiting.splice(0).forEach(add);
  }

  thread.counted.forEach((event, index) => {
    if (event.type === 'dropped') return;
    const id = messageIdOf(index, event);
    interrupts = trackInterrupts(event);
    if (event.type === 'run-end') fault = event.error;
    if (event.type === 'message') {
      // A message that was too large, or whose image was refused, would get every later request refused too.
      const last = items.at(-1)?.message;
      if (last?.role === 'user' && (isTooLarge(fault) || fault?.kind === 'bad_request')) {
        const text = textOf(last.content);
        last.content = (isTooLarge(fault) ? fitText(text, UNSENDABLE_LIMIT) : text) || AN_IMAGE;
      }
      waiting.push({
        id,
        role: event.role,
        content: contentOf(textAfterRewind(thread, index, withAttachments(event)), event.images),
      });
      addWaiting();
    }
    if (event.type === 'request') {
      api = event.api;
      addWaiting();
      open.clear();
    }
    if (event.type === 'reply') {
      for (const call of event.calls) records.set(call.toolCallId, thread.calls.get(call.id)!);
      if (api !== API && event.text && !event.summary) add({ id, role: 'assistant', content: event.text });
    }
    if (event.type !== 'remote') return;
    if (event.after !== undefined) {
      items.length = items.findLastIndex(({ message }) => message.id === event.after) + 1;
      open.clear();
    }
    event.messages?.forEach(add);
    for (const entry of Object.entries(event.encrypted ?? {})) sealed.set(...entry);
  });
  addWaiting();

  const seal = <Part extends { id: string }>(part: Part): Part =>
    sealed.has(part.id) ? { ...part, encryptedValue: sealed.get(part.id) } : part;
  const resumed = new Set(interrupts.map(({ call }) => call));
  return items.flatMap(({ message, slots }) => [
    seal(slots.length ? { ...message, toolCalls: slots.map(({ call }) => seal(call)) } : message),
    ...slots.flatMap(({ record, answer }) => {
      // A server's own call is answered by `resume`.
      if (answer) return seal(answer);
      if (!record?.end || (record.request.server && resumed.has(record.request.id))) return [];
      return toolMessage(record, message.id);
    }),
  ]);
}

function toolMessage({ request, start, end }: CallRecord, parent: string): AgUiMessage {
  const { status, message } = end!.receipt;
  return {
    id: `${request.id}-${parent}`,
    role: 'tool',
    toolCallId: request.toolCallId,
    content: asData(
      toolOutput(end!, MODEL_LIMIT, () => (status === 'refused' || end!.stubbed ? undefined : start?.before)),
    ),
    ...(status !== 'done' && status !== 'pending' && { error: message }),
  };
}

export const callsIn = (thread: Thread, events: CountedEvent[]): CallRecord[] => [
  ...new Set(events.flatMap((event) => ('call' in event && thread.calls.get(event.call)) || [])),
];

/** They are sent until a run finishes, so they hold no more than the model sees: too large, they would block the thread. */
export function reportsOf(thread: Thread): Report[] {
  const plain = (outcome?: Outcome): Outcome | undefined =>
    outcome && { receipt: receiptForModel(outcome.receipt), reason: outcome.reason };
  return callsIn(thread, thread.events.slice(lastRun(thread).request + 1)).flatMap((record) => {
    const { request, end, lateEnd, undo, batch } = record;
    if (!end || !request.toolCallId || request.server) return [];
    const { duration, shownTargets } = end;
    // After a batch, the model reads the page's state from a digest.
    const data = Object.entries(batch ? {} : end.data).map(([key, value]) => [key, fit(value, MODEL_LIMIT)]);
    return {
      toolCallId: request.toolCallId,
      decision: (record.answered ?? thread.calls.get(batch?.[0] ?? '')?.answered)?.decision,
      end: { ...plain(end)!, data: Object.fromEntries(data), duration, sightings: shownTargets },
      lateEnd: plain(lateEnd),
      undo: plain(undo),
    };
  });
}
