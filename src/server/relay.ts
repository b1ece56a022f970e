import { isDistinctive, redact } from '../models/endpoint.js';

/** Everything else stays behind: cookies, the account's name, and the length and encoding of bytes that have changed. */
const PASSED_HEADERS = ['content-type', 'retry-after', 'retry-after-ms', 'x-request-id'];

/** They keep compression middleware and nginx from holding a stream back. */
export const STREAM_HEADERS = {
  'cache-control': 'no-store, no-transform',
  'x-accel-buffering': 'no',
  'x-content-type-options': 'nosniff',
};

/** The upstream response for the browser: chunk by chunk, with no secret in it. `onEnd` runs however the body ends. */
export function relay(upstream: Response, allSecrets: string[], onEnd: () => void): Response {
  const secrets = allSecrets.filter(isDistinctive);
  const short = allSecrets.filter((secret) => !isDistinctive(secret));
  const headers = new Headers(STREAM_HEADERS);
  for (const name of PASSED_HEADERS) {
    const value = upstream.headers.get(name);
    if (value) headers.set(name, redact(value, secrets));
  }
  if (!upstream.body) onEnd();
  let body = upstream.body && redacted(upstream.body, secrets, onEnd);
  if (body && short.length) body = body.pipeThrough(redactingErrors(short, upstream.ok));
  return new Response(body, { status: upstream.status, headers });
}

/** An error in a response whose status is 200. In a reply's own words, these quotes would be escaped. */
const ERROR_LINE = /^event: ?error|"error": ?["{]|"(type|object)": ?"error"/;

/** Removes short secrets from errors, line by line. A reply keeps them: a model that writes "ollama" has seen no key. */
function redactingErrors(secrets: string[], isOk: boolean): TransformStream<Uint8Array, Uint8Array> {
  let pieces: Uint8Array[] = [];
  let inError = false;
  function send(controller: TransformStreamDefaultController<Uint8Array>): void {
    const lines = Buffer.concat(pieces)
      .toString('latin1')
      .split(/(?<=\n)/);
    const cleaned = lines.map((line) => {
      // An error lasts until the empty line that ends its event.
      inError = !isOk || ERROR_LINE.test(line) || (inError && line.trim() !== '');
      return inError ? redact(line, secrets) : line;
    });
    controller.enqueue(Buffer.from(cleaned.join(''), 'latin1'));
  }
  return new TransformStream({
    transform(chunk, controller) {
      const end = chunk.lastIndexOf(10) + 1;
      if (!end) return void pieces.push(chunk);
      pieces.push(chunk.subarray(0, end));
      send(controller);
      pieces = [chunk.subarray(end)];
    },
    flush: send,
  });
}

function redacted(body: ReadableStream<Uint8Array>, secrets: string[], onEnd: () => void): ReadableStream<Uint8Array> {
  const source = body.getReader();
  // Latin-1 maps bytes to characters one to one, so a chunk may end in the middle of a UTF-8 character.
  let held = '';

  return new ReadableStream({
    async pull(controller) {
      for (;;) {
        const { done, value } = await source.read().catch(() => {
          onEnd();
          // The original error is for no log: it may quote the request.
          throw new Error('The upstream connection was lost.');
        });
        const text = redact(held + (done ? '' : Buffer.from(value).toString('latin1')), secrets);
        const end = done ? text.length : startOfPossibleSecret(text, secrets);
        held = text.slice(end);
        if (end > 0) controller.enqueue(Buffer.from(text.slice(0, end), 'latin1'));
        if (done) {
          onEnd();
          controller.close();
        }
        if (done || end > 0) return;
      }
    },
    async cancel() {
      const cancelled = source.cancel();
      onEnd();
      await cancelled.catch(() => {});
    },
  });
}

/** Where the text's end could be the start of a secret. An event ends in a line break, so no whole event waits. */
export function startOfPossibleSecret(text: string, secrets: string[]): number {
  const longest = Math.max(0, ...secrets.map((secret) => secret.length));
  for (let start = Math.max(text.lastIndexOf('\n') + 1, text.length - longest); start < text.length; start++) {
    const tail = text.slice(start);
    if (secrets.some((secret) => secret.startsWith(tail))) return start;
  }
  return text.length;
}
