// What an error says about a call. Only its messages are read: the rest may hold the form's values or a token.
import { isBuiltIn, isObject, messageOf, parseJson, wordsIn } from '../util/json.js';
import { waitUpTo } from '../util/waiting.js';

export interface Thrown {
  /** `lost`: a request got no usable answer. The others are the host's own word, or a form library's rejection. */
  outcome?: 'unknown' | 'rejected' | 'partial' | 'lost';
  reason: string;
  fields?: Record<string, string>;
}

type Bag = Record<string, unknown>;

const BODY_WAIT = 2000;
const FIELDS_KEPT = 50;
const CAUSES_READ = 5;
/** A gateway gave up on the server behind it, which may have done the work. 524 is Cloudflare's timeout. */
const GATEWAY_STATUSES = [502, 504, 524];
const LOST_NAME = /^(Abort|Timeout|Canceled|Network)Error$/;
/** What fetch says in each browser and in Node, and what axios says, which interceptors often copy into a new error. */
const LOST_MESSAGE =
  /^(failed to fetch( \(.*)?|fetch failed|load failed|terminated|network ?error.*|network request failed|the network connection was lost.*|timeout of \d+ms exceeded|(request )?time(out|d out)\.?)$|^(请求超时|网络(错误|异常|超时))/i;
/** `response.json()` on an answer that is empty, cut short or a web page. */
const UNREADABLE_BODY = /end of (JSON input|data)|on 'Response'|token '?</;

/** By its fields, since a frame has its own `Response` class. */
const isResponse = (value: unknown): value is Response =>
  isObject(value) && typeof value.ok === 'boolean' && typeof value.text === 'function';

/** Returns `value`, unless it is a `Response` with an error status, which is thrown. */
export function throwIfErrorResponse<Value>(value: Value): Value {
  if (isResponse(value) && value.status >= 400) throw value;
  return value;
}

/** Never rejects. */
export async function readThrown(error: unknown): Promise<Thrown> {
  try {
    const said = isObject(error)
      ? (['unknown', 'rejected', 'partial'] as const).find((word) => word === error.outcome)
      : undefined;
    if (said) return { outcome: said, reason: wordsIn(error), fields: messagesByField((error as Bag).fields) };
    let cause = error;
    for (let depth = 0; isObject(cause) && depth < CAUSES_READ; depth++, cause = cause.cause) {
      const found = (await readHttpError(cause)) ?? readRejection(cause);
      // A wrapper's words are the host's own, for people.
      if (found) return depth ? { ...found, reason: joined(wordsIn(error), found.reason) } : found;
    }
    return { reason: messageOf(error), fields: isObject(error) ? messagesByField(error.issues) : undefined };
  } catch {
    return { reason: messageOf(error) };
  }
}

const joined = (first: string, second: string): string =>
  first.includes(second) ? first : second.includes(first) ? second : `${first}: ${second}`;

/** The errors of fetch, axios, Angular's HttpClient, jQuery and clients like them. */
async function readHttpError(error: Bag): Promise<Thrown | undefined> {
  const isAnswer =
    isResponse(error) || error.name === 'HttpErrorResponse' || 'readyState' in error || 'statusText' in error;
  const answer = (isObject(error.response) ? error.response : isAnswer ? error : undefined) as Bag | undefined;
  const status = Number(answer?.status);
  if (!answer || Number.isNaN(status)) {
    const message = messageOf(error);
    const lost =
      (error.isAxiosError && error.request) ||
      LOST_NAME.test(String(error.name)) ||
      LOST_MESSAGE.test(message) ||
      (error.name === 'SyntaxError' && UNREADABLE_BODY.test(message));
    return lost ? { outcome: 'lost', reason: message } : undefined;
  }
  // The panel has its own words for this, and Angular's would only give the address.
  if (!status) return { outcome: 'lost', reason: '' };

  const body = await bodyOf(answer, error);
  const statusText = typeof answer.statusText === 'string' && answer.statusText !== 'OK' ? answer.statusText : '';
  const fields = isObject(body) ? messagesByField(body.errors ?? body.fields ?? body.detail) : undefined;
  // An interceptor may have put its own words into an axios error.
  const own = error.isAxiosError && !/^Request failed/.test(wordsIn(error)) ? wordsIn(error) : '';
  const words = wordsIn(body) || own || statusText;
  // With a good status, the client could not read the answer, unless the host's own code has read a failure in it.
  const unreadable = status < 300 && answer === error && !isResponse(error) && !('data' in error);
  return {
    outcome: unreadable || GATEWAY_STATUSES.includes(status) ? 'lost' : undefined,
    reason: words ? `${words} (HTTP ${status})` : `HTTP ${status}`,
    fields,
  };
}

async function bodyOf(answer: Bag, error: Bag): Promise<unknown> {
  let body = answer.data ?? error.data ?? answer.responseJSON ?? answer.responseText;
  if (error.name === 'HttpErrorResponse') body = error.error;
  const unread = isResponse(answer) && !answer.bodyUsed ? answer.clone() : isBuiltIn(body, 'Blob') ? body : undefined;
  if (unread)
    body = await waitUpTo(
      unread.text().catch(() => ''),
      BODY_WAIT,
    );
  if (typeof body !== 'string') return body;
  // Of an error page, only the title is a reason.
  return parseJson(body) ?? (/^\s*</.test(body) ? /<title>([^<]*)/i.exec(body)?.[1]?.trim() : body.trim());
}

/** Element Plus rejects with `{field: [{message}]}`, async-validator has that as `fields`, and Ant Design has `errorFields`. */
function readRejection(error: Bag): Thrown | undefined {
  const isByField = (value: unknown): boolean =>
    isObject(value) &&
    Object.values(value).every(
      (list) => Array.isArray(list) && list.every((item) => isObject(item) && 'message' in item),
    );
  const fields = messagesByField(
    error.errorFields ?? [error.fields, error].find((value) => isByField(value) && !('errors' in (value as Bag))),
  );
  return fields && { outcome: 'rejected', reason: '', fields };
}

/** From `{field: messages}`, or from a list whose items each name their field. */
function messagesByField(source: unknown): Record<string, string> | undefined {
  const nameIn = (item: Bag): string => [item.field ?? item.name ?? item.path ?? item.loc ?? []].flat().join('.');
  const entries = Array.isArray(source)
    ? source.filter(isObject).map((item) => [nameIn(item), wordsIn(item)])
    : Object.entries(isObject(source) ? source : {}).map(([name, value]) => [name, wordsIn(value)]);
  const named = entries.filter(([name, message]) => name && message).slice(0, FIELDS_KEPT);
  return named.length ? Object.fromEntries(named) : undefined;
}
