import { isObject, parseJson } from '../util/json.js';
import { portableName, withPortableNames } from '../util/tool-names.js';
import type { ModelMessage, ModelRequest, ModelSettings, ToolCall } from './model.js';
import { portableSchema } from './tool-schema.js';

/** Whom a reply's reasoning, signatures and call ids belong to. */
export function originOf(url: URL, { model, extraBody }: ModelSettings): string {
  return `${url.origin}${url.pathname} ${String(extraBody?.model ?? model ?? '')}`;
}

export interface PortableRequest extends ModelRequest {
  /** A reply's calls, under the host's names for its tools, and each with an id of its own. */
  restore(calls: ToolCall[]): ToolCall[];
}

/** The request with nothing left in it that a strict provider refuses, or that belongs to another provider. */
export function portableRequest({ system, messages, tools }: ModelRequest, origin: string): PortableRequest {
  const renamed = withPortableNames(tools);
  const names = new Map(tools.map(({ name }, index) => [name, renamed[index]!.name]));
  const hostNames = new Map([...names].map(([name, wire]) => [wire, name]));
  let invented = 0;
  /** The latest calls that await a result: each one's id in the log, and on the wire. */
  let open: [string, string][] = [];

  function convert(message: ModelMessage): ModelMessage {
    if (message.role === 'user') return message;
    if (message.role === 'tool') {
      const [ids] = open.splice(open.findIndex(([id]) => id === message.callId) >>> 0, 1);
      return { ...message, callId: ids?.[1] ?? message.callId, text: message.text || '{}' };
    }
    const foreign = message.providerState && message.providerState.origin !== origin;
    open = [];
    const calls = message.calls.map((call) => {
      // Another provider's id may have a shape that this one refuses. Counting keeps the prefix the same at each step.
      const keep = call.id && !foreign && !open.some(([id]) => id === call.id);
      const id = keep ? call.id : `call${String(invented++).padStart(5, '0')}`;
      open.push([call.id, id]);
      // Some servers parse old arguments again, so that one broken string would fail every later request.
      const input = isObject(parseJson(call.arguments)) ? call.arguments : '{}';
      return { id, name: names.get(call.name) ?? portableName(call.name), arguments: input };
    });
    return { ...message, calls, providerState: foreign ? undefined : message.providerState };
  }

  return {
    system,
    messages: messages.map(convert),
    tools: renamed.map(({ name, description, parameters }) => ({
      name,
      description,
      parameters: portableSchema(parameters),
    })),
    restore: (calls) =>
      calls.map(({ id, name, arguments: input }, index) => ({
        id: id && calls.findIndex((other) => other.id === id) === index ? id : inventId(),
        name: hostNames.get(name) ?? hostNames.get(bareName(name)) ?? name,
        arguments: input,
      })),
  };
}

/** A name without the namespace or the special token that some models write around it. */
const bareName = (name: string): string =>
  name
    .split('<|')[0]!
    .trim()
    .replace(/^(functions|default_api)[.:]|:\d+$/g, '');

/** Exactly nine letters or digits, the only shape that Mistral takes. */
function inventId(): string {
  return Math.random().toString(36).slice(2, 11).padEnd(9, '0');
}
