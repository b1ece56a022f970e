import type { CallRequest, Correction } from './call-events.js';
import { STORE_TOOL } from '../targets/check-port.js';
import { INPUT_AS_TEXT, TARGET_FIELD, type InspectRequest } from '../targets/frontend-store.js';
import { isObject, parseJson, type Json } from '../util/json.js';

export type Issue = { path: string; message: string };

/** What a call asks for, before the page is consulted. */
export type Intent =
  | { op: 'list'; query: string; offset: number }
  | ({ op: 'inspect'; target: string } & InspectRequest)
  | { op: 'invoke'; target: string; action: string; input: Json }
  | { op: 'tool'; input: Json }
  | { op: 'invalid'; issue: Issue };

const CUT_SHORT = 'This was cut short or is not JSON.';
const INVOKE_FIELD = /^(op|target|action|input)$/;

/** Whether an action's input asks for it to be applied to many rows. */
export const isBulk = (input?: Json): boolean => isObject(input) && ('_rows' in input || '_table' in input);

const isEmpty = (value: Json): boolean => isObject(value) && !Object.keys(value).length;

/** A string that starts as a JSON object or array and is none. */
const isBroken = (value: Json): boolean =>
  typeof value === 'string' && /^\s*[{[]/.test(value) && parseJson(value) === undefined;

/** Some models fill in every field, with an empty text or zero for those that they do not mean. */
const textOf = (value?: Json): string | undefined => (typeof value === 'string' && value.trim()) || undefined;
const countOf = (value?: Json): number | undefined => Math.max(0, Math.trunc(Number(value))) || undefined;

const invalid = (path: string, message: string): Intent => ({ op: 'invalid', issue: { path, message } });

/** Reads a call's arguments, and adds to `corrections` what it forgave. Text that does not parse is never repaired. */
export function parseCall(request: CallRequest, corrections: Correction[]): Intent {
  const blank = !request.arguments.trim();
  const written = blank && !request.cut ? {} : parseJson(request.arguments);
  if (written === undefined || isBroken(written)) return invalid('$', CUT_SHORT);
  const args = forgive(written, corrections);
  if (request.name !== STORE_TOOL) return { op: 'tool', input: args };
  if (!isObject(args)) return invalid('$', 'The arguments must be an object.');

  let { op } = args;
  const { target, action, query, path, offset, limit } = args;
  if (!op && action) {
    op = 'invoke';
    corrections.push('missing-op');
  }
  if (op === 'list') return { op, query: String(query ?? ''), offset: countOf(offset) ?? 0 };
  if (op !== 'inspect' && op !== 'invoke') return invalid('$.op', 'Must be "list", "inspect" or "invoke".');
  if (typeof target !== 'string') return invalid('$.target', "Must be a target's id.");
  if (op === 'inspect')
    return { op, target, action: textOf(action), path: textOf(path), offset: countOf(offset), limit: countOf(limit) };
  if (typeof action !== 'string') return invalid('$.action', "Must be an action's name.");

  let { input = {} } = args;
  if (isObject(input)) delete input[TARGET_FIELD];
  if (isObject(input) && INPUT_AS_TEXT in input) {
    const { [INPUT_AS_TEXT]: text, ...fields } = input;
    if (text && text !== '{}' && !isEmpty(fields))
      return invalid('$.input', `Give "${INPUT_AS_TEXT}" or the fields, not both.`);
    input = text && isEmpty(fields) ? text : fields;
  }
  if (isBroken(input)) return invalid('$.input', CUT_SHORT);
  input = forgive(input, corrections);

  // Fields beside "input" instead of inside it would run the action on its defaults.
  const stray = Object.keys(args).find((key) =>
    /^(query|path|offset|limit)$/.test(key) ? args[key] : !INVOKE_FIELD.test(key),
  );
  if (stray && isEmpty(input)) return invalid(`$.${stray}`, 'The action\'s fields belong inside "input".');
  return { op, target, action, input };
}

function forgive(input: Json, corrections: Correction[]): Json {
  if (input === null || input === '') {
    corrections.push('null-input');
    return {};
  }
  const decoded = typeof input === 'string' ? parseJson(input) : undefined;
  if (typeof decoded !== 'object') return input;
  corrections.push('input-as-string');
  return decoded ?? {};
}
