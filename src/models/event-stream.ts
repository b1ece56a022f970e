import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { isObject, parseJson } from '../util/json.js';
import { giveWay } from '../util/waiting.js';
import { fail, providerFault } from './faults.js';
import { objectsIn, type WireObject } from './wire-object.js';
import { failTooLarge, MAX_REPLY_BYTES } from './limits.js';
import { FaultError } from './model.js';

/** Puts one attempt's events together. Either method may throw a `FaultError`. */
export interface EventReader<Result> {
  /** Returns true for the event that ends the stream. */
  read(event: WireObject): boolean | void;
  /** `closed`: the stream said that it was over. Returns nothing if the result is not whole. */
  end(closed: boolean): Result | undefined;
  /** Whether the server has announced work that may take long, such as a tool. Keep-alives then count as progress. */
  isWorking?(): boolean;
}

/** A backlog, as from a proxy that buffers, is read this much at a time. */
const TASK_BYTES = 2 ** 16;
const ERROR_BODY_BYTES = 2 ** 16;
/** How long a response may stay open after its last event. */
const ENDING_MS = 1000;

/** Whether an event only holds the connection open: a ping, or a chunk with nothing in it. */
function isKeepAlive(event: WireObject): boolean {
  // Asked to, llama.cpp reports how much of a long prompt it has read.
  if (event.prompt_progress) return false;
  if (!event.choices) return /^(ping|keep.?alive|heartbeat|)$/i.test(String(event.type ?? ''));
  return objectsIn(event.choices).every(
    ({ delta, finish_reason: reason }) =>
      !reason && Object.entries(delta ?? {}).every(([key, value]) => key === 'role' || !String(value ?? '')),
  );
}

/**
 * Feeds a response's server-sent events to `reader`, and tells each way in which that can fail from the others.
 * `onProgress` is called for each event that is more than a keep-alive.
 */
export async function readEvents<Result>(
  response: Response,
  reader: EventReader<Result>,
  { signal, onProgress }: { signal: AbortSignal; onProgress(): void },
): Promise<Result> {
  const source = response.body?.getReader();
  const cancel = () => void source?.cancel().catch(() => {});
  if (signal.aborted) cancel();
  signal.addEventListener('abort', cancel);

  /** The body's start, kept until it proves to be a stream. */
  let head = '';
  let started = false;
  let broken = false;
  let closed = false;
  let bytesSinceEvent = 0;
  let bytesSincePause = 0;

  function onEvent({ event, data }: EventSourceMessage): void {
    signal.throwIfAborted();
    started = true;
    bytesSinceEvent = 0;
    if ((closed ||= data.startsWith('[DONE]'))) return;
    const value = parseJson(data);
    if (!response.ok || event === 'error' || (isObject(value) && (value.error || value.object === 'error'))) {
      throw new FaultError(providerFault(value ?? data, response.ok ? undefined : response));
    }
    if (isObject(value)) {
      if (!isKeepAlive(value)) onProgress();
      closed = !!reader.read(value);
    } else if (data.startsWith('{')) {
      // Reading on would leave a hole in the text, or in a call's arguments.
      fail('cut_short', 'The reply broke off in the middle of an event.');
    }
  }

  const parser = createParser({ onEvent });
  const decoder = new TextDecoder();
  while (!closed && (response.ok || bytesSinceEvent < ERROR_BODY_BYTES)) {
    const chunk = (await source?.read().catch(() => void (broken = true)))?.value;
    if (!chunk) break;
    if (reader.isWorking?.()) onProgress();
    for (let start = 0; start < chunk.length && !closed; start += TASK_BYTES) {
      const slice = chunk.subarray(start, start + TASK_BYTES);
      if ((bytesSinceEvent += slice.length) > 2 * MAX_REPLY_BYTES) failTooLarge();
      const text = decoder.decode(slice, { stream: true });
      if (!started) head += text;
      parser.feed(text);
      if ((bytesSincePause += slice.length) < TASK_BYTES) continue;
      bytesSincePause = 0;
      await giveWay();
    }
  }
  if (closed) {
    // Cancelling a response that is about to end closes its connection, and the next request needs a new handshake.
    const timer = setTimeout(cancel, ENDING_MS);
    const release = (): void => (clearTimeout(timer), cancel());
    // One more chunk may come: some servers add "[DONE]" to a format that has a last event of its own.
    source!
      .read()
      .then(({ done }) => (done ? undefined : source!.read()))
      .then(release, release);
  }
  // Some servers leave out the blank line after the last event.
  parser.feed('\n\n');

  if (!started) {
    const raw = parseJson(head) ?? head;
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
