import type { WireObject } from '../models/wire-object.js';
import { parseOrigins, peerOf, requireLocal, requireSameOrigin } from './callers.js';
import { rateLimiter } from './rate-limit.js';
import { Refusal } from './refusal.js';
import { readJsonBody } from './request-body.js';

type Verdict = boolean | string | null | undefined;

export interface GuardOptions {
  /** Other origins whose pages may call, such as `https://app.example.com`. The server's own always may. */
  origins?: readonly string[];
  /**
   * Decides who may call: return the user's id, or `true`; anything falsy is a 401. It must not read the body. Without
   * it, only this machine may call.
   */
  authorize?(request: Request): Verdict | Promise<Verdict>;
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
  /** Whom `authorize` named. */
  user?: string;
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
  if (authorize !== undefined && typeof authorize !== 'function')
    throw new TypeError('"authorize" must be a function.');
  const origins = parseOrigins(options.origins ?? []);
  const spend = rateLimit === Infinity ? undefined : rateLimiter(rateLimit);

  async function admit(request: Request, peer: string | undefined, listed: boolean): Promise<Response> {
    if (!authorize) requireLocal(request, peer);
    if (!listed) requireSameOrigin(request, !authorize);
    if (request.method === 'OPTIONS') return preflight(request);
    const user = authorize && userOf(await authorize(request));
    spend?.(user ? `user ${user}` : `address ${peer}`);
    return handle({ request, user, json: () => readJsonBody(request, maxBodyBytes) });
  }

  return async (request, context) => {
    const origin = request.headers.get('origin') ?? '';
    const listed = origins.has(origin);
    const response = await admit(request, peerOf(context), listed).catch(answerError);
    response.headers.append('vary', 'origin');
    if (listed) {
      response.headers.set('access-control-allow-origin', origin);
      response.headers.set('access-control-allow-credentials', 'true');
      response.headers.set('access-control-expose-headers', 'retry-after, retry-after-ms');
    }
    return response;
  };
}

function userOf(verdict: unknown): string | undefined {
  if (!verdict) throw new Refusal(401, 'unauthorized', 'This server did not accept your credentials. Sign in again.');
  if (typeof verdict === 'string') return verdict;
  // An object may well be a 401 response, or a session that has no user.
  if (verdict !== true) throw new TypeError('"authorize" must return a user id as a string, true or false.');
}

function preflight(request: Request): Response {
  const headers = {
    'access-control-allow-methods': 'GET, POST',
    'access-control-allow-headers': request.headers.get('access-control-request-headers') ?? '',
    'access-control-max-age': '600',
  };
  return new Response(null, { status: 204, headers });
}

function answerError(error: unknown): Response {
  if (error instanceof Refusal) return error.toResponse();
  console.error('agent-panel:', error);
  return new Refusal(500, 'internal', 'The server failed. Its log says why.').toResponse();
}
