// The thread's log. Events are plain JSON, and their shapes are the stored format: add fields, never change them.
import type { ProviderState, Fault, Reply, Usage } from '../models/model.js';
import type {
  ApprovalEvent,
  ApprovalRequestEvent,
  BatchEndEvent,
  BatchEvent,
  CallEvent,
  CallRequest,
} from '../calls/call-events.js';
import type { Attachment } from '../files/attachment.js';
import type { Digest } from '../targets/digest.js';
import type { Json, JsonObject } from '../util/json.js';
import type { ActionTool, ShownTargets } from '../targets/shown.js';
import type { BodyDelta } from './body-delta.js';
import type { AgUiMessage, StoredInterrupt } from './remote-message.js';
import type { UserContext } from './user-context.js';

/** A user's message, or a message that the thread was seeded with. */
export interface MessageEvent {
  type: 'message';
  role: 'user' | 'assistant';
  text: string;
  /** Data URLs. */
  images?: string[];
  attachments?: Attachment[];
  /** In a server's log, the id that the client gave it. */
  id?: string;
}

export interface RunStartEvent {
  type: 'run-start';
  /** It repeats the failed request of the run before, with no new message. */
  retry?: boolean;
}

export type RunStatus = 'done' | 'stopped' | 'step-limit' | 'failed';

export interface RunEndEvent {
  type: 'run-end';
  status: RunStatus;
  error?: Fault;
  /** The page was closed or reloaded during the run. */
  interrupted?: boolean;
}

/** What the model is told beside the user's words or a tool's result. */
export type PageData = Digest & {
  /** With a user's message. */
  user?: UserContext;
  /** Late ends and undos of earlier calls. */
  updates?: JsonObject[];
  /** What stands in for trimmed messages. */
  summary?: string;
  trimmed?: JsonObject;
};

/** Goes with the last message of the next request. */
export interface DigestEvent {
  type: 'digest';
  page: PageData;
  shownTargets: ShownTargets;
  /** The actions that are offered as functions from this request on. Absent if they are the same as before. */
  actionTools?: readonly ActionTool[];
  /** What the request leaves out after a refusal. It stays out only if the provider accepts this request. */
  leftOut?: LeftOut;
}

export type LeftOut = 'images' | 'recent' | 'states' | 'history';

/** The model did not get all of the conversation: a provider refused a part, or a server cut the prompt. */
export interface WindowNoticeEvent {
  type: 'window-notice';
  /** `trimmed` stands in a page's log for a trim that its server made. */
  kind: 'left_out' | 'context_cut' | 'trimmed';
  /** With `context_cut`: the size of the server's context. */
  tokens?: number;
}

export interface TrimEvent {
  type: 'trim';
  why: 'tokens' | 'messages' | 'provider';
  /** Messages from the event at this index on are kept, and so are the first and the current user message. */
  from: number;
  /** How many messages left the window. */
  dropped: number;
  /** Characters left to each state and result that is kept, where they had to shrink too. */
  resultLimit?: number;
  /** Characters left to the first user message, once it is no longer the current one. */
  firstLimit: number;
  /** Absent when the request for it failed. */
  summary?: string;
}

/** Estimated tokens of one request, before any correction from reported usage. */
export interface Budget {
  instructions: number;
  tools: number;
  digest: number;
  history: number;
  /** The part of `history` that is images and reasoning. */
  uncertain?: number;
  limit: number;
}

/** One attempt at a model request. */
export interface RequestEvent {
  type: 'request';
  /** Counts from 1 in each run. */
  step: number;
  /** It asks for a summary, and is no part of the conversation. */
  summary?: boolean;
  api: string;
  url: string;
  /** How many messages went out, the system message included. */
  messages: number;
  budget: Budget;
  /** The exact body, as a change to the body of the request before. Absent once stubbed. */
  body?: BodyDelta;
}

export interface RetryEvent {
  type: 'retry';
  step: number;
  attempt: number;
  /** Milliseconds until the next attempt. */
  delay: number;
  fault: Fault;
}

