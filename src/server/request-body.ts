import type { WireObject } from '../models/wire-object.js';
import { isObject, parseJson } from '../util/json.js';
import { Refusal } from './refusal.js';

/** A value of two bytes takes dozens in memory, so a body's size alone does not bound what parsing it costs. */
const MOST_VALUES = 500_000;
const MOST_DEPTH = 200;

/** Refuses JSON text that has too many values or levels, before any of it is parsed. */
function checkShape(text: string): void {
  let values = 0;
  let depth = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const mark = text[at];
    if (mark === '"') inString = !inString;
    else if (mark === '\\') at++;
    else if (inString) continue;
    else if (mark === '}' || mark === ']') depth--;
    else if (mark === ',' || mark === '{' || mark === '[') {
      if (mark !== ',' && ++depth > MOST_DEPTH) {
        throw new Refusal(400, 'invalid_json', `The body is nested deeper than the limit of ${MOST_DEPTH} levels.`);
      }
      if (++values > MOST_VALUES) {
        throw new Refusal(413, 'body_too_large', `The request has more than the limit of ${MOST_VALUES} values.`);
      }
    }
  }
}

/** Reads a JSON object, and stops reading as soon as it is past `limit` bytes. */
export async function readJsonBody(request: Request, limit: number): Promise<WireObject> {
  // A form on another site can post any text, but cannot call it JSON.
  if (!/^application\/json\s*(;|$)/i.test(request.headers.get('content-type') ?? '')) {
    throw new Refusal(415, 'not_json', 'Send the body as JSON, with "Content-Type: application/json".');
  }
  let size = 0;
  const check = (bytes: number) => {
    if (bytes <= limit) return;
    const named = limit % 2 ** 20 ? `${limit} bytes` : `${limit / 2 ** 20} MB`;
    throw new Refusal(413, 'body_too_large', `The request is larger than the limit of ${named}.`);
  };
  check(Number(request.headers.get('content-length')) || 0);

  const chunks: Uint8Array<ArrayBuffer>[] = [];
  try {
    // Cancelling the body would close the socket before the refusal is written.
    for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
      check((size += chunk.length));
      chunks.push(chunk);
    }
  } catch (error) {
    throw error instanceof Refusal
      ? error
      : new Refusal(400, 'unreadable_body', 'The body could not be read to its end.');
  }
  if (size === 0) throw new Refusal(400, 'empty_body', 'The body is empty. Did a body parser read it first?');
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  checkShape(text);
  const body = parseJson(text);
  if (!isObject(body)) throw new Refusal(400, 'invalid_json', 'The body is not a valid JSON object.');
  return body;
}
