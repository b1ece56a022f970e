import { createThreadsHandler } from '../../../src/server/index.ts';
import { httpThreadStore } from '../../../src/session/index.ts';

/** A threads handler whose user is the `x-user` header, and the way to make a store that reaches it. */
export function threadsServer(database) {
  const authorize = (request) => request.headers.get('x-user');
  const handler = createThreadsHandler({ database, authorize, rateLimit: Infinity });
  const send = (url, init) => handler(new Request(url, init));
  /** `network` gets a function that passes the request on, and may fail before or after calling it. */
  const storeOf = (user, network = (pass) => pass()) =>
    httpThreadStore({
      endpoint: 'http://app.test/threads',
      headers: () => ({ 'x-user': typeof user === 'function' ? user() : user }),
      fetch: (url, init) => network(() => send(url, init), init),
    });
  return { handler, send, storeOf };
}
