// Decides whether a host's handler saved. Real handlers return early, catch their own errors or ask the user first.
import { isBuiltIn, isObject, parseJson, wordsIn } from '../util/json.js';
import { isSecret } from '../util/secrets.js';
import { sleep } from './polling.js';
import { differingFields, hasValues, type FieldErrors, type Values } from './records.js';
import { say } from './words.js';

/** Milliseconds before each attempt to read a record back. */
const READ_BACK_DELAYS = [0, 300, 700, 2000];

/** An error that says that nothing was changed. */
export const rejection = (message: string, fields?: FieldErrors): Error =>
  Object.assign(new Error(message), { outcome: 'rejected', fields });

export function rejectInvalid(errors: FieldErrors): void {
  if (Object.keys(errors).length) throw rejection(say('Some values are not valid.', '部分字段有误。'), errors);
}

/** The write that an answer is compared with. */
export interface Write {
  /** The values that were sent, and those that the record had before. */
  values: Values;
  before?: Values;
  /** The record's id, unless it is a new one, and the field that holds it. */
  id?: unknown;
  rowKey?: string;
  /** Objects that the page had already. A handler that returns one of them has passed on no answer. */
  local: readonly unknown[];
  readBack?: () => Promise<unknown>;
}

/** The fields in which servers say how a request ended, and the values that mean success. */
const VERDICT = /^(ok|(is)?success|(status|ret|result)?_?code|status|ret|result)$/i;
const SUCCESS = /^(0+|20+|20\d|true|ok|success\w*)$/i;
const SUCCESS_MESSAGE = /^ok$|\bsuccess|(?<![不未])成功/i;
/** The fields in which a database says how many rows it changed. */
const COUNT = /^(count|(affected|deleted|removed|updated|modified)(rows|count)?)$/i;

/** The data in a handler's result, and whether it came with a good HTTP status. Throws if the result is a failure. */
async function answerIn(result: unknown, isGoodResponse = false): Promise<[answer?: Values, isGoodResponse?: boolean]> {
  if (isBuiltIn(result, 'Error')) throw result;
  if (isBuiltIn(result, 'Response')) {
    if (!result.ok) throw result;
    // A body that the handler has read may have held a failure, and a web page may be a login page.
    if (result.bodyUsed) return result.status === 200 ? [] : [{}, true];
    return answerIn(parseJson((await result.text()) || '{}'), true);
  }
  if (!isObject(result)) return [];
  // The responses of axios and of Angular's HttpClient.
  if (result.headers && Number(result.status) >= 400) throw result;
  if (result.headers && Number(result.status) < 300)
    return answerIn(result.data === '' ? {} : (result.data ?? result.body ?? {}), true);
  // A subscription and the handle of a toast are not data.
  const isData =
    result.constructor?.name === 'Object' && Object.values(result).every((value) => typeof value !== 'function');
  return isData ? [result, isGoodResponse] : [];
}

const hasError = (answer: Values): boolean =>
  Object.entries(answer).some(
    ([name, value]) => /^err/i.test(name) && value && `${value}` && !SUCCESS.test(`${value}`),
  );

/** An envelope may have an id too, which is that of the request. */
function isRecord(data: unknown, { values, id, rowKey = 'id' }: Write): data is Values {
  if (!isObject(data) || (data[rowKey] ?? null) === null) return false;
  if (id !== undefined) return `${data[rowKey]}` === `${id}`;
  const isEchoed = Object.entries(values).some(([name, value]) => value && hasValues(data, { [name]: value }));
  return isEchoed || !Object.keys(data).some((name) => VERDICT.test(name));
}

/** Whether an answer that is not the record says success. It is undefined if the answer does not say. */
function saysSuccess(answer: Values): boolean | undefined {
  if (answer.data === false || answer.data === 0) return false;
  if (answer.ok || answer.success) return true;
  const message = wordsIn(answer);
  const verdicts = Object.entries(answer).flatMap(([name, value]) =>
    typeof value === 'object'
      ? []
      : COUNT.test(name)
        ? Boolean(value)
        : VERDICT.test(name)
          ? SUCCESS.test(`${value}`)
          : [],
  );
  // Some servers report a failure by the code 0.
  if (message) verdicts.push(SUCCESS_MESSAGE.test(message));
  return verdicts.length ? verdicts.every(Boolean) : undefined;
}

/** Whether the server has answered with the old value of a field that was to change, as it does for a read-only one. */
const keepsOldValue = (record: Values, { values, before }: Write): boolean =>
  Boolean(before) &&
  differingFields(values, before).some((name) => !isSecret(name) && hasValues(record, { [name]: before![name] }));

/**
 * Resolves once `result` or `readBack` shows that a write was saved: to the record, or to `{}` if the server did not
 * give it. Otherwise it throws. `true` is no evidence: a form's `validate(callback)` resolves to it before any request.
 */
export async function confirmSaved(result: unknown, write: Write): Promise<Values> {
  const { readBack } = write;
  const [answer, isGoodResponse] = write.local.includes(result) ? [] : await answerIn(result);
  let reason = '';
  if (answer) {
    const record = [answer, answer.data].find((data) => isRecord(data, write));
    if (record !== answer || hasError(answer)) reason = wordsIn(answer);
    if (answer.ok === false || answer.success === false) throw rejection(reason || say('Not saved.', '未保存。'));
    const isSuccess = record === answer || (saysSuccess(answer) ?? (isGoodResponse || record));
    if (isSuccess && !hasError(answer) && !(record && keepsOldValue(record, write))) return record ?? {};
    if (isSuccess && !hasError(answer))
      reason = say('The server answered with an old value.', '服务器返回的仍是旧值。');
  }

  for (const delay of readBack ? READ_BACK_DELAYS : []) {
    await sleep(delay);
    const record = await readBack!().catch(() => {});
    if (record) return record as Values;
  }
  const message = say(
    'The change cannot be seen yet. The page may show an error or a question.',
    '尚未看到这项更改。页面上可能有错误提示或确认框。',
  );
  throw Object.assign(new Error(reason || message), { outcome: 'unknown' });
}
