// Takes into the log what is new in a request. Sending the same request twice changes nothing.
import type { Report } from '../../ag-ui/extension.js';
import { openApproval, outcomeOf, type CallRecord } from '../../agent/call-records.js';
import { messageFault } from '../../agent/limits.js';
import { rewindEvent } from '../../agent/remaining-calls.js';
import type { Thread } from '../../agent/thread.js';
import { imagesOf, textOf, type AgUiMessage } from '../../ag-ui/wire.js';
import type { Decision } from '../../calls/call-events.js';
import { diff } from '../../util/diff.js';
import { fit, MODEL_LIMIT } from '../../util/fit.js';
import { isObject, parseJson } from '../../util/json.js';
import { lateResultEvent, receiptEvent, undoEvent } from '../../calls/receipt-events.js';
import {
  done,
  failed,
  inFailedBatch,
  refused,
  serverStopped,
  succeeded,
  unanswered,
  type Outcome,
} from '../../calls/receipt.js';
import { requireInlineImage } from '../images.js';
import { Refusal } from '../refusal.js';
import { awaitedOf, discardPlan, isOnPage, isStaged, openCallsOf, turnStart } from './log.js';
import { REPLY_PREFIX } from './publisher.js';
import type { Input } from './run-input.js';

/** Ends a call that is not going to run, or whose end was not seen. */
type Close = (record: CallRecord, outcome: Outcome) => void;

export function receive(thread: Thread, input: Input, close: Close): void {
  const messages = newMessages(thread, input.messages);
  if (turnStart(thread) < 0) startThread(thread, input, messages);
  const movingOn = messages.length > 0;
  takeReports(thread, input, movingOn);

  for (const record of openCallsOf(thread)) {
    if (isOnPage(record)) continue;
    // The lock is ours, so whichever process started this tool is gone.
    if (record.start) close(record, serverStopped());
    else takeAnswer(thread, record, input, movingOn);
    const decision = record.answered?.decision;
    if (record.end) continue;
    if (decision && decision !== 'approved') close(record, refused(decision));
    else if (movingOn) close(record, refused('cancelled'));
  }

  if (movingOn) {
    discardPlan(thread, 'cancelled');
    takeRewind(thread, input);
  }
  for (const { id, content } of messages) {
    const images = imagesOf(content);
    thread.append({ type: 'message', role: 'user', id, text: textOf(content), ...(images.length > 0 && { images }) });
  }
}

/** Takes in the messages that a new thread was seeded or copied with. Refuses to go on with a thread that the server has lost. */
function startThread(thread: Thread, { messages: history, panel }: Input, added: AgUiMessage[]): void {
  const cameFromHere = ({ id, toolCalls }: AgUiMessage): boolean =>
    id.startsWith(REPLY_PREFIX) || Boolean(panel && toolCalls?.length);
  if (!added.length || (!panel?.copy && history.some(cameFromHere))) {
    throw new Refusal(404, 'unknown_thread', 'The server has no such thread. It may have been deleted, or expired.');
  }
  for (const { id, role, content } of history.slice(0, history.indexOf(added[0]!))) {
    const text = role === 'user' ? textOf(content) : role === 'assistant' && content;
    if (text && typeof text === 'string')
      thread.append({ type: 'message', role: role as 'user' | 'assistant', id, text });
  }
  if (panel?.copy) thread.append({ type: 'copy', updates: panel.copy.updates });
}

/** The user's messages at the end of the client's history that the log lacks. The rest of that history is ignored. */
function newMessages(thread: Thread, history: AgUiMessage[]): AgUiMessage[] {
  const known = new Set(thread.events.map((event) => event.type === 'message' && event.id));
  const from = history.findLastIndex(({ id, role }) => role === 'assistant' || known.has(id)) + 1;
  const messages = history.slice(from).filter(({ role }) => role === 'user');
  for (const { content } of messages) {
    const images = imagesOf(content);
    images.forEach(requireInlineImage);
    const fault = messageFault(textOf(content), images);
    if (fault) throw new Refusal(400, fault.kind, fault.message);
  }
  return messages;
}

/** Drops the turns that Edit or Regenerate has dropped in the page. The request's reports have said what was undone. */
function takeRewind(thread: Thread, { panel }: Input): void {
  const dropped = new Set(panel?.rewind?.dropped);
  const from = thread.counted.findIndex((event) => event.type === 'message' && dropped.has(event.id!));
  if (from >= 0) thread.append(rewindEvent(thread, from));
}