export interface ModelCall extends CallRequest {
  /** The provider's id for it. */
  toolCallId: string;
  /** The action's own function that the model called. The call is logged as the `frontend_store` call that it means. */
  actionTool?: string;
  /** The AG-UI message that it came in. */
  messageId?: string;
  /** An AG-UI server runs it, not the page. */
  server?: boolean;
}

/** How a request ended, with whatever had arrived if it was stopped or failed. */
export interface ReplyEvent {
  type: 'reply';
  step: number;
  summary?: boolean;
  kind: 'text' | 'calls' | 'empty' | 'stopped' | 'failed';
  text: string;
  reasoning: string;
  calls: ModelCall[];
  /** The page closed while it was streaming. */
  interrupted?: boolean;
  finish?: Reply['finish'];
  finishReason?: string;
  fault?: Fault;
  usage?: Usage;
  /** Milliseconds from the last attempt's start to its first token, and to its end. */
  firstToken?: number;
  duration: number;
  providerState?: ProviderState;
  raw?: unknown;
}

/** A call that no model of this thread wrote. */
export interface DirectCallEvent {
  type: 'direct-call';
  /** `server`: it stands for a server's question that is about no call. */
  source: 'inspector' | 'webmcp' | 'test' | 'server';
  request: CallRequest;
}

/** The state that is shared with an AG-UI server has changed. */
export interface SharedStateEvent {
  type: 'shared-state';
  by: 'host' | 'server';
  value: Json;
}

/** A node of the server's graph has started. */
export interface NodeEvent {
  type: 'node';
  name: string;
}

/** What an AG-UI server has sent and expects back in later requests. */
export interface RemoteEvent {
  type: 'remote';
  /** Within one request, pieces with the same id are one message. */
  messages?: AgUiMessage[];
  /** They replace the history after the message with this id, or all of it if there is none. */
  after?: string;
  /** Sealed reasoning, by the id of its message or call. */
  encrypted?: Record<string, string>;
  /** Present when the server's run finished, and so has taken in all that its request held. */
  end?: {
    interrupts: StoredInterrupt[];
    /** Format 1 has the shared state here. */
    state?: Json;
    /** It is agent-panel's own server, which keeps the history itself. */
    own?: boolean;
  };
}

/** With `form`, the user is asked for a value and not only for a yes or a no. */
export interface QuestionEvent extends ApprovalRequestEvent {
  /** The JSON Schema of that value. */
  form?: JsonObject;
  /** A typed message is an answer too, whatever it says. */
  freeText?: boolean;
}

export interface AnswerEvent extends ApprovalEvent {
  /** The value that a form asked for. */
  answer?: Json;
}

/** Edit or Regenerate. The events from the user's message at `from` up to this one no longer count. */
export interface RewindEvent {
  type: 'rewind';
  from: number;
  /** The ids of the calls among them that changed something, or may have, and were not undone. */
  remaining: string[];
}

/** The user has rated a reply, or with `null` has withdrawn the rating. */
export interface FeedbackEvent {
  type: 'feedback';
  /** The reply's id in the session's state. */
  message: string;
  rating: 'up' | 'down' | null;
  /** What the reply says. */
  text: string;
}

/** The thread goes on from here under a new id, because another tab or device has gone on with it too. */
export interface CopyEvent {
  type: 'copy';
  /** On the server, whose copy begins with the words alone: what its model is told of the earlier calls. */
  updates?: JsonObject[];
}

export type NewEvent =
  | MessageEvent
  | RunStartEvent
  | RunEndEvent
  | DigestEvent
  | TrimEvent
  | WindowNoticeEvent
  | RequestEvent
  | RetryEvent
  | ReplyEvent
  | DirectCallEvent
  | NodeEvent
  | RemoteEvent
  | SharedStateEvent
  | BatchEvent
  | BatchEndEvent
  | RewindEvent
  | CopyEvent
  | FeedbackEvent
  | QuestionEvent
  | AnswerEvent
  | Exclude<CallEvent, ApprovalRequestEvent | ApprovalEvent>;

export type ThreadEvent = NewEvent & {
  /** Milliseconds since the epoch. */
  at: number;
  /** Its payloads were cut to keep the log within its limit. */
  stubbed?: boolean;
};

export type EventOf<Type extends ThreadEvent['type']> = Extract<ThreadEvent, { type: Type }>;
