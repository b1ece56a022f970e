import type { Attachment } from '../files/attachment.js';
import type { Tool } from '../port/types.js';
import type { ApprovalRequestEvent, BatchEndEvent, BatchEvent, CallEvent, Decision, Subject } from './call-events.js';
import type { Json } from '../util/json.js';
import type { Reading } from '../targets/describe.js';
import type { Target, Targets } from '../targets/target.js';
import type { Execution, Undoing } from './execute.js';
import type { EndWatch } from './open-requests.js';
import type { Overlap } from './overlap.js';
import type { Receipt } from './receipt.js';

/** A write that is about to run, as a policy sees it. */
export interface PlannedWrite {
  /** The action's or the tool's name. */
  name: string;
  /** Absent for a plain tool. */
  target?: Subject['target'];
  input: Json;
}

/** Whether to ask before a write; a string is the question. It adds to each action's `confirm`, and never waives it. */
export type ConfirmPolicy = boolean | ((write: PlannedWrite) => boolean | string);

/** What a call leaves behind so that it can be undone. */
export interface UndoOffer {
  subject: Subject;
  target?: Target;
  input: Json;
  timeout?: number;
  undoing: Undoing;
  /** A bulk call is undone by this, in place of `revert`. */
  undoRows?(target: Target | undefined, context: CallContext): Promise<Execution>;
  /** The target just before and just after the call. */
  before?: Reading;
  after?: Reading;
  overlap?: Overlap;
}

export interface Undos {
  offer(call: string, offer: UndoOffer): void;
  has(call: string): boolean;
  undo(calls: readonly string[], context: CallContext): Promise<Receipt[]>;
}

/** A call that is about to load another page. */
export interface HandOver {
  call: string;
  write: boolean;
  target?: Target;
  go(): unknown;
  /** Aborts on Stop or timeout. */
  signal: AbortSignal;
}

/** What the stages of a call need from whoever drives them. */
export interface CallContext {
  targets: Targets;
  tools: readonly Tool[];
  policy?: ConfirmPolicy;
  /** Once aborted, nothing more starts. */
  signal: AbortSignal;
  /** Once aborted, the action under way is told to stop and is no longer waited for. */
  interrupt: AbortSignal;
  undos?: Undos;
  /** The thread's events, where a bulk call finds the attached tables and the rows that have run. */
  log?: readonly { type: string; attachments?: readonly Attachment[] }[];
  /** The limit of `confirm-over`, if `count` more writes would take the run past it and the user has not agreed to that. */
  writeLimitPassed?(count: number): number | undefined;
  /** Whether an earlier write of this action on this target has an unknown outcome. */
  isUnsettled(subject: Subject): boolean;
  /** Asks the user. Resolves to `cancelled` when `signal` aborts. */
  approve(request: ApprovalRequestEvent): Promise<Decision>;
  record(event: CallEvent | BatchEvent | BatchEndEvent): void;
  /** Resolves once all that was recorded is stored and the panel is present, or `signal` aborts. Never rejects. */
  stored(): Promise<void>;
  /** Resolves once the panel is in the document, or `signal` aborts. Nothing starts where the user cannot see it. */
  panelPresent?(): Promise<void>;
  progress(call: string, text: string): void;
  /** With `debug`: starts to watch the requests that the page begins. */
  watchRequests?(): EndWatch | undefined;
  /** Absent where there is no page to leave. */
  handOver?(request: HandOver): Promise<unknown>;
}
