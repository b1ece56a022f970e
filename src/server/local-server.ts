// How the command keeps to this machine. Nothing in a request tells a local caller from one behind a reverse proxy or a
// tunnel, but those forward only the port that they were given. So that port only redirects, to a second one that is
// chosen at each start. A caller on another machine who follows the redirect reaches their own machine.
import { randomUUID } from 'node:crypto';
import { allowOrigin, guarded, type GuardOptions, type Handler } from './guards.js';
import { Refusal } from './refusal.js';

/** The headers that the second port passes on. Those that name the page were checked at the first. */
const PASSED_HEADERS = /^(content-|access-control-request-)/;

const ADVICE =
  'Follow this redirect, as "curl -L" does. It works only on this machine. ' +
  'Behind a reverse proxy or a tunnel, start the command with --token-env.';

/**
 * Serves `handler` on a port of its own through `listen`, which resolves to that port's origin. Resolves to the handler
 * for the known port.
 */
export async function behindRedirect(
  handler: Handler,
  { origins, maxBodyBytes }: Pick<GuardOptions, 'origins' | 'maxBodyBytes'>,
  listen: (handler: Handler) => Promise<string>,
): Promise<Handler> {
  // After a redirect, a browser gives the origin as "null". This prefix shows that the first port has checked it.
  const prefix = `/${randomUUID()}`;

  const origin = await listen(async (request, context) => {
    const { url, method, body, signal } = request;
    if (!new URL(url).pathname.startsWith(`${prefix}/`)) {
      return new Refusal(404, 'unknown_path', 'Use the endpoint that the command printed.').toResponse();
    }
    const headers = [...request.headers].filter(([name]) => PASSED_HEADERS.test(name));
    const init = { method, headers, body, signal, duplex: 'half' };
    const response = await handler(new Request(url, init), context);
    allowOrigin(response, request.headers.get('origin') ?? 'null');
    return response;
  });

  return guarded({ authorize: 'local', origins, maxBodyBytes, rateLimit: Infinity }, async ({ request, json }) => {
    // A browser that is still sending the body would see only a closed connection.
    if (request.method === 'POST') await json();
    const location = origin + prefix + new URL(request.url).pathname;
    return new Refusal(307, 'local_redirect', ADVICE, { location }).toResponse();
  });
}
