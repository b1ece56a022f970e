import type { JsonSchema } from '../port/types.js';

/** Where and how to reach a model. */
export interface ModelSettings {
  /** An absolute base URL, such as `https://example.com/v1`. It may carry a query. */
  endpoint: string;
  model?: string;
  temperature?: number;
  maxOutputTokens?: number;
  /** Merged over the request body. A field set to `undefined` is removed. */
  extraBody?: Record<string, unknown>;
  /** Read at each attempt, and never recorded. */
  headers?: Record<string, string> | (() => Record<string, string> | Promise<Record<string, string>>);
  fetch?: typeof fetch;
}

export interface ToolDefinition {
  name: string;
  description: string;
  parameters: JsonSchema;
}

/** A call as the model wrote it. */
export interface ToolCall {
  /** The provider's id, or an invented one. It is not unique across replies. */
  id: string;
  name: string;
  /** Raw and unrepaired. */
  arguments: string;
}

/** Reasoning and signatures that a provider wants back. Only the adapter that made it reads `data`. */
export interface ProviderState {
  /** Whom it may go back to. */
  origin: string;
  data: unknown;
}

/**
 * History in no wire format. It starts with a user message, each call is followed by its tool message, no assistant
 * message is empty, and an assistant message stands before every later user message.
 */
export type ModelMessage =
  | { role: 'user'; text: string; /** Data URLs. */ images?: string[] }
  | { role: 'assistant'; text: string; calls: ToolCall[]; providerState?: ProviderState }
  | { role: 'tool'; callId: string; text: string };

export interface ModelRequest {
  system: string;
  messages: ModelMessage[];
  tools: ToolDefinition[];
}

export interface Usage {
  input: number;
  output: number;
  cached?: number;
}

export interface Reply {
  text: string;
  reasoning: string;
  calls: ToolCall[];
  /** `length`: cut by the output cap. `filtered`: cut by the provider's content filter. */
  finish: 'complete' | 'length' | 'filtered';
  /** The provider's own word for it. */
  finishReason?: string;
  usage?: Usage;
  providerState?: ProviderState;
  /** The reply in the provider's own JSON, put together from its chunks. */
  raw?: unknown;
}

export type FaultKind =
  | 'no_endpoint'
  | 'bad_setting'
  | 'auth'
  | 'quota'
  | 'rate_limit'
  | 'model_not_found'
  | 'not_found'
  | 'unknown_thread'
  | 'context_overflow'
  | 'unsupported_parameter'
  | 'needs_responses'
  | 'invalid_tool_call'
  | 'call_as_text'
  | 'content_refused'
  | 'body_too_large'
  | 'bad_request'
  | 'server'
  | 'network'
  | 'silence'
  | 'cut_short'
  | 'not_a_stream'
  | 'reply_too_large'
  | 'message_too_long'
  | 'chunk_failed'
  | 'internal';

/** Why a run failed. `kind` is the likely cause; `message` is the provider's own where it gave one. */
export interface Fault {
  kind: FaultKind;
  message: string;
  status?: number;
  /** How long the provider asked to be left alone, in milliseconds. */
  retryAfter?: number;
  /** The provider's error body. */
  raw?: unknown;
}

export class FaultError extends Error {
  constructor(readonly fault: Fault) {
    super(fault.message);
  }
}

/** How a request is stopped and watched. */
export interface ModelOptions {
  signal: AbortSignal;
  /** Before each attempt, with the exact body. */
  onRequest(sent: { url: string; body: Record<string, unknown> }): void;
  onDelta(kind: 'text' | 'reasoning', text: string): void;
  /** An attempt failed and another follows in `delay` ms. Its deltas are void. */
  onRetry(retry: { attempt: number; delay: number; fault: Fault }): void;
}

/** One model request. Rejects with a `FaultError`, or with the signal's reason once it aborts. */
export type Model = (request: ModelRequest, options: ModelOptions) => Promise<Reply>;
