import type { CompletionUsage } from 'openai/resources/completions';
import { isObject } from '../util/json.js';
import { addFragment, finishCall, type CallFragment, type ChatCall, type OpenCall } from './chat-calls.js';
import type { EventReader } from './event-stream.js';
import { fail } from './faults.js';
import { objectsIn, type WireObject } from './wire-object.js';
import { replyMeter } from './limits.js';
import type { ModelOptions, Reply } from './model.js';
import type { PortableRequest } from './portable-request.js';
import { thinkSplitter } from './think-tags.js';

/** What goes back to the provider: fields of the assistant message, and the `extra_content` of each call. */
export interface ChatProviderState {
  fields: { reasoning_content?: string; reasoning?: string; reasoning_details?: WireObject[]; extra_content?: unknown };
  extras: unknown[];
}

interface Delta extends Readonly<ChatProviderState['fields']> {
  content?: unknown;
  refusal?: string | null;
  tool_calls?: CallFragment[] | null;
}

/** DeepSeek and Moonshot have their own names for the tokens that came from the cache. */
type ChatUsage = CompletionUsage & { prompt_cache_hit_tokens?: number; cached_tokens?: number };

interface Chunk {
  id?: string;
  model?: string;
  usage?: CompletionUsage | null;
  choices?: { index?: number; delta?: Delta; finish_reason?: string | null; usage?: CompletionUsage }[];
}

/** Puts Chat Completions chunks together. */
export function chatReader(
  { restore }: PortableRequest,
  origin: string,
  onDelta: ModelOptions['onDelta'],
): EventReader<Reply> {
  const meter = replyMeter();
  const shown = { text: '', reasoning: '' };
  const fields: ChatProviderState['fields'] = {};
  const open: OpenCall[] = [];
  let content = '';
  let refusal = '';
  let id: string | undefined;
  let model: string | undefined;
  let finishReason: string | undefined;
  let usage: ChatUsage | undefined;

  const emit: typeof onDelta = (kind, text) => {
    if (!text) return;
    shown[kind] += text;
    onDelta(kind, text);
  };
  const split = thinkSplitter(emit);

  /** Mistral sends a list of parts, and nests another in each `thinking` part. */
  function addContent(part: unknown, thinking?: boolean): void {
    if (Array.isArray(part)) for (const item of part) addContent(item, thinking);
    else if (isObject(part)) addContent(part.thinking ?? part.text, thinking || !!part.thinking);
    else if (typeof part !== 'string') return;
    else if (thinking) emit('reasoning', meter(part));
    else {
      content += meter(part);
      split(part);
    }
  }

  function addDelta(delta: Delta): void {
    // vLLM may send the same words under both names. An empty field counts: DeepSeek wants even that back.
    const field = delta.reasoning && !delta.reasoning_content ? 'reasoning' : 'reasoning_content';
    const reasoning = delta[field];
    if (typeof reasoning === 'string') {
      fields[field] = (fields[field] ?? '') + reasoning;
      addContent(reasoning, true);
    }
    for (const detail of objectsIn(delta.reasoning_details))
      addDetail((fields.reasoning_details ??= []), detail, meter);
    if (delta.extra_content) fields.extra_content = delta.extra_content;
    addContent(delta.content);
    if (delta.refusal) {
      refusal += delta.refusal;
      emit('text', meter(delta.refusal));
    }
    for (const fragment of objectsIn(delta.tool_calls)) addFragment(open, fragment, meter);
  }

  return {
    read(chunk: Chunk) {
      id ||= chunk.id;
      model ||= chunk.model;
      const choice = chunk.choices?.[0];
      usage = chunk.usage ?? choice?.usage ?? usage;
      // With `n` in the extra body, other answers are mixed in with the first.
      if (!choice || choice.index) return;
      finishReason = choice.finish_reason || finishReason;
      if (choice.delta) addDelta(choice.delta);
    },

    end(closed) {
      if (!closed && !finishReason) return;
      const reason = finishReason ?? '';
      // Gemini words this as `function_call_filter: MALFORMED_FUNCTION_CALL`.
      if (/malformed|unexpected_tool_call/i.test(reason))
        fail('invalid_tool_call', `The provider could not read the model's call: ${reason}.`);
      if (/error|insufficient|abort/i.test(reason)) fail('cut_short', `The provider broke off the reply: ${reason}.`);
      split('', true);
      const calls = open.map(finishCall);
      const data: ChatProviderState = { fields, extras: calls.map((call) => call.extra ?? null) };
      const message = { role: 'assistant', content, ...(refusal && { refusal }), ...fields };
      const toolCalls = calls.length > 0 && { tool_calls: calls.map((call) => wireCall(call, call.extra)) };
      return {
        ...shown,
        calls: restore(calls),
        finish: /length|max_tokens/i.test(reason)
          ? 'length'
          : /filter|safety|sensitive|prohibited|blocklist|recitation|spii/i.test(reason)
            ? 'filtered'
            : 'complete',
        finishReason,
        usage: usage && {
          input: usage.prompt_tokens ?? 0,
          output: usage.completion_tokens ?? 0,
          cached:
            usage.prompt_tokens_details?.cached_tokens ??
            usage.prompt_cache_hit_tokens ??
            usage.cached_tokens ??
            undefined,
        },
        // Call ids belong to their origin too, so a reply with calls always names it.
        providerState: calls.length || Object.keys(fields).length ? { origin, data } : undefined,
        raw: { id, model, choices: [{ message: { ...message, ...toolCalls }, finish_reason: finishReason }], usage },
      };
    },
  };
}

export function wireCall({ id, name, arguments: input }: ChatCall, extra: unknown): WireObject {
  return { id, type: 'function', function: { name, arguments: input }, ...(!!extra && { extra_content: extra }) };
}

/** OpenRouter takes fragments back joined, with the signature that follows them. Encrypted items stay as they came. */
function addDetail(details: WireObject[], detail: WireObject, meter: (text: string) => string): void {
  const joined = detail.type === 'reasoning.text' ? 'text' : detail.type === 'reasoning.summary' && 'summary';
  const same = joined && details.findLast((other) => other.type === detail.type && other.index === detail.index);
  if (!same) {
    meter(JSON.stringify(detail));
    details.push(detail);
    return;
  }
  for (const [key, value] of Object.entries(detail)) {
    if (key === joined) same[key] = String(same[key] ?? '') + meter(String(value ?? ''));
    else same[key] ||= value;
  }
}
