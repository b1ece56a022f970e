import { STREAM_HEADERS } from '../relay.js';
import type { Send } from './publisher.js';

/** A slow tool must not look like a dead connection, to the panel or to a proxy in between. */
const KEEP_ALIVE_MS = 15_000;

export interface EventResponse {
  response: Response;
  /** Does nothing once the client has left. */
  send: Send;
  close(): void;
  left: AbortSignal;
}

/** A response of server-sent events. Call `close` once it has been returned. */
export function eventResponse(request: Request): EventResponse {
  const over = new AbortController();
  let controller!: ReadableStreamDefaultController<Uint8Array>;
  const body = new ReadableStream<Uint8Array>({
    start: (given) => void (controller = given),
    cancel: () => over.abort(),
  });
  let pending = '';
  function flush(): void {
    if (pending && !over.signal.aborted) controller.enqueue(Buffer.from(pending));
    pending = '';
  }
  // Events that are made together go out in one write to the socket, which costs more than all else that an event does.
  function write(text: string): void {
    if (!pending) process.nextTick(flush);
    pending += `${text}\n\n`;
  }
  const timer = setInterval(write, KEEP_ALIVE_MS, ': keep-alive');
  const headers = { 'content-type': 'text/event-stream', ...STREAM_HEADERS };
  return {
    response: new Response(body, { headers }),
    send: (event) => write(`data: ${JSON.stringify(event)}`),
    close() {
      clearInterval(timer);
      flush();
      if (!over.signal.aborted) controller.close();
      over.abort();
    },
    left: AbortSignal.any([request.signal, over.signal]),
  };
}
