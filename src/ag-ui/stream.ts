// One AG-UI run over the wire: its events, put together into messages and calls.
import { isObject, type Json } from '../util/json.js';
import { patched } from './state.js';
import { textOf, type AgUiMessage, type Interrupt, type RunInput } from './wire.js';
import { endpointUrl } from '../models/endpoint.js';
import type { EventReader } from '../models/event-stream.js';
import { fail } from '../models/faults.js';
import type { WireObject } from '../models/wire-object.js';
import { checkCallCount, replyMeter } from '../models/limits.js';
import {
  FaultError,
  type FaultKind,
  type ModelOptions,
  type ModelSettings,
  type ToolCall,
  type Usage,
} from '../models/model.js';
import { post } from '../models/transport.js';

export interface StreamedCall extends ToolCall {
  messageId?: string;
  metadata?: unknown;
  /** The run finished before the call's own end. */
  cut?: boolean;
}

export interface RunListener extends Pick<ModelOptions, 'onDelta'> {
  /** A whole message: text, reasoning, or a tool's result. */
  onMessage(message: AgUiMessage, metadata?: unknown): void;
  onCall(call: StreamedCall): void;
  onSnapshot(messages: AgUiMessage[]): void;
  onSealed(id: string, value: string): void;
  onNode(name: string): void;
  onCustom(name: string, value: unknown): void;
}

export interface RunEnd {
  cancelled: boolean;
  interrupts: Interrupt[];
  /** Absent if the server leaves it to the client to see which calls have no result. */
  pending?: string[];
  state: Json;
  usage?: Usage;
  metadata: unknown;
}

/** Calls `write` in the instant that the request goes out. Resolves only for a run that finished. Rejects as a `Model` does. */
export function runAgent(
  settings: ModelSettings,
  write: () => RunInput,
  listener: RunListener,
  watch: Pick<ModelOptions, 'signal' | 'onRequest'>,
): Promise<RunEnd> {
  let input: RunInput;
  const exchange = {
    url: endpointUrl(settings.endpoint),
    body: () => ({ ...(input = write()) }),
    reader: () => runReader(input.state, listener),
  };
  return post(settings, exchange, {
    ...watch,
    // A request that failed may have got as far as running a server's tool, so only the user repeats it.
    onRetry({ fault }) {
      throw new FaultError(fault);
    },
  });
}

const text = (value: unknown): string => (typeof value === 'string' ? value : '');
const objects = <Item = WireObject>(value: unknown): Item[] =>
  (Array.isArray(value) ? value.filter(isObject) : []) as Item[];

