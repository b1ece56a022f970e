import { endpointUrl, redact } from '../models/endpoint.js';
import type { WireObject } from '../models/wire-object.js';
import { guarded, type GuardOptions, type Handler } from './guards.js';
import { Refusal } from './refusal.js';
import { relay } from './relay.js';
import { upstreamAccess, type UpstreamOptions } from './upstream.js';

export interface ProxyOptions extends UpstreamOptions, GuardOptions {
  /** The model for every request, whichever one the browser names. */
  model?: string;
  /** The models that the browser may name; the first is used where it names none. Default: any. */
  models?: readonly string[];
  /** Replaces the transport to the provider. */
  fetch?: typeof fetch;
}

/** Fields with which gateways let a request choose another address or key. */
const ROUTING_FIELDS = /^(api_base|base_url|api_key|user_config|extra_headers)$/i;
/** Fields that name other models. Servers written in Go read `Model` as `model`. */
const MODEL_FIELDS = /^(models?|fallbacks|\w+_fallbacks)$/i;

/**
 * A handler that holds the provider's key, and serves `chat/completions` and `responses` below whatever path it is
 * mounted on. Throws at once for a bad option.
 */
export function createProxy(options: ProxyOptions): Handler {
  const { headers: access, secrets } = upstreamAccess(options);
  const headers = { 'content-type': 'application/json', ...access };
  const { upstream, models, fetch: send = (...request) => fetch(...request) } = options;
  const model = options.model?.trim();
  if (models && (!Array.isArray(models) || models.length === 0)) {
    throw new TypeError('"models" must be an array of one or more names. Leave it out to allow any.');
  }

  return guarded(options, async ({ request, json }) => {
    const path = route(request);
    const body = upstreamBody(await json(), path, { model, models });
    const url = endpointUrl(upstream, path);

    const leaving = new AbortController();
    const leave = () => leaving.abort();
    const release = () => {
      request.signal.removeEventListener('abort', leave);
      leave();
    };
    if (request.signal.aborted) throw new Refusal(499, 'cancelled', 'The caller left.');
    request.signal.addEventListener('abort', leave);

    let response: Response;
    try {
      // Nothing of the browser's request goes on but its body. A redirect would take the key to another address.
      response = await send(url.href, { method: 'POST', headers, body, redirect: 'manual', signal: leaving.signal });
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

function route(request: Request): string {
  const path = /\/(chat\/completions|responses)\/?$/.exec(new URL(request.url).pathname)?.[1];
  if (!path) throw new Refusal(404, 'unknown_path', 'This proxy serves only chat/completions and responses.');
  if (request.method !== 'POST') throw new Refusal(405, 'wrong_method', 'Use POST.', { allow: 'POST, OPTIONS' });
  return path;
}

/** Written anew, so that the provider reads just what was checked here. */
function upstreamBody(
  body: WireObject,
  path: string,
  { model, models }: Pick<ProxyOptions, 'model' | 'models'>,
): string {
  if (path === 'responses' ? !body.input : !Array.isArray(body.messages)) {
    throw new Refusal(
      400,
      'missing_field',
      `The body has no ${path === 'responses' ? '"input"' : '"messages" array'}.`,
    );
  }
  const forbidden = Object.keys(body).find(
    (field) => ROUTING_FIELDS.test(field) || ((model || models) && field !== 'model' && MODEL_FIELDS.test(field)),
  );
  if (forbidden) throw new Refusal(400, 'forbidden_field', `"${forbidden}" is for the server to choose. Leave it out.`);

  const chosen = model || body.model || models?.[0];
  if (!model && models && !models.includes(chosen as string)) {
    throw new Refusal(
      400,
      'model_not_found',
      `This server does not offer that model. Use one of: ${models.join(', ')}.`,
    );
  }
  try {
    return JSON.stringify({ ...body, model: chosen });
  } catch {
    throw new Refusal(400, 'invalid_json', 'The body is nested too deeply.');
  }
}
