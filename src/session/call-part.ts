// A call as every chat draws it.
import { openApproval, outcomeOf, type CallRecord } from '../agent/call-records.js';
import type { ApprovalRequestEvent, BulkEvent, RowReceipt, Subject } from '../calls/call-events.js';
import { rowReceipts } from '../calls/bulk/row-receipts.js';
import { succeeded, type Outcome, type ReceiptStatus } from '../calls/receipt.js';
import { attributeChanges, type Attribution } from '../calls/changes.js';
import { rowsOfCall } from '../calls/named-rows.js';
import type { Effect } from '../port/types.js';
import type { Change } from '../util/diff.js';
import { hideSecrets } from '../util/secrets.js';
import { isObject, type Json } from '../util/json.js';

export type CallStatus = ReceiptStatus | 'approval' | 'running' | 'undoing' | 'undone';

/** A question for the user. Pass its `id` to `answer`. */
export type Question = Omit<ApprovalRequestEvent, 'type' | 'call'> & { type: 'approval'; id: string };

/** The rows of a bulk call. `receipts` is in the order of `rows`, with null for a row that has none yet. */
export interface BulkRows extends Pick<BulkEvent, 'rows' | 'table' | 'columns' | 'header' | 'leftOut'> {
  receipts: readonly (RowReceipt | null)[];
}

export interface CallPart extends Partial<Outcome> {
  type: 'call';
  /** The call's id, for `undo`. */
  id: string;
  status: CallStatus;
  subject: Subject;
  effect: Effect;
  /** The name of the record or rows that its input names. */
  subjectName?: string;
  /** Without its secrets. */
  input?: Json;
  result?: Json;
  /** What a write changed in its target's state. Empty where the action gave a `summary`. */
  changes: readonly Change[];
  /** `changes` happened during the call, but its input explains none of them. They may have another cause. */
  inferred?: true;
  /** What else differed afterwards, such as a total or the next page's first row. Empty if anyone else acted meanwhile. */
  otherChanges: readonly Change[];
  /** What the host says while the call is in progress. */
  progress?: string;
  question?: Question;
  bulk?: BulkRows;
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

const withoutSecretFields = (input: Json | undefined, { secrets }: Subject): Json | undefined =>
  input && hideSecrets(input, secrets);

export function questionOf({ call, batch, ...request }: ApprovalRequestEvent): Question {
  return {
    ...request,
    type: 'approval',
    id: call,
    input: withoutSecretFields(request.input, request.subject),
    batch: batch?.map((step) => ({ ...step, input: withoutSecretFields(step.input, step.subject)! })),
  };
}

function changesOf({ subject, start, end, lateEnd }: CallRecord, input?: Json): Attribution {
  const last = lateEnd ?? end;
  const none = { own: [], others: [] };
  if (!subject?.write || !start || start.count || !last || start.stubbed || last.stubbed || last.summary) return none;
  const { status, code, result } = last.receipt;
  if (status === 'refused' || code === 'rejected') return none;
  const after = last.type === 'receipt' ? last.data.state : last.state;
  // Somebody else may have done the very thing that the call could not.
  if (last.overlap && !succeeded(last.receipt)) return none;
  // After a failure, the rest of the difference is mostly the page's own report of it.
  const strict = Boolean(last.overlap) || ((status === 'failed' || status === 'unknown') && code !== 'partial');
  const { own, others, inferred } = attributeChanges({ before: start.before, after, input, result, strict });
  // A row also leaves the list when the user turns the page or filters, so only a deletion surely removed it.
  const isSure = ({ path, before, after }: Change): boolean =>
    !last.overlap ||
    subject.effect === 'destroy' ||
    !(typeof path.at(-1) === 'number' && isObject(before) && after === undefined);
  return { own: own.filter(isSure), others: strict ? [] : others, inferred };
}

/** `record` must have a subject. */
export function callPartOf(record: CallRecord, canUndo: (call: string) => boolean, progress?: string): CallPart {
  const { request, subject, start, asked, end, undo, bulk, batch = [request.id] } = record;
  const { receipt, reason, summary, overlap } = outcomeOf(record) ?? {};
  const status = callStatusOf(record);
  const approval = openApproval(record);
  const undoable = batch.filter(canUndo);
  const input = withoutSecretFields(end?.input ?? start?.input ?? asked?.input, subject!);
  const { own = [], others = [], inferred } = status === 'undone' ? {} : changesOf(record, input);
  const rows = subject!.write ? rowsOfCall(start?.before, input).map(({ name }) => name) : [];
  return {
    type: 'call',
    id: request.id,
    status,
    subject: subject!,
    effect: subject!.effect ?? (subject!.write ? 'write' : 'read'),
    subjectName: asked?.preview?.subject ?? (rows.join(', ') || undefined),
    input,
    receipt,
    reason,
    summary,
    overlap,
    result: withoutSecretFields(receipt?.result ?? end?.receipt.result, subject!),
    changes: own,
    inferred: (inferred && own.length > 0) || undefined,
    otherChanges: others,
    progress,
    question: approval && questionOf(approval),
    bulk: bulk && {
      rows: bulk.rows,
      table: bulk.table,
      columns: bulk.columns,
      header: bulk.header,
      leftOut: bulk.leftOut,
      receipts: rowReceipts(bulk, record.rows),
    },
    undo: undo && { receipt: undo.receipt, reason: undo.reason },
    undoable: undoable.at(-1) === request.id && status !== 'undoing' && !approval ? undoable.length : 0,
  };
}
