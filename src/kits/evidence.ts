// Decides whether a host's handler saved. Real handlers return early, catch their own errors or ask the user first.
import { isBuiltIn, isObject, parseJson } from '../util/json.js';
import { sleep } from './polling.js';
import type { FieldErrors, Values } from './records.js';
import { say } from './words.js';

/** Milliseconds before each attempt to read a record back. */
const READ_BACK_DELAYS = [0, 300, 700, 2000];

/** An error that says that nothing was changed. */
export const rejection = (message: string, fields?: FieldErrors): Error =>
  Object.assign(new Error(message), { outcome: 'rejected', fields });

export function rejectInvalid(errors: FieldErrors): void {
  if (Object.keys(errors).length) throw rejection(say('Some values are not valid.', '部分字段有误。'), errors);
}

/** The data that a server answered with. Throws if the result is a failure. */
async function answerIn(result: unknown): Promise<Values | undefined> {
  if (isBuiltIn(result, 'Error')) throw result;
  if (isBuiltIn(result, 'Response')) {
    if (!result.ok) throw result;
    // A web page is no answer: it may be a login page.
    return answerIn(parseJson((result.bodyUsed ? '' : await result.text()) || '{}'));
  }
  if (!isObject(result)) return;
  // The responses of axios and of Angular's HttpClient.
  if (result.headers && Number(result.status) < 300)
    return answerIn(result.data === '' ? {} : (result.data ?? result.body ?? {}));
  // A subscription and the handle of a toast are not data.
  const isData =
    result.constructor?.name === 'Object' && Object.values(result).every((value) => typeof value !== 'function');
  return isData ? result : undefined;
}

/** Many servers report a failure with the status 200, and some by the code 0. A record has an id instead. */
const isDoubtful = (
  { id, ok, success, code = 0, status, data, error, errors, errcode }: Values,
  message = '',
): unknown =>
  id === undefined &&
  (error ||
    errors ||
    errcode ||
    data === false ||
    !(
      ok ||
      success ||
      (/^(0+|20+)$/.test(`${code}`) &&
        !/^(err|fail|[45]\d\d)/.test(`${status}`) &&
        /^(ok)?$|\bsuccess|(?<![不未])成功/i.test(message))
    ));

/**
 * Resolves to the saved record, or to what the server said of it, once `result` or `readBack` shows that a write was
 * saved. Otherwise it throws. `true` is no evidence: a form's `validate(callback)` resolves to it before any request.
 */
export async function confirmSaved(result: unknown, readBack?: () => Promise<unknown>): Promise<Values> {
  const answer = await answerIn(result);
  const reason = [answer?.message, answer?.msg, answer?.error].find((text) => typeof text === 'string');
  if (answer?.ok === false || answer?.success === false) throw rejection(reason ?? say('Not saved.', '未保存。'));
  if (answer && !isDoubtful(answer, reason)) return !answer.id && isObject(answer.data) ? answer.data : answer;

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
