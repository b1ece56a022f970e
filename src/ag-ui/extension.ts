// What our client and our server tell each other beyond AG-UI, under `agentPanel` in `forwardedProps` and `metadata`.
import type { Fault, FaultKind, Reply } from '../models/model.js';
import type { WindowNoticeEvent } from '../agent/events.js';
import type { UserContext } from '../agent/user-context.js';
import type { ApprovalRequestEvent, Decision, ReceiptEvent, Subject } from '../calls/call-events.js';
import type { ActionView, Brief, Reading } from '../targets/describe.js';
import type { Effect } from '../port/types.js';
import { isObject, type Json, type JsonObject } from '../util/json.js';
import type { Outcome } from '../calls/receipt.js';
import type { Revision } from '../targets/target.js';

export const EXTENSION_VERSION = 1;

/** What an action's validator does to an input that it accepts: it fills in its schema's defaults, or it does more. */
export type InputParsing = 'defaults' | 'transforms';

export interface TargetSnapshot extends Brief, Reading {
  key?: string;
  /** The names of the port's own secret fields. Their values are hidden in `state` already. */
  secrets?: string[];
  actions: Record<string, ActionView & { title?: string; readOnly?: boolean; effect?: Effect; parsing?: InputParsing }>;
}

/** How one call went in the page. What the call was, the server knows. */
export interface Report {
  toolCallId: string;
  decision?: Decision;
  /** `sightings` is the wire's name for `shownTargets`. */
  end: Outcome & Pick<ReceiptEvent, 'data' | 'duration'> & { sightings?: ReceiptEvent['shownTargets'] };
  lateEnd?: Outcome;
  undo?: Outcome;
}

/** What the calls of one reply are judged by. The page updates it with each write, and sends it back. Its wire name is `basis`. */
export interface WireRevisions {
  /** The id of the reply's first call. */
  reply: string;
  targets: [id: string, shown: { name: string; revision?: Revision }][];
}

export interface RequestExtension {
  version: typeof EXTENSION_VERSION;
  targets: TargetSnapshot[];
  /** The names of the request's tools that are no writes. */
  readOnly: string[];
  /** The calls with news since the last run that finished. */
  reports: Report[];
  basis?: WireRevisions;
  /**
   * The user's messages that Edit or Regenerate has dropped since the last run that finished. `thread` replaces the
   * input's `threadId`, which is a new one until the client knows that the server is ours.
   */
  rewind?: { thread: string; dropped: string[] };
  /** The thread goes on as a copy. The server starts it from the history's words, and tells its model of `updates`. */
  copy?: { updates: JsonObject[] };
  instructions?: string;
  hints?: readonly string[];
  /** The user is to be asked before a server tool writes. */
  confirmWrites?: boolean;
  /** The limit of `confirm-over`, until the user has agreed to pass it. */
  confirmOver?: number;
  /** The rows that this message's bulk calls wrote, apart from the one write that the server counts for each call. */
  extraRows?: number;
  maxSteps?: number;
  actionTools?: boolean;
  /** When and where the user wrote the last message. */
  user?: UserContext;
}

export interface EventExtension {
  /** TOOL_CALL_START: what a call that the server handles is about. */
  subject?: Subject;
  /** TOOL_CALL_RESULT: how it ended. */
  outcome?: Outcome;
  /** The end of a text or reasoning message: the id of a reply whose text and reasoning so far do not count. */
  withdrawn?: string;
  /** An interrupt: what the card shows. */
  approval?: { why: 'confirm' | 'repeat' } & Pick<ApprovalRequestEvent, 'input' | 'preview' | 'over'>;
  /** RUN_ERROR. */
  fault?: FaultKind;
  /** RUN_FINISHED, with pending calls. */
  basis?: WireRevisions;
  /** RUN_FINISHED: the pending calls are a batch, and these are the results that it was planned on, by call id. */
  batch?: Record<string, Json>;
  /** RUN_FINISHED. */
  stepLimit?: boolean;
}

/** The name of the CUSTOM event whose value is a `RequestNotice`. */
export const NOTICE = 'agentPanel';

/** What became of a model request, where AG-UI has no event for it. */
export interface RequestNotice {
  /** It failed, and the server waits to make it again. */
  retry?: { attempt: number; delay: number; fault: Fault };
  /** The reply that has just been sent, which may have no words, was cut. */
  finish?: Reply['finish'];
  /** The model did not get all of the conversation. */
  window?: Omit<WindowNoticeEvent, 'type'>;
}

export const extend = (agentPanel: EventExtension): { metadata: object } => ({ metadata: { agentPanel } });

export const extensionOf = (metadata: unknown): EventExtension | undefined =>
  isObject(metadata) && isObject(metadata.agentPanel) ? metadata.agentPanel : undefined;
