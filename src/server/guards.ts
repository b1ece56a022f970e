import type { WireObject } from '../models/wire-object.js';
import { connectionOf, parseOrigins, requireLocal, requireSameOrigin, type Connection } from './callers.js';
import { rateLimiter } from './rate-limit.js';
import { logError, Refusal, SERVER_FAILED } from './refusal.js';
import { readJsonBody } from './request-body.js';

type Verdict = boolean | string | number | bigint | null | undefined;

/** The one user of a server whose `authorize` is `'local'`. */
export const LOCAL_USER = 'local';

export interface GuardOptions {
  /** Other origins whose pages may call, such as `https://app.example.com`. The server's own always may. */
  origins?: readonly string[];
  /**
   * Decides who may call. A function returns the user's id; anything falsy is a 401. It must not read the body. The
   * proxy, which stores nothing, also takes `true`. `'local'` is for development: it admits this machine, as one user.
   */
  authorize: 'local' | ((request: Request) => Verdict | Promise<Verdict>);
  /** Default: 10 MB. */
  maxBodyBytes?: number;
  /** Requests a minute for each user, or for each address where no user is named. Default: 600. `Infinity` is none. */
  rateLimit?: number;
}

/** `context` is what `@hono/node-server` passes beside the request (`c.env` in Hono). It tells the caller's address. */
export type Handler = (request: Request, context?: unknown) => Promise<Response>;

/** A request that has passed the guards. */
export interface Admitted {
  request: Request;
  /** The id of the user whom `authorize` named. Throws a `Refusal` if it only said `true`, since data needs an owner. */
  user(): string;
  /** Reads the body, within the limit. */
  json(): Promise<WireObject>;
}

/**
 * Puts the guards before `handle`, which may throw a `Refusal`, and whose response must have headers that can be added
 * to. Throws at once for a bad option. The handler never rejects.
 */
export function guarded(options: GuardOptions, handle: (admitted: Admitted) => Promise<Response>): Handler {
  const { authorize, maxBodyBytes = 10 * 2 ** 20, rateLimit = 600 } = options;
  for (const [name, value] of Object.entries({ maxBodyBytes, rateLimit })) {
    if (typeof value !== 'number' || !(value >= 1)) throw new TypeError(`"${name}" must be a number, 1 or more.`);
  }
  const isLocal = authorize === 'local';
  if (!isLocal && typeof authorize !== 'function') {
    throw new TypeError(
      '"authorize" must say who may call. Give a function from the request to the id of the user who is signed in. ' +
        "To try things on your own machine, with no reverse proxy in front, give 'local'.",
    );
  }
  const origins = parseOrigins(options.origins ?? []);
  const spend = rateLimit === Infinity ? undefined : rateLimiter(rateLimit);

  async function admit(request: Request, connection: Connection, listed: boolean): Promise<Response> {
    if (isLocal) requireLocal(request, connection);
    if (!listed) requireSameOrigin(request, isLocal);
    if (request.method === 'OPTIONS') return preflight(request);
    const user = isLocal ? LOCAL_USER : userOf(await authorize(request));
    spend?.(user ? `user ${user}` : `address ${connection.address}`);
    return handle({ request, user: () => user ?? refuseUnnamed(), json: () => readJsonBody(request, maxBodyBytes) });
  }

  return async (request, context) => {
    const origin = request.headers.get('origin') ?? '';
    const listed = origins.has(origin);
    const response = await admit(request, connectionOf(context), listed).catch(answerError);
    response.headers.append('vary', 'origin');
    if (listed) allowOrigin(response, origin);
    return response;
  };
}

/** Lets a page of `origin` read the response. */
export function allowOrigin({ headers }: Response, origin: string): void {
  headers.set('access-control-allow-origin', origin);
  headers.set('access-control-allow-credentials', 'true');
  headers.set('access-control-expose-headers', 'retry-after, retry-after-ms');
}

function userOf(verdict: unknown): string | undefined {
  if (!verdict) throw new Refusal(401, 'unauthorized', 'This server did not accept your credentials. Sign in again.');
  if (verdict === true) return;
  const user = userIdOf(verdict);
  // An object may well be a 401 response, or a session that has no user.
  if (!user) throw new TypeError('"authorize" must return a user id as a string or a whole number, true or false.');
  return user;
}

/** A user's id as it is stored, so that 42 and "42" are one user. Undefined for a value that is no id. */
export function userIdOf(value: unknown): string | undefined {
  const isId = typeof value === 'string' || typeof value === 'bigint' || Number.isSafeInteger(value);
  return (isId && String(value)) || undefined;
}

function refuseUnnamed(): never {
  const message = 'This server keeps each thread under its user, so its "authorize" must return an id, not true.';
  throw new Refusal(500, 'unnamed_user', message);
}

function preflight(request: Request): Response {
  const headers = {
    'access-control-allow-methods': 'GET, POST, PUT, PATCH, DELETE',
    'access-control-allow-headers': request.headers.get('access-control-request-headers') ?? '',
    'access-control-max-age': '600',
  };
  return new Response(null, { status: 204, headers });
}

function answerError(error: unknown): Response {
  if (error instanceof Refusal) return error.toResponse();
  logError(error);
  return new Refusal(500, 'internal', SERVER_FAILED).toResponse();
}
