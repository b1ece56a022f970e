// One AG-UI request over the wire: its checked events, put together into messages and calls.
import {
  EventType,
  mergeMetadata,
  type ActivityMessage,
  type AGUIEvent,
  type CustomEvent,
  type Metadata,
  type RunErrorEvent,
  type RunFinishedEvent,
} from '@ag-ui/core';
import { endpointUrl, redact, credentialsOf } from '../models/endpoint.js';
import type { EventReader } from '../models/event-stream.js';
import { fail } from '../models/faults.js';
import { checkCallCount, replyMeter } from '../models/limits.js';
import { FaultError, type Fault, type ModelOptions, type ModelSettings, type ToolCall } from '../models/model.js';
import { post } from '../models/transport.js';
import type { Json } from '../util/json.js';
import { hideSecrets } from '../util/secrets.js';
import { extensionOf } from './extension.js';
import { eventChecker, patched, warnOfNewerVersion } from './protocol.js';
import { textOf, type AgUiMessage, type RunInput } from './wire.js';

/** How long a stream may stay open in silence after its run has ended. A late error or another run may still follow. */
const LINGER_MS = 1000;

export interface StreamedCall extends ToolCall {
  messageId?: string;
  subagentRunId?: string;
  metadata?: Metadata;
}

export interface RunListener extends Pick<ModelOptions, 'onDelta'> {
  /** A whole message: text, reasoning, activity or a tool's result. */
  onMessage(message: AgUiMessage): void;
  /** A whole call. */
  onCall(call: StreamedCall): void;
  onSnapshot(messages: AgUiMessage[]): void;
  onState(state: Json): void;
  onEncrypted(id: string, value: string): void;
  onNode(name: string): void;
  onCustom(event: CustomEvent): void;
  /** Another run has started in the same stream. `fault` is that of the run before, if it failed. */
  onNextRun(fault?: Fault): void;
}

/**
 * Calls `write` in the instant that the request goes out. Resolves only if the stream's last run finished. Rejects as a
 * `Model` does.
 */
export async function runAgent(
  settings: ModelSettings,
  write: () => RunInput,
  listener: RunListener,
  watch: Pick<ModelOptions, 'signal' | 'onRequest'>,
): Promise<RunFinishedEvent> {
  const url = endpointUrl(settings.endpoint);
  const { fetch: request = fetch } = settings;
  const hangUp = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let input: RunInput;
  let secrets: string[];
  let end: RunFinishedEvent | RunErrorEvent | undefined;

  const send: typeof fetch = async (target, init) => {
    secrets = credentialsOf(url, new Headers(init?.headers));
    const response = await request(target, init);
    if (!response.ok || !response.body) return response;
    return new Response(response.body.pipeThrough(new TransformStream(), hangUp), response);
  };
  const faultOf = ({ message, metadata }: RunErrorEvent): Fault => ({
    kind: extensionOf(metadata)?.fault ?? 'server',
    message: message || 'The agent reported an error.',
  });

  function reader(): EventReader<RunFinishedEvent> {
    const check = eventChecker();
    const assemble = assembler(input.state, listener);
    /** Steps and calls that have started and have no end or result yet. */
    let inProgress = 0;
    return {
      isWorking: () => inProgress > 0,
      read(received) {
        if (received.choices) fail('bad_setting', 'This endpoint speaks Chat Completions. Leave out api="ag-ui".');
        for (const event of check(received)) {
          if (event.type === EventType.RUN_STARTED && end) {
            const fault = end.type === EventType.RUN_ERROR ? faultOf(end) : undefined;
            listener.onNextRun(fault && { ...fault, message: redact(fault.message, secrets) });
          }
          if (/^(STEP_STARTED|TOOL_CALL_START)$/.test(event.type)) inProgress++;
          if (/^(STEP_FINISHED|TOOL_CALL_RESULT)$/.test(event.type) && inProgress) inProgress--;
          end = event.type === EventType.RUN_FINISHED || event.type === EventType.RUN_ERROR ? event : undefined;
          clearTimeout(timer);
          if (end) timer = setTimeout(() => hangUp.abort(), LINGER_MS);
          assemble(event);
        }
      },
      end() {
        if (end?.type === EventType.RUN_ERROR) throw new FaultError({ ...faultOf(end), raw: end });
        return end;
      },
    };
  }

  // A request that failed may have got as far as running a server's tool, so only the user repeats it.
  function onRetry({ fault }: { fault: Fault }): never {
    throw new FaultError(fault);
  }
  // The host's fields and the user's answers may hold secrets. The page's targets have none, but their schemas name some.
  const onRequest: typeof watch.onRequest = ({ url, body }) => {
    const { state, resume, forwardedProps } = body;
    const { agentPanel, ...props } = Object(forwardedProps);
    const hidden = Object(hideSecrets({ state, resume, forwardedProps: props } as Json));
    hidden.forwardedProps = { agentPanel, ...hidden.forwardedProps };
    watch.onRequest({ url, body: { ...body, ...JSON.parse(JSON.stringify(hidden)) } });
  };
  const exchange = { url, body: () => ({ ...(input = write()) }), reader };
  return post({ ...settings, fetch: send }, exchange, { ...watch, onRequest, onRetry }).finally(() =>
    clearTimeout(timer),
  );
}

