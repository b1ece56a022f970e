import type { ChatCompletionContentPart } from 'openai/resources/chat/completions';
import { chatReader, wireCall, type ChatCarry } from './chat-reply.js';
import { demandsOf, type Demands } from './demands.js';
import { endpointUrl } from './endpoint.js';
import type { JsonObject } from './json.js';
import type { Model, ModelMessage, ModelRequest, ModelSettings } from './model.js';
import { originOf, portableRequest } from './portable-request.js';
import { post } from './transport.js';

const DEMANDS = {
  // `max_tokens` goes first because it is refused aloud, where the newer name can be ignored in silence.
  newCapName: /max_tokens.*max_completion_tokens/,
  // These two arise when the history holds calls that another model made.
  reasoning: /reasoning_content.*(missing|passed back)|missing.*reasoning_content/i,
  signature: /missing.*thought.signature/i,
};
type ChatDemands = Demands<keyof typeof DEMANDS>;

/** A model behind the Chat Completions API. */
export function chatModel(settings: ModelSettings): Model {
  return async (given, options) => {
    const url = endpointUrl(settings.endpoint, 'chat/completions');
    const origin = originOf(url, settings);
    const request = portableRequest(given, origin);
    const demands = demandsOf(origin, DEMANDS);
    const body = () => chatBody(request, settings, demands);
    const reader = () => chatReader(request, origin, options.onDelta);
    return post(settings, { url, body, reader, amend: demands.learn }, options);
  };
}

function chatBody(
  { system, messages, tools }: ModelRequest,
  settings: ModelSettings,
  demands: ChatDemands,
): JsonObject {
  return {
    model: settings.model || undefined,
    messages: [
      ...(system ? [{ role: 'system', content: system }] : []),
      ...messages.map((message) => wireMessage(message, demands)),
    ],
    tools: tools.length ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
    stream: true,
    stream_options: { include_usage: true },
    temperature: settings.temperature,
    [demands.has('newCapName') ? 'max_completion_tokens' : 'max_tokens']: settings.maxOutputTokens,
  };
}

function wireMessage(message: ModelMessage, demands: ChatDemands): JsonObject {
  const { role, text } = message;
  if (role === 'tool') return { role, tool_call_id: message.callId, content: text };
  if (role === 'user') {
    if (!message.images?.length) return { role, content: text };
    const images = message.images.map((url): ChatCompletionContentPart => ({ type: 'image_url', image_url: { url } }));
    return { role, content: text ? [{ type: 'text', text }, ...images] : images };
  }
  const { fields, extras } = (message.carry?.data ?? {}) as Partial<ChatCarry>;
  if (!message.calls.length) return { role, content: text, ...fields };
  const unsigned = demands.has('signature') && {
    google: { thought_signature: 'skip_thought_signature_validator' },
  };
  return {
    role,
    content: text,
    ...(demands.has('reasoning') && { reasoning_content: '' }),
    ...fields,
    tool_calls: message.calls.map((call, index) => wireCall(call, extras?.[index] ?? (index === 0 && unsigned))),
  };
}
