// A call as every chat draws it.
import { openApproval, outcomeOf, type CallRecord } from '../agent/call-records.js';
import type { ApprovalRequestEvent, Subject } from '../calls/call-events.js';
import type { Outcome, ReceiptStatus } from '../calls/receipt.js';
import { diff, type Change } from '../util/diff.js';
import type { Json } from '../util/json.js';

export type CallStatus = ReceiptStatus | 'approval' | 'running' | 'undoing' | 'undone';

/** A question for the user. Pass its `id` to `answer`. */
export type Question = Omit<ApprovalRequestEvent, 'type' | 'call'> & { type: 'approval'; id: string };

export interface CallPart extends Partial<Outcome> {
  type: 'call';
  /** The call's id, for `undo`. */
  id: string;
  status: CallStatus;
  subject: Subject;
  input?: Json;
  result?: Json;
  /** What a write changed in its target's state. */
  changes: readonly Change[];
  /** What the host says while the call is in progress. */
  progress?: string;
  question?: Question;
  /** How the last attempt to undo it ended. */
  undo?: Outcome;
  /** How many calls `undo(id)` would take back. A batch offers that on its last call only. */
  undoable: number;
}

export function callStatusOf(record: CallRecord): CallStatus {
  if (openApproval(record)) return 'approval';
  if (record.undoStart && !record.undo) return 'undoing';
  if (record.undo?.receipt.status === 'done') return 'undone';
  return outcomeOf(record)?.receipt.status ?? 'running';
}

export function questionOf({ call, ...request }: ApprovalRequestEvent): Question {
  return { ...request, type: 'approval', id: call };
}

function changesOf({ subject, start, end, lateEnd }: CallRecord): Change[] {
  const after = lateEnd ? lateEnd.state : end?.data.state;
  return subject?.write && start?.before !== undefined && after !== undefined ? diff(start.before, after) : [];
}

/** `record` must have a subject. */
export function callPartOf(record: CallRecord, canUndo: (call: string) => boolean, progress?: string): CallPart {
  const { request, subject, start, asked, end, undo, batch = [request.id] } = record;
  const { receipt, reason } = outcomeOf(record) ?? {};
  const status = callStatusOf(record);
  const approval = openApproval(record);
  const undoable = batch.filter(canUndo);
  return {
    type: 'call',
    id: request.id,
    status,
    subject: subject!,
    input: end?.input ?? start?.input ?? asked?.input,
    receipt,
    reason,
    result: receipt?.result ?? end?.receipt.result,
    changes: status === 'undone' ? [] : changesOf(record),
    progress,
    question: approval && questionOf(approval),
    undo: undo && { receipt: undo.receipt, reason: undo.reason },
    undoable: undoable.at(-1) === request.id && status !== 'undoing' && !approval ? undoable.length : 0,
  };
}
