import type { CallRequest, LateEndEvent, ReceiptEvent, Subject } from '../calls/call-events.js';
import { lateResultEvent, receiptEvent, toolSubject } from '../calls/receipt-events.js';
import type { Outcome } from '../calls/receipt.js';
import type { DirectCallEvent, EventOf, ModelCall, ThreadEvent } from './events.js';

/** The events of one call, gathered from the log. */
export interface CallRecord {
  request: CallRequest & Partial<ModelCall>;
  source: 'model' | DirectCallEvent['source'];
  subject?: Subject;
  /** The ids of its batch's calls, its own among them. */
  batch?: string[];
  asked?: EventOf<'approval-request'>;
  answered?: EventOf<'approval'>;
  bulk?: EventOf<'bulk'>;
  rows?: EventOf<'rows'>[];
  start?: EventOf<'call-start'>;
  end?: EventOf<'receipt'>;
  lateEnd?: EventOf<'late-end'>;
  undoAsked?: EventOf<'approval-request'>;
  undoStart?: EventOf<'undo-start'>;
  undo?: EventOf<'undo'>;
}

/** The latest word on a call. */
export const outcomeOf = (record: CallRecord): Outcome | undefined => record.lateEnd ?? record.end;

/** The question that waits for the user's answer, if there is one. */
export const openApproval = ({ asked, answered, undoAsked }: CallRecord): EventOf<'approval-request'> | undefined =>
  undoAsked ?? (answered ? undefined : asked);

/**
 * The event that ends a call that is not run here: its receipt or, if it has one, a late result. `resolve` says what
 * the call is about, where the log does not say.
 */
export function endEvent(
  { request, start, asked, end }: CallRecord,
  outcome: Outcome,
  resolve = (): Pick<ReceiptEvent, 'subject' | 'input'> => ({ subject: toolSubject(request.name) }),
): ReceiptEvent | LateEndEvent {
  if (end) return lateResultEvent(request.id, outcome);
  const { subject, input } = start ?? asked ?? resolve();
  return receiptEvent({ id: request.id, subject, input }, outcome);
}

interface Log {
  events: ThreadEvent[];
  calls: Map<string, CallRecord>;
}

/** The events that came while the model wrote its last reply, and since. That reply knows nothing of them. */
function unseenEvents(events: ThreadEvent[]): ThreadEvent[] {
  const reply = events.findLastIndex(({ type }) => type === 'reply');
  const request = events.findLastIndex(({ type }, at) => at < reply && /^(digest|receipt|run-start)$/.test(type));
  return events.slice(
    Math.max(
      request,
      events.findLastIndex(({ type }) => type === 'direct-call'),
    ) + 1,
  );
}

/**
 * Whether an earlier write of this action on this target has an unknown outcome. A remount or a reload renews the id, so
 * across one a target is known by its port's name and key, until the user has seen the action through once more.
 */
export function isUnsettled({ events, calls }: Log, { op, name, target }: Subject): boolean {
  const unseen = new Set(unseenEvents(events));
  let unsettled = false;
  for (const record of calls.values()) {
    const { subject, end, lateEnd } = record;
    // A write that succeeds just after its timeout is the one that a model is most likely to be repeating.
    const isNews = end?.receipt.status === 'unknown' && lateEnd?.receipt.status === 'done' && unseen.has(lateEnd);
    const receipt = (isNews ? end : outcomeOf(record))?.receipt;
    if (!receipt || !subject?.write || subject.op !== op || subject.name !== name) continue;
    // A call whose start was never stored names no target, and may have been for any.
    if (subject.target && (subject.target.name !== target?.name || subject.target.key !== target?.key)) continue;
    if (receipt.status === 'unknown' && subject.target?.id === target?.id) return true;
    if (receipt.status === 'unknown') unsettled = true;
    else if (receipt.status === 'done') unsettled = false;
  }
  return unsettled;
}

/** Whether `count` more writes would take the last message's run past `limit`, and the user has not yet agreed to that. */
export function passesWriteLimit({ events, calls }: Log, limit: number, count: number): boolean {
  for (const event of events.slice(events.findLastIndex(({ type }) => type === 'message') + 1)) {
    const { asked, request, end } = ('call' in event && calls.get(event.call)) || {};
    if (event.type === 'approval' && event.decision === 'approved' && asked?.over !== undefined) return false;
    if (event.type !== 'call-start' || !event.subject.write) continue;
    // A server's call has a start even if it never ran, and only our server says which of its tools write.
    const mayHaveRun = end && end.receipt.status !== 'refused' && end.receipt.status !== 'answered';
    if (!request?.server || (mayHaveRun && !event.subject.target)) count += event.count ?? 1;
  }
  return count > limit;
}
