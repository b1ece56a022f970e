import { STREAM_HEADERS } from '../relay.js';
import type { Send } from './publisher.js';

/** A slow tool must not look like a dead connection, to the panel or to a proxy in between. */
const KEEP_ALIVE_MS = 15_000;

/**
 * A write to a socket costs more than all else that a delta does. So the streams of a process share this many writes of
 * deltas a second, which leaves a busy server time for new requests.
 */
const DELTA_WRITES = 1600;
/** Milliseconds between two such writes of one stream: no fewer are worth a timer, and more would look like a stall. */
const [SHORTEST_PAUSE, LONGEST_PAUSE] = [10, 120];

let openStreams = 0;

export interface EventResponse {
  response: Response;
  /** Does nothing once the client has left. */
  send: Send;
  close(): void;
  left: AbortSignal;
}

/** A response of server-sent events. Call `close` once it has been returned. */
export function eventResponse(request: Request): EventResponse {
  openStreams++;
  const over = new AbortController();
  let controller!: ReadableStreamDefaultController<Uint8Array>;
  const body = new ReadableStream<Uint8Array>({
    start: (given) => void (controller = given),
    cancel: () => over.abort(),
  });
  let pending = '';
  let flushedAt = 0;
  let isFlushQueued = false;
  let pause: ReturnType<typeof setTimeout> | undefined;
  let lastType = '';

  function flush(): void {
    clearTimeout(pause);
    if (pending && !over.signal.aborted) controller.enqueue(Buffer.from(pending));
    [pending, flushedAt, isFlushQueued, pause] = ['', performance.now(), false, undefined];
  }

  /** Events that are made together go out in one write. */
  function write(text: string, mayWait = false): void {
    pending += `${text}\n\n`;
    if (isFlushQueued) return;
    const interval = Math.min((openStreams * 1000) / DELTA_WRITES, LONGEST_PAUSE);
    const left = flushedAt + interval - performance.now();
    if (mayWait && left >= SHORTEST_PAUSE) return void (pause ??= setTimeout(flush, left));
    isFlushQueued = true;
    process.nextTick(flush);
  }

  const timer = setInterval(write, KEEP_ALIVE_MS, ': keep-alive');
  const headers = { 'content-type': 'text/event-stream', ...STREAM_HEADERS };
  return {
    response: new Response(body, { headers }),
    send(event) {
      // The first delta of a message never waits.
      write(`data: ${JSON.stringify(event)}`, event.type === lastType && lastType.endsWith('_CONTENT'));
      lastType = event.type;
    },
    close() {
      openStreams--;
      clearInterval(timer);
      flush();
      if (!over.signal.aborted) controller.close();
      over.abort();
    },
    left: AbortSignal.any([request.signal, over.signal]),
  };
}
