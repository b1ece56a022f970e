// What our client and our server tell each other beyond AG-UI, under `agentPanel` in `forwardedProps` and `metadata`.
import type { Fault, FaultKind, Reply } from '../../models/model.js';
import type { Decision, ReceiptEvent, Subject } from '../../targets/call-events.js';
import type { ActionView, Brief, Reading } from '../../targets/describe.js';
import { isObject, type Json } from '../../targets/json.js';
import type { Outcome } from '../../targets/receipt.js';
import type { Revision } from '../../targets/target.js';

export const EXTENSION_VERSION = 1;

export interface TargetSnapshot extends Brief, Reading {
  key?: string;
  actions: Record<string, ActionView & { title?: string; readOnly?: boolean }>;
}

/** How one call went in the page. What the call was, the server knows. */
export interface Report {
  toolCallId: string;
  decision?: Decision;
  end: Outcome & Pick<ReceiptEvent, 'data' | 'duration' | 'sightings'>;
  lateEnd?: Outcome;
  undo?: Outcome;
}

/** What the calls of one reply are judged by. The page moves it on with each write, and sends it back. */
export interface WireBasis {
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
  basis?: WireBasis;
  instructions?: string;
  maxSteps?: number;
}

export interface EventExtension {
  /** TOOL_CALL_START: what a call that the server handles is about. */
  subject?: Subject;
  /** TOOL_CALL_RESULT: how it ended. */
  outcome?: Outcome;
  /** An interrupt: what the card shows. */
  approval?: { why: 'confirm' | 'repeat'; input?: Json };
  /** RUN_ERROR. */
  fault?: FaultKind;
  /** RUN_FINISHED, with pending calls. */
  basis?: WireBasis;
  /** RUN_FINISHED: the pending calls are a batch, and these are the results that it was planned on, by call id. */
  batch?: Record<string, Json>;
  /** RUN_FINISHED. */
  stepLimit?: boolean;
}

/** The name of the CUSTOM event whose value is a `Notice`. */
export const NOTICE = 'agentPanel';

/** What became of a model request, where AG-UI has no event for it. */
export interface Notice {
  /** It failed before its first word, and the server waits to make it again. */
  retry?: { attempt: number; delay: number; fault: Fault };
  /** The reply that has just been sent, which may have no words, was cut. */
  finish?: Reply['finish'];
}

export const extend = (agentPanel: EventExtension): { metadata: object } => ({ metadata: { agentPanel } });

export const extensionOf = (metadata: unknown): EventExtension | undefined =>
  isObject(metadata) && isObject(metadata.agentPanel) ? metadata.agentPanel : undefined;
