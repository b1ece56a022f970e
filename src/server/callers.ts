import type { IncomingMessage } from 'node:http';
import { Refusal } from './refusal.js';

/** Whether a host name or an address, with or without a port, can only be this machine. */
export function isLoopback(address: string): boolean {
  const bare = address.trim().replace(/^::ffff:/i, '');
  const url = `http://${bare === '::1' ? '[::1]' : bare}`;
  return URL.canParse(url) && /^((.+\.)?localhost\.?|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

/** What the server itself knows of a request's connection. A caller cannot forge it. */
export interface Connection {
  address?: string;
  httpVersion?: string;
}

/** Reads the context that `@hono/node-server` passes beside a request. */
export function connectionOf(context: unknown): Connection {
  const { incoming } = (context ?? {}) as { incoming?: Partial<IncomingMessage> };
  return { address: incoming?.socket?.remoteAddress, httpVersion: incoming?.httpVersion };
}

function hostOf(request: Request): string {
  return request.headers.get('host') ?? new URL(request.url).host;
}

/**
 * Whether a browser sent the request from another machine's page, to an address that is not this machine's. Such a
 * page can call this machine directly, but a browser always marks that as cross-site.
 */
function isFromProxiedPage({ method, headers }: Request): boolean {
  // A preflight does nothing, and the request that follows it is judged.
  if (method === 'OPTIONS' || headers.get('sec-fetch-site') === 'cross-site') return false;
  // A page's GET to its own origin has no Origin header.
  const pages = [headers.get('origin') ?? '', headers.get('referer') ?? ''];
  return pages.some((page) => /^https?:/.test(page) && URL.canParse(page) && !isLoopback(new URL(page).host));
}

/**
 * Refuses a request unless its socket is known to be local and nothing else about it points away from this machine.
 * The host gives away DNS rebinding. A reverse proxy gives itself away by its headers, by the browser's, or, as a
 * bare nginx does, by speaking HTTP/1.0, which no browser does.
 */
export function requireLocal(request: Request, { address, httpVersion }: Connection): void {
  const refuse = (why: string): never => {
    const advice = 'Give "authorize" a function, or use --token-env on the command line.';
    throw new Refusal(403, 'not_loopback', `This server answers only its own machine, and ${why}. ${advice}`);
  };
  const { headers } = request;
  if (!address) refuse('it cannot see where this request came from');
  const isProxied = httpVersion === '1.0' || headers.has('via') || isFromProxiedPage(request);
  if (isProxied) refuse('this request came through a reverse proxy');
  const forwarded = [...(headers.get('forwarded') ?? '').matchAll(/\b(?:for|host)="?([^";,]+)/gi)];
  const addresses = [
    hostOf(request),
    address,
    ...['x-forwarded-for', 'x-forwarded-host', 'x-real-ip'].flatMap((name) => headers.get(name)?.split(',')),
    ...forwarded.map((match) => match[1]),
  ];
  if (addresses.some((other) => other !== undefined && !isLoopback(other))) refuse('this request is from another');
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
