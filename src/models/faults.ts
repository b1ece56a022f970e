import { isObject, parseJson } from '../util/json.js';
import type { WireObject } from './wire-object.js';
import { FaultError, type Fault, type FaultKind } from './model.js';

export function fail(kind: FaultKind, message: string, details?: Partial<Fault>): never {
  throw new FaultError({ kind, message, ...details });
}

/** Providers share no error codes, and their statuses mislead, so their words come first. The first match wins. */
const WORDS: [FaultKind, RegExp][] = [
  ['unknown_thread', /\bunknown_thread\b/],
  ['needs_responses', /v1\/responses|(use|in|by) the responses api/i],
  ['invalid_tool_call', /tool_use_failed|malformed_function_call|(error parsing|failed to parse) tool call/i],
  [
    'content_refused',
    /content exists risk|data_?inspection_?failed|inappropriate content|content.?(filter|policy|moderation|management policy)|considered high risk|(prompt|input) was flagged|prohibited_content|sensitive.?(content|words)|敏感|不安全/i,
  ],
  // DashScope words its limit on tokens per minute as a spent quota, and links to the part of its manual that says so.
  ['rate_limit', /error-code#token-limit|(?<!free )allocated quota exceeded/i],
  [
    'context_overflow',
    /context.(length|size|window)|prompt (is )?too long|too_many_prompt|token count.*exceeds|maximum prompt length|reduce the length|model token limit|request too large (for|on)|range of input length/i,
  ],
  ['quota', /insufficient.(quota|balance|credit)|current.quota|credit balance|arrearage|余额不足/i],
  ['auth', /(invalid|incorrect|valid).api.?key|api.?key.(not valid|invalid)/i],
  [
    'model_not_found',
    /model.?not.(found|exist)|(invalid|unknown|valid).model|model\b.{0,99}(not found|not exist)|DeploymentNotFound/i,
  ],
  [
    'unsupported_parameter',
    /unsupported.(param|value)|not support|unknown (name|param|field)|unrecognized|extra inputs/i,
  ],
  ['rate_limit', /rate.?limit/i],
  ['bad_request', /invalid_request/],
];

const STATUSES: Record<number, FaultKind> = {
  401: 'auth',
  402: 'quota',
  403: 'auth',
  404: 'not_found',
  405: 'not_found',
  408: 'server',
  413: 'body_too_large',
  429: 'rate_limit',
  451: 'content_refused',
};

/** Sending the same request after a wait does not cure these. */
const LASTING: FaultKind[] = ['context_overflow', 'quota', 'content_refused', 'invalid_tool_call'];
/** Some of the patterns above take quadratic time. */
const WORDS_READ = 2000;

function kindOf(words: string, status: number | undefined): FaultKind {
  const said = WORDS.find(([, pattern]) => pattern.test(words))?.[0];
  if (!status) return said ?? 'server';
  const usual = STATUSES[status] ?? (status < 500 ? 'bad_request' : 'server');
  // These statuses mean "try again", unless the same request can only fail again.
  if (status === 429 || status >= 500) return said && LASTING.includes(said) ? said : usual;
  // OpenAI gives nearly every error the type `invalid_request_error`, and a 401 may mention anything.
  return !said || said === 'bad_request' || status === 401 ? usual : said;
}

function messageOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(messageOf).join('; ');
  if (isObject(value)) {
    // FastAPI and Mistral name the field apart from the complaint.
    if (value.msg) return [[value.loc].flat().join('.'), value.msg].filter(Boolean).join(': ');
    return messageOf(value.message) || messageOf(value.error) || messageOf(value.detail);
  }
  if (typeof value !== 'string') return '';
  return (/^\s*<[!h]/i.test(value) ? (/<title>([^<]*)/i.exec(value)?.[1] ?? '') : value).trim();
}

/** The wait that a provider asks for, in milliseconds. Gemini asks in the body. */
function waitOf(error: WireObject, headers?: Headers): number | undefined {
  const header = headers?.get('retry-after') ?? '';
  const inBody = /"retryDelay":"([\d.]+)s/.exec(JSON.stringify(error))?.[1];
  const waits = [
    header ? (isNaN(+header) ? Date.parse(header) - Date.now() : +header * 1000) : 0,
    Number(headers?.get('retry-after-ms')),
    Number(inBody) * 1000,
  ].filter((wait) => wait > 0);
  return waits.length ? Math.max(...waits) : undefined;
}

/** Reads an error in any provider's shape: the body of a failed `response`, or an event inside a stream. */
export function providerFault(raw: unknown, response?: Response): Fault {
  const body: unknown = Array.isArray(raw) ? raw[0] : raw;
  const error = [isObject(body) && body.error, body].find(isObject) ?? {};
  const code = Number(error.status_code ?? error.code);
  const status = response?.status ?? (code >= 400 && code < 600 ? code : undefined);
  // OpenRouter's own message is only "Provider returned error".
  const inner = isObject(error.metadata) && error.metadata.raw;
  const cause = messageOf((typeof inner === 'string' && parseJson(inner)) || inner);
  const message =
    [messageOf(body), cause].filter(Boolean).join(': ') ||
    (status ? `The endpoint answered HTTP ${status}.` : 'The provider reported an error.');
  const retryAfter = waitOf(error, response?.headers);
  const kind = kindOf([message.slice(0, WORDS_READ), error.code, error.type].join(' '), status);
  // Gemini words its limit per minute as a spent quota, but then says how long to wait.
  return { kind: kind === 'quota' && retryAfter ? 'rate_limit' : kind, message, status, retryAfter, raw };
}
