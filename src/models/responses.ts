import type { ResponseInputContent, ResponseInputItem, ResponseOutputItem } from 'openai/resources/responses/responses';
import { quirksOf } from './quirks.js';
import { endpointUrl } from './endpoint.js';
import type { Fault, Model, ModelMessage, ModelSettings, ToolCall } from './model.js';
import { originOf, portableRequest } from './portable-request.js';
import { responsesReader, outputTextOf } from './responses-reply.js';
import { post } from './transport.js';

const QUIRKS = {
  // Models that do not reason may refuse to be asked for their reasoning.
  noInclude: /encrypted content is not supported|(unknown|unsupported).*\binclude\b/i,
};
/** The key or the model behind a proxy has changed since the reasoning was made. */
const STALE_REASONING = /encrypted content.*could not be/i;

/** A model behind the Responses API. Nothing is stored there: reasoning travels with the history, encrypted. */
export function responsesModel(settings: ModelSettings): Model {
  return async (given, options) => {
    const url = endpointUrl(settings.endpoint, 'responses');
    const origin = originOf(url, settings);
    const request = portableRequest(given, origin);
    const quirks = quirksOf(origin, QUIRKS);
    let withState = true;

    const body = () => ({
      model: settings.model || undefined,
      instructions: request.system || undefined,
      input: request.messages.flatMap((message) => inputItems(message, withState)),
      // Strict is this API's default, and would make every optional field required.
      tools: request.tools.length
        ? request.tools.map((tool) => ({ type: 'function', ...tool, strict: false }))
        : undefined,
      stream: true,
      store: false,
      include: quirks.has('noInclude') ? undefined : ['reasoning.encrypted_content'],
      temperature: settings.temperature,
      max_output_tokens: settings.maxOutputTokens,
    });
    const reader = () => responsesReader(request, origin, options.onDelta);

    function amend(fault: Fault): boolean {
      if (!withState || !STALE_REASONING.test(fault.message)) return quirks.learn(fault);
      withState = false;
      return true;
    }

    return post(settings, { url, body, reader, amend }, options);
  };
}

function inputItems(message: ModelMessage, withState: boolean): ResponseInputItem[] {
  const { role, text } = message;
  if (role === 'tool') return [{ type: 'function_call_output', call_id: message.callId, output: text }];
  if (role === 'user') {
    if (!message.images?.length) return [{ role, content: text }];
    const images = message.images.map((url): ResponseInputContent => ({
      type: 'input_image',
      image_url: url,
      detail: 'auto',
    }));
    return [{ role, content: text ? [{ type: 'input_text', text }, ...images] : images }];
  }
  const output = message.providerState?.data as ResponseOutputItem[] | undefined;
  if (withState && output && tellsSameStory(output, message)) return replay(output, message.calls);
  return [...(text ? [assistantItem(text)] : []), ...message.calls.map(callItem)];
}

/** OpenAI does not need the `type`, but llama.cpp refuses an assistant's message without it. */
const assistantItem = (content: string) => ({ type: 'message', role: 'assistant', content }) as const;

function callItem({ id, name, arguments: input }: ToolCall) {
  return { type: 'function_call' as const, call_id: id, name, arguments: input };
}

/** The history has the last word: it may hold less than the reply did, or a note in its place. */
function tellsSameStory(output: ResponseOutputItem[], { text, calls }: { text: string; calls: ToolCall[] }): boolean {
  const said = output.filter((item) => item.type === 'message').map(outputTextOf);
  return (
    said.filter(Boolean).join('\n\n').trim() === text.trim() &&
    output.filter((item) => item.type === 'function_call').length === calls.length
  );
}

/** A reply's items in their order, as the API wants them back. */
function replay(output: ResponseOutputItem[], calls: ToolCall[]): ResponseInputItem[] {
  // Reasoning is refused if nothing follows it, or if it is only an id, which a stateless server cannot look up.
  const last = output.findLastIndex(
    (item) => item.type === 'function_call' || (item.type === 'message' && outputTextOf(item)),
  );
  const items = output.slice(0, last + 1);
  const reasoning = items.filter((item) => item.type === 'reasoning');
  // An item's id ties it to the reasoning before it, so the ids go back with all of the reasoning or not at all.
  const whole = reasoning.length > 0 && reasoning.every((item) => item.encrypted_content || item.content?.length);
  let next = 0;

  return items.flatMap((item): ResponseInputItem[] => {
    if (item.type === 'function_call') return [{ ...callItem(calls[next++]!), id: whole ? item.id : undefined }];
    if (item.type === 'reasoning' && whole) return [{ ...item, status: undefined }];
    if (item.type !== 'message' || !outputTextOf(item)) return [];
    return [whole ? item : { ...assistantItem(outputTextOf(item)), phase: item.phase }];
  });
}
