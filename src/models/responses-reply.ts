import type {
  Response as ResponseBody,
  ResponseOutputItem,
  ResponseStreamEvent,
} from 'openai/resources/responses/responses';
import { joinArguments } from './call-arguments.js';
import type { EventReader } from './event-stream.js';
import { providerFault } from './faults.js';
import { objectsIn } from './wire-object.js';
import { checkCallCount, replyMeter } from './limits.js';
import { FaultError, type ModelOptions, type Reply } from './model.js';
import type { PortableRequest } from './portable-request.js';

/** The words of a message or a refusal, or of a reasoning item. */
export function outputTextOf(item: ResponseOutputItem): string {
  const join = (parts: unknown, gap: string) =>
    objectsIn(parts)
      .map((part) => part.text ?? part.refusal)
      .join(gap);
  if (item.type === 'reasoning') return join(item.summary, '\n\n') || join(item.content, '');
  return item.type === 'message' ? join(item.content, '') : '';
}

/** Puts Responses events together. The provider state's data is the list of output items. */
export function responsesReader(
  { restore }: PortableRequest,
  origin: string,
  onDelta: ModelOptions['onDelta'],
): EventReader<Reply> {
  const meterDelta = replyMeter();
  const shown = { text: '', reasoning: '' };
  /** By position: some gateways give an item a new id in every event. */
  const items = new Map<number, ResponseOutputItem>();
  const streamed = new Set<number>();
  const finished = new Set<number>();
  const lastPart = { text: '', reasoning: '' };
  let response: ResponseBody | undefined;

  function emit(kind: 'text' | 'reasoning', text: string, index: number, part = 0): void {
    if (!text) return;
    // Each message, and each part of a summary, is a paragraph of its own.
    const gap = shown[kind] && lastPart[kind] !== `${index} ${part}` ? '\n\n' : '';
    lastPart[kind] = `${index} ${part}`;
    streamed.add(index);
    shown[kind] += gap + meterDelta(text);
    onDelta(kind, gap + text);
  }

  function setItem(index: number, item: ResponseOutputItem): void {
    items.set(index, item);
    if (item.type === 'function_call') checkCallCount(callsIn([...items.values()]).length);
  }

  function finishItem(index: number, item: ResponseOutputItem): void {
    setItem(index, item);
    finished.add(index);
    if (!streamed.has(index)) emit(item.type === 'reasoning' ? 'reasoning' : 'text', outputTextOf(item), index);
  }

  /** Some servers send an item's end, or all of it, only in the last event. No call may be read twice. */
  function finishRest(output: ResponseOutputItem[]): void {
    const announced = items.size > 0;
    for (const [index, item] of output.entries()) {
      if (!announced || (!finished.has(index) && items.get(index)?.type === item.type)) finishItem(index, item);
    }
  }

  return {
    read(value) {
      const event = value as unknown as ResponseStreamEvent;
      switch (event.type) {
        case 'response.output_text.delta':
        case 'response.refusal.delta':
          return emit('text', event.delta, event.output_index);
        case 'response.reasoning_text.delta':
          return emit('reasoning', event.delta, event.output_index);
        case 'response.reasoning_summary_text.delta':
          return emit('reasoning', event.delta, event.output_index, event.summary_index);
        case 'response.function_call_arguments.delta': {
          const item = items.get(event.output_index);
          if (item?.type === 'function_call') item.arguments = (item.arguments ?? '') + meterDelta(event.delta);
          return;
        }
        case 'response.output_item.added':
          return setItem(event.output_index, event.item);
        case 'response.output_item.done':
          return finishItem(event.output_index, event.item);
        case 'response.completed':
        case 'response.incomplete':
          response = event.response;
          finishRest(response.output ?? []);
          return true;
        case 'response.failed':
          throw new FaultError(providerFault({ error: event.response.error }));
        case 'error':
          throw new FaultError(providerFault(event));
      }
    },

    end() {
      if (!response) return;
      const { id, model, status, usage, incomplete_details: cut } = response;
      const output = [...items.values()].map(withoutLogprobs);
      // Arguments and encrypted reasoning can arrive whole, in no delta.
      replyMeter()(JSON.stringify(output));
      const calls = callsIn(output).map((item) => ({
        id: item.call_id,
        name: item.name ?? '',
        arguments: joinArguments([item.arguments ?? '']),
      }));
      return {
        ...shown,
        calls: restore(calls),
        finish:
          cut?.reason === 'content_filter'
            ? 'filtered'
            : cut?.reason || status === 'incomplete'
              ? 'length'
              : 'complete',
        finishReason: cut?.reason ?? status,
        usage: usage
          ? {
              input: usage.input_tokens ?? 0,
              output: usage.output_tokens ?? 0,
              cached: usage.input_tokens_details?.cached_tokens,
            }
          : undefined,
        providerState: { origin, data: output },
        raw: { id, model, status, incomplete_details: cut, output, usage },
      };
    },
  };
}

function callsIn(output: ResponseOutputItem[]) {
  return output.filter((item) => item.type === 'function_call');
}

/** Some servers send them unasked, at many times the size of the text. */
function withoutLogprobs(item: ResponseOutputItem): ResponseOutputItem {
  if (item.type === 'message') for (const part of objectsIn(item.content)) delete part.logprobs;
  return item;
}
