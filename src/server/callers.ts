import { Refusal } from './refusal.js';

/** Whether a host name or an address, with or without a port, can only be this machine. */
export function isLoopback(address: string): boolean {
  const bare = address.trim().replace(/^::ffff:/i, '');
  const url = `http://${bare === '::1' ? '[::1]' : bare}`;
  return URL.canParse(url) && /^((.+\.)?localhost\.?|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

/** The socket's other end, from the context that `@hono/node-server` passes beside a request. */
export function peerOf(context: unknown): string | undefined {
  return (context as { incoming?: { socket?: { remoteAddress?: string } } } | undefined)?.incoming?.socket
    ?.remoteAddress;
}

function hostOf(request: Request): string {
  return request.headers.get('host') ?? new URL(request.url).host;
}

/**
 * Refuses a request if anything about it points away from this machine. The host gives away DNS rebinding, where the
 * socket is local and the origin matches; the forwarding headers give away a reverse proxy.
 */
export function requireLocal(request: Request, peer: string | undefined): void {
  const { headers } = request;
  const forwarded = [...(headers.get('forwarded') ?? '').matchAll(/\b(?:for|host)="?([^";,]+)/gi)];
  const addresses = [
    hostOf(request),
    peer,
    ...['x-forwarded-for', 'x-forwarded-host', 'x-real-ip'].flatMap((name) => headers.get(name)?.split(',')),
    ...forwarded.map((match) => match[1]),
  ];
  if (addresses.some((address) => address !== undefined && !isLoopback(address))) {
    const message = 'This server answers on localhost only, until it is told how callers are authorised.';
    throw new Refusal(403, 'not_loopback', `${message} Set "authorize", or --token-env on the command line.`);
  }
}

/** Refuses a page of another origin. A caller that is no browser sends neither header, and is not judged here. */
export function requireSameOrigin(request: Request, localOnly: boolean): void {
  const origin = request.headers.get('origin');
  const site = request.headers.get('sec-fetch-site');
  if (origin === null && (site === null || site === 'same-origin' || site === 'none')) return;
  const host = origin && URL.canParse(origin) ? new URL(origin).host : '';
  // The browser's own verdict holds behind a proxy that rewrites the host. Only secure contexts get one.
  const same = site ? site === 'same-origin' : host === hostOf(request);
  if (same && (!localOnly || isLoopback(host))) return;
  const message = `Pages from ${origin ?? 'another site'} may not call this server.`;
  throw new Refusal(
    403,
    'origin_not_allowed',
    `${message} Add the origin to "origins", or --origin on the command line.`,
  );
}

/** Origins as a browser writes them, from origins as people do. */
export function parseOrigins(origins: readonly string[]): Set<string> {
  if (!Array.isArray(origins)) throw new TypeError('"origins" must be an array, such as ["https://app.example.com"].');
  return new Set(
    origins.map((given: string) => {
      const url = URL.canParse(given) ? new URL(given) : undefined;
      if (!url?.host || given.includes('*')) {
        throw new TypeError(`"${given}" is not an origin. Name each one in full, such as https://app.example.com.`);
      }
      return `${url.protocol}//${url.host}`;
    }),
  );
}
