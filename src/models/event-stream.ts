import { _iterSSEMessages } from 'openai/core/streaming';
import { isObject, parseJson } from '../util/json.js';
import { giveWay } from '../util/waiting.js';
import { fail, providerFault } from './faults.js';
import type { WireObject } from './wire-object.js';
import { failTooLarge, MAX_REPLY_BYTES } from './limits.js';
import { FaultError } from './model.js';

/** Puts one attempt's events together. Either method may throw a `FaultError`. */
export interface EventReader<Result> {
  /** Returns true for the event that ends the stream. */
  read(event: WireObject): boolean | void;
  /** `closed`: the stream said that it was over. Returns nothing if the result is not whole. */
  end(closed: boolean): Result | undefined;
}

const NEWLINE = 10;
const SLICE_BYTES = 4096;
/** A backlog, as from a proxy that buffers, is read this much at a time. */
const TASK_BYTES = 2 ** 16;
const HEAD_BYTES = 2 ** 16;

/** Feeds a response's server-sent events to `reader`, and tells each way in which that can fail from the others. */
export async function readEvents<Result>(
  response: Response,
  reader: EventReader<Result>,
  { signal, onBytes }: { signal: AbortSignal; onBytes(): void },
): Promise<Result> {
  const source = response.body?.getReader();
  const cancel = () => void source?.cancel().catch(() => {});
  if (signal.aborted) cancel();
  signal.addEventListener('abort', cancel);

  /** The body's start, kept until it proves to be a stream. */
  const head: Uint8Array<ArrayBuffer>[] = [];
  let started = false;
  let broken = false;
  let closed = false;
  let bytesSinceEvent = 0;
  let bytesSincePause = 0;

  async function* bytes() {
    for (;;) {
      const chunk = (await source?.read().catch(() => void (broken = true)))?.value;
      if (!chunk) break;
      onBytes();
      // The SDK copies the rest of its buffer after each event, so a backlog goes in as slices of whole lines.
      for (let start = 0, end; start < chunk.length; start = end) {
        end = chunk.indexOf(NEWLINE, start + SLICE_BYTES) + 1 || chunk.length;
        const slice = chunk.subarray(start, end);
        if (!started) head.push(slice);
        bytesSinceEvent += slice.length;
        if (!response.ok && bytesSinceEvent > HEAD_BYTES) return;
        if (bytesSinceEvent > 2 * MAX_REPLY_BYTES) failTooLarge();
        yield slice;
        if ((bytesSincePause += slice.length) < TASK_BYTES) continue;
        bytesSincePause = 0;
        await giveWay();
      }
    }
    // Some servers leave out the blank line after the last event.
    yield '\n\n';
  }

  // The SDK's public iterator hides `[DONE]` and throws on keep-alives. This one asks only for an iterable body.
  for await (const { event, data } of _iterSSEMessages({ body: bytes() } as never, new AbortController())) {
    signal.throwIfAborted();
    started = true;
    bytesSinceEvent = 0;
    if ((closed = data.startsWith('[DONE]'))) break;
    const value = parseJson(data);
    if (!response.ok || event === 'error' || (isObject(value) && (value.error || value.object === 'error'))) {
      throw new FaultError(providerFault(value ?? data, response.ok ? undefined : response));
    }
    if (isObject(value)) {
      if ((closed = !!reader.read(value))) break;
    } else if (data.startsWith('{')) {
      // Reading on would leave a hole in the text, or in a call's arguments.
      fail('cut_short', 'The reply broke off in the middle of an event.');
    }
  }

  if (!started) {
    const text = await new Blob(head).text();
    const raw = parseJson(text) ?? text;
    if (!response.ok) throw new FaultError(providerFault(raw, response));
    if (isObject(raw) && raw.error) throw new FaultError(providerFault(raw));
    if (broken) fail('network', 'The connection was lost before the reply began.');
    const type = response.headers.get('content-type') ?? 'no content type';
    if (isObject(raw) || !type.includes('event-stream')) {
      fail('not_a_stream', `The endpoint answered with ${type}, not an event stream.`, {
        status: response.status,
        raw,
      });
    }
  }
  return reader.end(closed) ?? fail('cut_short', 'The stream ended before the reply was complete.');
}
