// The cap on a reply's tokens, which every request through the proxy carries.
import type { WireObject } from '../models/wire-object.js';
import type { ProxyPath } from './proxy-body.js';

export const DEFAULT_OUTPUT_TOKENS = 16_384;

/** Every name that a provider reads as the length of the reply. */
const CAP_FIELDS = /^(max_(completion_|output_|new_)?tokens|n_predict|num_predict|min_tokens)$/;
/** OpenAI's reasoning models refuse `max_tokens`. Other providers may ignore the newer name, so it is never tried first. */
const WANTS_NEW_NAME = /max_tokens.*max_completion_tokens/s;
const UNSUPPORTED = /unsupported|not supported/i;
/** The cap is more than the model can write, than its context has room for, or than the account may ask for at once. */
const TOO_HIGH = /max.?(completion.|output.|new.)?tokens|in the completion|tokens per minute/i;
const LOWEST_CAP = 1024;
const MOST_MODELS = 100;

type Send = (body: WireObject) => Promise<Response>;

/** Returns the way to send a body so that its reply has at most `limit` tokens. */
export function outputCap(limit: number): (body: WireObject, path: ProxyPath, send: Send) => Promise<Response> {
  const withNewName = new Set<unknown>();

  return async (given, path, send) => {
    const body = { ...given };
    for (const [field, value] of Object.entries(body)) {
      // Some servers take 0 or -1 to mean no limit.
      if (!CAP_FIELDS.test(field) || (typeof value === 'number' && value >= 1 && value <= limit)) continue;
      if (field === 'min_tokens' || value === null) delete body[field];
      else body[field] = limit;
    }
    const usual = path === 'responses' ? 'max_output_tokens' : 'max_tokens';
    const newer = path === 'responses' ? usual : 'max_completion_tokens';
    if (usual in body) return send(body);

    // A caller's own cap under the newer name still holds, where the provider reads only the usual one.
    let tokens = (body[newer] as number | undefined) ?? limit;
    let field = withNewName.has(body.model) ? newer : usual;
    for (;;) {
      const response = await send({ ...body, [newer]: undefined, [field]: tokens });
      if (response.ok && field !== usual && withNewName.size < MOST_MODELS) withNewName.add(body.model);
      const complaint = [400, 402, 413, 422].includes(response.status) ? await response.clone().text() : '';
      if (field !== newer && WANTS_NEW_NAME.test(complaint) && UNSUPPORTED.test(complaint)) field = newer;
      else if (TOO_HIGH.test(complaint) && tokens >= 2 * LOWEST_CAP) tokens = Math.floor(tokens / 2);
      else return response;
    }
  };
}
