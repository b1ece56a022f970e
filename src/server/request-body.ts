import type { WireObject } from '../models/wire-object.js';
import { isObject, parseJson } from '../util/json.js';
import { Refusal } from './refusal.js';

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
  const body = parseJson(new TextDecoder().decode(Buffer.concat(chunks)));
  if (!isObject(body)) throw new Refusal(400, 'invalid_json', 'The body is not a valid JSON object.');
  return body;
}
