import type { ChatCompletionContentPart } from 'openai/resources/chat/completions';
import { chatReader, wireCall, type ChatProviderState } from './chat-reply.js';
import { quirksOf, type Quirks } from './quirks.js';
import { endpointUrl } from './endpoint.js';
import type { WireObject } from './wire-object.js';
import type { Model, ModelMessage, ModelRequest, ModelSettings } from './model.js';
import { originOf, portableRequest } from './portable-request.js';
import { post } from './transport.js';

const QUIRKS = {
  // `max_tokens` goes first because it is refused aloud, where the newer name can be ignored in silence.
  newCapName: /max_tokens.*max_completion_tokens/,
  // These arise when a call in the history came with no reasoning, or from another model.
  reasoning: /reasoning_content.*passed back/i,
  // Kimi counts empty reasoning as missing.
  filledReasoning: /reasoning_content.*missing|missing.*reasoning_content/i,
  signature: /missing.*thought.signature/i,
};
type ChatQuirks = Quirks<keyof typeof QUIRKS>;

/** A model behind the Chat Completions API. */
export function chatModel(settings: ModelSettings): Model {
  return async (given, options) => {
    const url = endpointUrl(settings.endpoint, 'chat/completions');
    const origin = originOf(url, settings);
    const request = portableRequest(given, origin);
    const quirks = quirksOf(origin, QUIRKS);
    const body = () => chatBody(request, settings, quirks);
    const reader = () => chatReader(request, origin, options.onDelta);
    return post(settings, { url, body, reader, amend: quirks.learn }, options);
  };
}

function chatBody({ system, messages, tools }: ModelRequest, settings: ModelSettings, quirks: ChatQuirks): WireObject {
  return {
    model: settings.model || undefined,
    messages: [
      ...(system ? [{ role: 'system', content: system }] : []),
      ...messages.map((message) => wireMessage(message, quirks)),
    ],
    tools: tools.length ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
    stream: true,
    stream_options: { include_usage: true },
    temperature: settings.temperature,
    [quirks.has('newCapName') ? 'max_completion_tokens' : 'max_tokens']: settings.maxOutputTokens,
  };
}

function wireMessage(message: ModelMessage, quirks: ChatQuirks): WireObject {
  const { role, text } = message;
  if (role === 'tool') return { role, tool_call_id: message.callId, content: text };
  if (role === 'user') {
    if (!message.images?.length) return { role, content: text };
    const images = message.images.map((url): ChatCompletionContentPart => ({ type: 'image_url', image_url: { url } }));
    return { role, content: text ? [{ type: 'text', text }, ...images] : images };
  }
  const { fields, extras } = (message.providerState?.data ?? {}) as Partial<ChatProviderState>;
  const filled = quirks.has('filledReasoning') && {
    reasoning_content: fields?.reasoning_content || fields?.reasoning || ' ',
  };
  if (!message.calls.length) return { role, content: text, ...fields, ...filled };
  const unsigned = quirks.has('signature') && {
    google: { thought_signature: 'skip_thought_signature_validator' },
  };
  return {
    role,
    content: text,
    ...(quirks.has('reasoning') && { reasoning_content: '' }),
    ...fields,
    ...filled,
    tool_calls: message.calls.map((call, index) => wireCall(call, extras?.[index] ?? (index === 0 && unsigned))),
  };
}
