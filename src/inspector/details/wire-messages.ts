// Reads the messages of a request body, whichever wire format it has: Chat Completions, Responses or AG-UI.
import { isObject, parseJson, type Json, type JsonObject } from '../../util/json.js';

export interface WireMessage {
  raw: unknown;
  role: string;
  /** Without the digest. */
  text: string;
  images: number;
  calls: { name: string; input: Json }[];
  /** A tool's result where it is JSON, without the digest. */
  result?: Json;
  page?: Json;
  /** Against the request before. */
  change?: 'new' | 'changed';
}

const ROLES = new Map([
  ['function_call', 'assistant'],
  ['function_call_output', 'tool'],
]);
/** It starts a message. In older traces it ends one. */
const PAGE_DATA = /\s{0,2}<page_data>([^<]*)<\/page_data>\s{0,2}/;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const fieldsOf = (value: unknown): Record<string, unknown> => (isObject(value) ? value : {});

function callOf(call: unknown): WireMessage['calls'][number] {
  const { name, arguments: written } = fieldsOf(fieldsOf(call).function ?? call);
  return { name: String(name), input: parseJson(String(written)) ?? String(written) };
}

export function readMessage(raw: unknown): WireMessage {
  const fields = fieldsOf(raw);
  const type = String(fields.type ?? 'message');
  const role = String(fields.role ?? ROLES.get(type) ?? type);
  const content =
    fields.content ?? fields.output ?? fields.summary ?? fields.text ?? fields.value ?? (isObject(raw) ? '' : raw);
  const parts = listOf(content).map(fieldsOf);
  const text = typeof content === 'string' ? content : parts.flatMap((part) => part.text ?? []).join('\n\n');
  const calls = type === 'function_call' ? [raw] : listOf(fields.tool_calls ?? fields.toolCalls ?? fields.calls);
  const images = parts.filter((part) => /image|binary/.test(String(part.type))).length + listOf(fields.images).length;
  const message: WireMessage = { raw, role, text, images, calls: calls.map(callOf) };

  const result = role === 'tool' ? parseJson(text) : undefined;
  if (isObject(result)) {
    const { page, ...rest } = result;
    return { ...message, text: '', result: rest, page };
  }
  const digest = role === 'user' || role === 'context' ? PAGE_DATA.exec(text) : null;
  const page = digest ? parseJson(digest[1]!) : undefined;
  return page === undefined ? message : { ...message, text: text.replace(PAGE_DATA, ''), page };
}

/** The Responses API keeps the system prompt beside the messages, and AG-UI the prompt and the digest. */
const itemsOf = ({ instructions, context, messages, input }: JsonObject): unknown[] => [
  ...(typeof instructions === 'string' ? [{ role: 'instructions', content: instructions }] : []),
  ...listOf(context).map((entry) => ({ role: 'context', ...fieldsOf(entry) })),
  ...listOf(messages ?? input),
];

/** What stays the same when a message gains or sheds a digest. */
const identityOf = ({ role, text, calls, result }: WireMessage): string =>
  JSON.stringify(role === 'system' || role === 'instructions' ? role : [role, text, calls, result]);

/** Takes one `key` out of a tally, and says whether there was one. */
function take(tally: Map<string, number>, key: string): boolean {
  const left = tally.get(key) ?? 0;
  tally.set(key, left - 1);
  return left > 0;
}

function tallyOf(keys: string[]): Map<string, number> {
  const tally = new Map<string, number>();
  for (const key of keys) tally.set(key, (tally.get(key) ?? 0) + 1);
  return tally;
}

/** The messages of `body`, marked where `before` did not have them. */
export function wireMessagesOf(body: JsonObject, before?: JsonObject): WireMessage[] {
  const messages = itemsOf(body).map(readMessage);
  if (!before) return messages;
  const items = itemsOf(before);
  // Bodies that were put together from the log share the messages that stayed the same.
  const differsAt = items.findIndex((item, index) => item !== messages[index]?.raw);
  const shared = differsAt < 0 ? items.length : differsAt;
  const earlier = items.slice(shared).map(readMessage);
  const identities = tallyOf(earlier.map(identityOf));
  const texts = tallyOf(earlier.map(({ raw }) => JSON.stringify(raw)));
  for (const message of messages.slice(shared)) {
    if (!take(identities, identityOf(message))) message.change = 'new';
    else if (!take(texts, JSON.stringify(message.raw))) message.change = 'changed';
  }
  return messages;
}