/** Only a plain yes approves. A message in place of an answer declines. */
function takeAnswer(thread: Thread, record: CallRecord, { resume }: Input, movingOn: boolean): void {
  const call = record.request.id;
  const answer = resume?.find(({ interruptId }) => interruptId === call);
  if (!openApproval(record) || !(answer || movingOn)) return;
  const approved = isObject(answer?.payload) && answer.payload.approved === true;
  const decision: Decision = answer?.status === 'cancelled' ? 'cancelled' : approved ? 'approved' : 'declined';
  thread.append({ type: 'approval', call, decision, by: answer ? 'user' : 'message' });
}

function takeReports(thread: Thread, input: Input, movingOn: boolean): void {
  const awaited = awaitedOf(thread);
  const answers = awaited.map((record) => {
    return answerTo(record, input) ?? (movingOn ? reportOf(record, unanswered('page')) : undefined);
  });
  if (!awaited.some(isStaged)) for (const answer of answers) void (answer && endCall(thread, answer));
  else if (answers.every((answer) => answer !== undefined)) endBatch(thread, answers);

  for (const { toolCallId: call, lateEnd, undo } of input.panel?.reports ?? []) {
    const record = thread.calls.get(call);
    // The page has no say in how a server tool went.
    if (!record?.end || !isOnPage(record) || isStaged(record)) continue;
    if (lateEnd && !isSame(lateEnd, outcomeOf(record))) thread.append(lateResultEvent(call, lateEnd));
    if (undo && !isSame(undo, record.undo)) thread.append(undoEvent(call, undo));
  }
}

const isSame = ({ receipt }: Outcome, known?: Outcome): boolean =>
  receipt.status === known?.receipt.status && receipt.code === known.receipt.code;

const reportOf = ({ request }: CallRecord, outcome: Outcome): Report => ({
  toolCallId: request.id,
  end: { ...outcome, data: {}, duration: 0 },
});

/** Our client's report, or any other client's tool message. */
function answerTo(record: CallRecord, { panel, messages }: Input): Report | undefined {
  const answers = ({ toolCallId }: { toolCallId?: string }): boolean => toolCallId === record.request.id;
  if (panel) return panel.reports.find(answers);
  const message = messages.find(answers);
  const text = textOf(message?.content);
  return message && reportOf(record, message.error ? failed(message.error) : done(parseJson(text) ?? text));
}

function noteDecision(thread: Thread, { toolCallId: call, decision }: Report): void {
  if (decision) thread.append({ type: 'approval', call, decision, by: 'user' });
}

function endCall(thread: Thread, report: Report): void {
  noteDecision(thread, report);
  const { call, subject, input } = thread.calls.get(report.toolCallId)!.start!;
  const { sightings: shownTargets, ...end } = report.end;
  thread.append(receiptEvent({ id: call, subject, input, duration: end.duration }, { ...end, shownTargets }));
}

const outcomeIn = ({ lateEnd, end }: Report): Outcome => lateEnd ?? end;

/** Whether an operation returned something other than the simulation did. A result that was cut cannot tell. */
function strayed(thread: Thread, report: Report): boolean {
  const planned = thread.calls.get(report.toolCallId)!.end!.receipt.result;
  if (planned === undefined || fit(planned, MODEL_LIMIT) !== planned) return false;
  return diff(planned, outcomeIn(report).receipt.result).length > 0;
}

/** The real receipts reach the model as the late ends of what it was told was staged. */
function endBatch(thread: Thread, reports: Report[]): void {
  const applied = reports.every(
    (report) => succeeded(outcomeIn(report).receipt) && !report.undo && !strayed(thread, report),
  );
  for (const report of reports) {
    let outcome = outcomeIn(report);
    if (!applied && succeeded(outcome.receipt)) {
      outcome = inFailedBatch(outcome, { undo: report.undo, strayed: strayed(thread, report) });
    }
    noteDecision(thread, report);
    thread.append(lateResultEvent(report.toolCallId, outcome));
  }
  const confirmed = reports.every((report) => outcomeIn(report).receipt.status === 'done');
  thread.append({ type: 'batch-end', status: applied ? (confirmed ? 'done' : 'pending') : 'failed' });
}
