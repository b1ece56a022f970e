import type { Json, JsonObject } from '../util/json.js';
import type { Effect } from '../port/types.js';
import type { Change } from '../util/diff.js';
import type { Outcome, Receipt, ReceiptStatus } from './receipt.js';
import type { ShownTargets } from '../targets/shown.js';

/** A call before anything is known about it. */
export interface CallRequest {
  /** Minted by the panel. */
  id: string;
  /** The tool's name. */
  name: string;
  /** JSON text, as written. */
  arguments: string;
  /** The reply was cut off in this call. */
  cut?: boolean;
}

/** What is being done to what. */
export interface Subject {
  op: 'list' | 'inspect' | 'invoke' | 'tool';
  /** The action's or the tool's name. */
  name: string;
  title?: string;
  doneLabel?: string;
  target?: { id: string; name: string; title: string; key?: string };
  /** It may change data. */
  write: boolean;
  /** Only where `write` does not say it: `view` or `destroy`. */
  effect?: Effect;
  /** Field names for people. */
  labels?: Record<string, string>;
  /** By field, what people call each of its values. */
  choices?: Record<string, Record<string, string>>;
  /** The port's own secret fields. */
  secrets?: string[];
}

/** A small mistake of the model's that was corrected. */
export type Correction = 'input-as-string' | 'null-input' | 'missing-op' | 'name-for-id' | 'field-as-string';

export type Decision = 'approved' | 'declined' | 'cancelled';

/** What a question shows of a call. It holds no secret. */
export interface CallPreview {
  /** Which record. */
  subject?: string;
  values?: Json;
  /** The input names a record that the target does not show. */
  unlisted?: boolean;
}

/** What an undo may take back besides the calls that it was asked for. */
export interface UndoRisks {
  /** The target has been changed by someone else, during the call or since. */
  changed: boolean;
  /** Those changes, as far as its state shows them. */
  changes: Change[];
  /** Later calls to the same target, which are undone first. */
  later: (Subject & { record?: string })[];
  /** An earlier attempt to undo may have gone through. */
  repeat: boolean;
}

export interface ApprovalRequestEvent {
  type: 'approval-request';
  call: string;
  subject: Subject;
  /** As validated. */
  input?: Json;
  /** `confirm`: the host asks for it. `repeat`: an earlier call's outcome is unknown. `undo`: see `undo`. */
  why: 'confirm' | 'repeat' | 'undo';
  /** The host's question, where it gave one. */
  question?: string;
  /** The JSON Schema of the answer that an AG-UI server expects, where it gave one. */
  schema?: JsonObject;
  /** When the question is withdrawn, in milliseconds since the epoch. */
  expiresAt?: number;
  /** Every operation that the answer covers, where the call is one of a batch. */
  batch?: { subject: Subject; input: Json; question?: string; preview?: CallPreview }[];
  preview?: CallPreview;
  /** How many rows the answer covers, where it is a bulk call. */
  count?: number;
  /** The limit of `confirm-over`, if this call would take the run past it. */
  over?: number;
  undo?: UndoRisks;
}

export interface ApprovalEvent {
  type: 'approval';
  call: string;
  decision: Decision;
  /** What decided it: the user's click, the user's next message, Stop, a reload, or the end of its time. */
  by: 'user' | 'message' | 'stop' | 'reload' | 'expiry';
}

export interface CallStartEvent {
  type: 'call-start';
  call: string;
  subject: Subject;
  /** As validated. */
  input: Json;
  /** The target's state just before `run`. */
  before?: Json;
  /** How many rows are to run, where it is a bulk call. */
  count?: number;
  /** In a server's log: the call was handed to the page. */
  page?: boolean;
}

export interface ReceiptEvent extends Outcome {
  type: 'receipt';
  call: string;
  subject: Subject;
  /** As validated, or as written where it got no further. */
  input?: Json;
  /** What the model gets beside the receipt, such as `state`; for `list` and `inspect`, the answer. */
  data: JsonObject;
  /** Milliseconds from the first stage to the receipt. */
  duration: number;
  corrections?: Correction[];
  shownTargets?: ShownTargets;
}

/** The real end of a call whose receipt was `pending` or `unknown`. */
export interface LateEndEvent extends Outcome {
  type: 'late-end';
  call: string;
  /** The target's state at that end. */
  state?: Json;
}

export interface UndoStartEvent {
  type: 'undo-start';
  call: string;
}

export interface UndoEvent extends Outcome {
  type: 'undo';
  call: string;
  state?: Json;
}

/** These calls are to be applied all or not at all, and are one step to undo. */
export interface BatchEvent {
  type: 'batch';
  calls: string[];
}

/** How the batch ended; in a server's log, also a plan that never became one. */
export interface BatchEndEvent {
  type: 'batch-end';
  status: 'done' | 'pending' | 'failed';
}

/** A bulk call has begun to check its rows. */
export interface BulkCheckEvent {
  type: 'bulk-check';
  call: string;
  subject: Subject;
}

export interface BulkRow {
  /** Its number in the attached file, or its place in the list, from 1. */
  row: number;
  /** Which record. */
  name?: string;
  /** As validated, and without its secrets. */
  input: Json;
  /** The host's question about it. */
  question?: string;
}

/** The rows of a bulk call, once all have been checked. */
export interface BulkEvent {
  type: 'bulk';
  call: string;
  subject: Subject;
  rows: BulkRow[];
  /** The id of the attached table that they come from, and the column of each field. */
  table?: string;
  columns?: Record<string, string>;
  /** The table's first row, if it is taken for the header and may be a record. */
  header?: string;
  /** How many of the table's rows are left out, because an earlier call has run them or may have. */
  leftOut?: number;
}

export interface RowReceipt extends Pick<Receipt, 'code' | 'fields' | 'result'>, Pick<Outcome, 'reason'> {
  row: number;
  status: ReceiptStatus | 'undone';
}

/** News of a bulk call's rows. A row's later receipt replaces its earlier one. */
export interface RowsEvent {
  type: 'rows';
  call: string;
  receipts: RowReceipt[];
  /** Once this event is stored, the rows up to this number may start. */
  reserved?: number;
  /** The receipt of every row that has none. They never started. */
  rest?: Omit<RowReceipt, 'row'>;
}

export type CallEvent =
  | BulkCheckEvent
  | BulkEvent
  | RowsEvent
  | ApprovalRequestEvent
  | ApprovalEvent
  | CallStartEvent
  | ReceiptEvent
  | LateEndEvent
  | UndoStartEvent
  | UndoEvent;