function runReader(state: Json, listener: RunListener): EventReader<RunEnd> {
  const meter = replyMeter();
  const messages = new Map<string, { id: string; role: string; content: string }>();
  const calls = new Map<string, StreamedCall>();
  /** Chunks have no end event, and may leave out the id of the one before. */
  let chunked = { message: '', call: '' };
  let end: RunEnd | undefined;
  /** Steps and calls that have started and have no end or result yet. */
  let inProgress = 0;

  function endMessage(key: string): void {
    const message = messages.get(key);
    if (messages.delete(key)) listener.onMessage(message!);
  }
  function endCall(id: string): void {
    const call = calls.get(id);
    if (calls.delete(id)) listener.onCall(call!);
  }
  function endChunks(): void {
    endMessage(chunked.message);
    for (const call of calls.values()) if (!call.cut) endCall(call.id);
    chunked = { message: '', call: '' };
  }

  function readMessage(reasoning: boolean, phase: string, event: WireObject): void {
    const id = text(event.messageId);
    const key = id ? `${reasoning} ${id}` : chunked.message;
    if (phase === 'END') return endMessage(key);
    if (!messages.has(key)) {
      endChunks();
      messages.set(key, { id, role: reasoning ? 'reasoning' : text(event.role) || 'assistant', content: '' });
    }
    if (phase === 'CHUNK') chunked.message = key;
    const message = messages.get(key)!;
    const delta = meter(text(event.delta));
    message.content += delta;
    if (delta && (reasoning || message.role === 'assistant')) listener.onDelta(reasoning ? 'reasoning' : 'text', delta);
  }

  function readCall(phase: string, event: WireObject): void {
    const id = text(event.toolCallId) || chunked.call;
    if (!calls.has(id) && event.toolCallName) {
      if (phase === 'START') endChunks();
      else endMessage(chunked.message);
      const [name, messageId] = [text(event.toolCallName), text(event.parentMessageId) || undefined];
      calls.set(id, { id, name, arguments: '', messageId, metadata: event.metadata, cut: phase === 'START' });
      checkCallCount(calls.size);
    }
    const call = calls.get(id);
    if (!call) return;
    if (phase === 'CHUNK') chunked.call = id;
    call.arguments += meter(text(event.delta));
    if (phase !== 'END') return;
    call.cut = false;
    endCall(id);
  }

  function finish({ outcome, usage, metadata }: WireObject): RunEnd {
    for (const key of messages.keys()) endMessage(key);
    for (const id of calls.keys()) endCall(id);
    const { type, interrupts, pendingToolCallIds } = isObject(outcome) ? outcome : ({} as WireObject);
    const uses = objects(usage);
    const sum = (field: string): number => uses.reduce((total, use) => total + (Number(use[field]) || 0), 0);
    return {
      cancelled: type === 'cancelled',
      interrupts: objects<Interrupt>(interrupts),
      pending: Array.isArray(pendingToolCallIds) && pendingToolCallIds.length ? pendingToolCallIds : undefined,
      usage: uses.length ? { input: sum('inputTokens'), output: sum('outputTokens') } : undefined,
      state,
      metadata,
    };
  }

  return {
    end: () => end,
    isWorking: () => inProgress > 0,
    read(event) {
      if (/^(STEP_STARTED|TOOL_CALL_START)$/.test(text(event.type))) inProgress++;
      if (/^(STEP_FINISHED|TOOL_CALL_RESULT)$/.test(text(event.type)) && inProgress) inProgress--;
      const [, part, phase] =
        /^(TEXT_MESSAGE|REASONING_MESSAGE|TOOL_CALL)_(?!RESULT)(\w+)$/.exec(text(event.type)) ?? [];
      if (phase)
        return part === 'TOOL_CALL' ? readCall(phase, event) : readMessage(part !== 'TEXT_MESSAGE', phase, event);
      switch (event.type) {
        case 'TOOL_CALL_RESULT': {
          const toolCallId = text(event.toolCallId);
          endChunks();
          endCall(toolCallId);
          const content = meter(textOf(event.content as AgUiMessage['content']));
          return listener.onMessage({ id: text(event.messageId), role: 'tool', toolCallId, content }, event.metadata);
        }
        case 'MESSAGES_SNAPSHOT':
          endChunks();
          return listener.onSnapshot(objects<AgUiMessage>(event.messages));
        case 'REASONING_ENCRYPTED_VALUE':
          return listener.onSealed(text(event.entityId), meter(text(event.encryptedValue)));
        case 'STEP_STARTED':
          return listener.onNode(text(event.stepName));
        case 'CUSTOM':
          return listener.onCustom(text(event.name), event.value);
        case 'STATE_SNAPSHOT':
          return void (state = (event.snapshot ?? null) as Json);
        case 'STATE_DELTA':
          return void (state = patched(state, objects(event.delta)));
        case 'RUN_ERROR': {
          const kind = (event.metadata as { agentPanel?: { fault?: FaultKind } } | undefined)?.agentPanel?.fault;
          return fail(kind ?? 'server', text(event.message) || 'The agent reported an error.', { raw: event });
        }
        case 'RUN_FINISHED':
          return Boolean((end = finish(event)));
        case undefined:
          if (event.choices) fail('bad_setting', 'This endpoint speaks Chat Completions. Leave out api="ag-ui".');
      }
    },
  };
}
