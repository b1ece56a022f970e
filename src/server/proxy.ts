import { endpointUrl, redact } from '../models/endpoint.js';
import type { WireObject } from '../models/wire-object.js';
import { guarded, type GuardOptions, type Handler } from './guards.js';
import { DEFAULT_OUTPUT_TOKENS, outputCap } from './output-cap.js';
import { checkedBody, type ProxyPath } from './proxy-body.js';
import { Refusal } from './refusal.js';
import { relay } from './relay.js';
import { upstreamAccess, type UpstreamOptions } from './upstream.js';

export interface ProxyOptions extends UpstreamOptions, GuardOptions {
  /** The model for every request, whichever one the browser names. */
  model?: string;
  /** The models that the browser may name; the first is used where it names none. Default: any. */
  models?: readonly string[];
  /** The most tokens in a reply, reasoning included. A request that asks for more gets this many. Default: 16,384. */
  maxOutputTokens?: number;
  /** Merged over each request. Fields that a caller may not set, such as `service_tier`, belong here. */
  extraBody?: Record<string, unknown>;
  /** Replaces the transport to the provider. */
  fetch?: typeof fetch;
}

/**
 * A handler that holds the provider's key, and serves `chat/completions` and `responses` below whatever path it is
 * mounted on. Throws at once for a bad option.
 * @example
 * const proxy = createProxy({ upstream, apiKey, model: 'gpt-5', authorize: userOfRequest });
 * app.all('/api/llm/*', (c) => proxy(c.req.raw, c.env));
 */
export function createProxy(options: ProxyOptions): Handler {
  const { headers: access, secrets } = upstreamAccess(options);
  const headers = { 'content-type': 'application/json', ...access };
  const { upstream, models, fetch: send = (...request) => fetch(...request) } = options;
  const model = options.model?.trim();
  if (models && (!Array.isArray(models) || models.length === 0)) {
    throw new TypeError('"models" must be an array of one or more names. Leave it out to allow any.');
  }
  const { maxOutputTokens = DEFAULT_OUTPUT_TOKENS, extraBody } = options;
  if (maxOutputTokens !== Infinity && !(Number.isInteger(maxOutputTokens) && maxOutputTokens >= 1)) {
    throw new TypeError('"maxOutputTokens" must be a whole number, 1 or more.');
  }
  const capped = maxOutputTokens === Infinity ? undefined : outputCap(maxOutputTokens);

  return guarded(options, async ({ request, json }) => {
    const path = route(request);
    const body = checkedBody(await json(), path, { model, models });
    const url = endpointUrl(upstream, path);

    const leaving = new AbortController();
    const leave = () => leaving.abort();
    const release = () => {
      request.signal.removeEventListener('abort', leave);
      leave();
    };
    if (request.signal.aborted) throw new Refusal(499, 'cancelled', 'The caller left.');
    request.signal.addEventListener('abort', leave);

    // Nothing of the browser's request goes on but its body, which is written anew, so that the provider reads just
    // what was checked. A redirect would take the key to another address.
    const init = { method: 'POST', headers, redirect: 'manual', signal: leaving.signal } as const;
    const post = (sent: WireObject) => send(url.href, { ...init, body: JSON.stringify({ ...sent, ...extraBody }) });
    let response: Response;
    try {
      response = await (capped ? capped(body, path, post) : post(body));
    } catch (error) {
      release();
      const { cause, message } = Object(error) as { cause?: { code?: string; message?: string }; message?: string };
      const reason = redact(String(cause?.code ?? cause?.message ?? message), secrets);
      throw new Refusal(502, 'upstream_unreachable', `The proxy could not reach the provider: ${reason}`);
    }
    if (response.status < 200 || (response.status >= 300 && response.status < 400)) {
      release();
      throw new Refusal(
        502,
        'upstream_redirect',
        'The provider answered with a redirect. Set "upstream" to its final address.',
      );
    }
    return relay(response, secrets, release);
  });
}

function route(request: Request): ProxyPath {
  const path = /\/(chat\/completions|responses)\/?$/.exec(new URL(request.url).pathname)?.[1];
  if (!path) throw new Refusal(404, 'unknown_path', 'This proxy serves only chat/completions and responses.');
  if (request.method !== 'POST') throw new Refusal(405, 'wrong_method', 'Use POST.', { allow: 'POST, OPTIONS' });
  return path as ProxyPath;
}
