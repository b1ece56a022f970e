// Puts a server's questions to the user, each on the card of the call that it is about.
import { endEvent, type CallRecord } from '../agent/call-records.js';
import { SERVER_QUESTION } from '../agent/remote-message.js';
import type { RunOptions } from '../agent/run.js';
import type { Decision, ReceiptEvent } from '../calls/call-events.js';
import { toolSubject } from '../calls/receipt-events.js';
import { refused, type RefusalCode } from '../calls/receipt.js';
import { resolveCall } from '../calls/resolve-call.js';
import type { ExpectedRevisions } from '../targets/shown.js';
import { isObject, parseJson, type Json } from '../util/json.js';
import { extensionOf } from './extension.js';
import { formOf, timeLeft, type ServerQuestion } from './interrupts.js';
import { isSameArguments, recordFor } from './known-calls.js';

export interface CallQuestion extends ServerQuestion {
  record: CallRecord;
  /** The call's arguments. */
  input?: Json;
}

/** Gives each question a call of its own. One is made up for a question that is about none. */
export function withCalls(
  questions: ServerQuestion[],
  argumentsOf: (request: CallRecord['request']) => string,
  { thread, newId }: RunOptions,
): CallQuestion[] {
  const free = new Set(thread.calls.values());
  return questions.map((question) => {
    const { interrupt, call } = question;
    const isMeant = ({ request, end }: CallRecord): boolean =>
      !end && request.name === call?.name && isSameArguments(argumentsOf(request), call.arguments);
    let record = recordFor(thread, interrupt.toolCallId) ?? [...free].find(isMeant);
    if (!record || !free.delete(record) || (record.end && !record.request.server)) {
      const request = { id: newId(), name: SERVER_QUESTION, arguments: '{}', ...call };
      thread.append({ type: 'direct-call', source: 'server', request });
      record = thread.calls.get(request.id)!;
    }
    return { ...question, record, input: parseJson(argumentsOf(record.request)) };
  });
}

/** Ends each call that is not approved. Resolves to whether the user answered any question in time. */
export async function askAll(
  questions: CallQuestion[],
  revisions: ExpectedRevisions,
  { thread, calls }: RunOptions,
): Promise<boolean> {
  /** What the card shows: the call's own input, and whatever else the server said about it. */
  function describe({ record, details, input: written }: CallQuestion): Pick<ReceiptEvent, 'subject' | 'input'> {
    const { request, subject: known = toolSubject(request.name), source } = record;
    const isOnServer = request.server || source === 'server';
    const { subject, input } = isOnServer
      ? { subject: known, input: written }
      : resolveCall(request, calls, revisions, []);
    return { subject, input: details && isObject(input ?? {}) ? { ...details, ...Object(input) } : input };
  }
  function refuse(question: CallQuestion, code: RefusalCode): void {
    thread.append(endEvent(question.record, refused(code), () => describe(question)));
  }
  function ask(question: CallQuestion): Promise<Decision> | Decision {
    const { interrupt, record, text } = question;
    const left = timeLeft(interrupt);
    if (left <= 0) return 'cancelled';
    return calls.approve({
      ...{ why: 'confirm', ...describe(question), ...extensionOf(interrupt.metadata)?.approval },
      ...{ type: 'approval-request', call: record.request.id, question: text, schema: interrupt.responseSchema },
      ...{ form: formOf(interrupt) },
      expiresAt: left === Infinity ? undefined : Date.now() + left,
    });
  }

  const decisions = new Map<CallQuestion, Decision>();
  for (const question of questions) {
    decisions.set(question, await ask(question));
    if (decisions.get(question) === 'declined') refuse(question, 'declined');
  }
  // The answers go out together. An approval counts for nothing if the run was stopped, or its time ran out, meanwhile.
  for (const [question, decision] of decisions) {
    if (decision === 'declined') continue;
    if (calls.signal.aborted) refuse(question, 'cancelled');
    else if (decision === 'cancelled' || timeLeft(question.interrupt) <= 0) refuse(question, 'expired');
  }
  return [...decisions.values()].some((decision) => decision !== 'cancelled');
}