/** The events have been checked, so whatever one of them continues or ends is open. */
function assembler(state: Json, listener: RunListener): (event: AGUIEvent) => void {
  const meter = replyMeter();
  const messages = new Map<string, AgUiMessage & { content: string }>();
  const calls = new Map<string, StreamedCall>();
  const activities = new Map<string, ActivityMessage>();

  /** A text and a reasoning message may be open under the same id. */
  const keyOf = ({ type, messageId }: { type: string; messageId: string }): string => type[0] + messageId;
  function withMetadata<Target extends { metadata?: Metadata }>(target: Target | undefined, event: AGUIEvent): Target {
    return Object.assign(target!, { metadata: mergeMetadata(target!.metadata, event.metadata) });
  }

  return (event) => {
    switch (event.type) {
      case EventType.TEXT_MESSAGE_START:
      case EventType.REASONING_MESSAGE_START: {
        const { messageId: id, role = 'assistant', subagentRunId, metadata } = event;
        const name = 'name' in event ? event.name : undefined;
        return void messages.set(keyOf(event), { id, role, content: '', name, subagentRunId, metadata });
      }
      case EventType.TEXT_MESSAGE_CONTENT:
      case EventType.REASONING_MESSAGE_CONTENT: {
        const message = withMetadata(messages.get(keyOf(event)), event);
        message.content += meter(event.delta);
        if (event.delta && message.role === 'assistant') listener.onDelta('text', event.delta);
        if (event.delta && message.role === 'reasoning') listener.onDelta('reasoning', event.delta);
        return;
      }
      case EventType.TEXT_MESSAGE_END:
      case EventType.REASONING_MESSAGE_END:
        listener.onMessage(withMetadata(messages.get(keyOf(event)), event));
        return void messages.delete(keyOf(event));
      case EventType.TOOL_CALL_START: {
        const { toolCallId: id, toolCallName: name, parentMessageId: messageId, subagentRunId, metadata } = event;
        return checkCallCount(calls.set(id, { id, name, arguments: '', messageId, subagentRunId, metadata }).size);
      }
      case EventType.TOOL_CALL_ARGS:
        return void (withMetadata(calls.get(event.toolCallId), event).arguments += meter(event.delta));
      case EventType.TOOL_CALL_END:
        listener.onCall(withMetadata(calls.get(event.toolCallId), event));
        return void calls.delete(event.toolCallId);
      case EventType.TOOL_CALL_RESULT: {
        const { messageId: id, toolCallId, content, subagentRunId, metadata } = event;
        meter(textOf(content));
        // A call that has its result is the server's, even if its end is still to come.
        if (calls.has(toolCallId)) listener.onCall(calls.get(toolCallId)!);
        return listener.onMessage({ id, role: 'tool', toolCallId, content, subagentRunId, metadata });
      }
      case EventType.ACTIVITY_SNAPSHOT: {
        const { messageId: id, activityType, content, replace } = event;
        if (!activities.has(id)) meter(JSON.stringify(content));
        else if (replace === false) return;
        return void activities.set(id, { id, role: 'activity', activityType, content });
      }
      case EventType.ACTIVITY_DELTA: {
        const activity = activities.get(event.messageId);
        return void (activity && (activity.content = patched(activity.content, event.patch)));
      }
      case EventType.RUN_FINISHED:
        for (const activity of activities.values()) listener.onMessage(activity as unknown as AgUiMessage);
        return activities.clear();
      case EventType.STATE_SNAPSHOT:
        return listener.onState((state = event.snapshot));
      case EventType.STATE_DELTA:
        return listener.onState((state = patched(state, event.delta)));
      case EventType.MESSAGES_SNAPSHOT:
        return listener.onSnapshot(event.messages.filter((message) => message.role !== 'activity'));
      case EventType.REASONING_ENCRYPTED_VALUE:
        return listener.onEncrypted(event.entityId, meter(event.encryptedValue));
      case EventType.STEP_STARTED:
        return listener.onNode(event.stepName);
      case EventType.CUSTOM:
        return listener.onCustom(event);
      case EventType.RUN_STARTED:
        return warnOfNewerVersion(event.protocolVersion);
    }
  };
}
