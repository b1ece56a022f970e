import { isObject, parseJson } from '../util/json.js';
import { includesFields, joinArguments } from './call-arguments.js';
import { checkCallCount } from './limits.js';
import type { ToolCall } from './model.js';

/** A piece of a call, as providers really send it: any field may be missing, empty or null. */
export interface CallFragment {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown } | null;
  extra_content?: unknown;
}

export interface ChatCall extends ToolCall {
  /** Gemini's signature. */
  extra?: unknown;
}

/** A call while it is being streamed. */
export interface OpenCall extends Omit<ChatCall, 'arguments'> {
  index?: number | null;
  pieces: string[];
}

export const finishCall = ({ id, name, pieces, extra }: OpenCall): ChatCall => ({
  id,
  name,
  arguments: joinArguments(pieces),
  extra,
});

/**
 * Whether a fragment that has a name starts a new call. Some servers give every call the same index, the same id, or
 * neither, and some repeat the name in every fragment of one call.
 */
function startsCall(call: OpenCall, next: { index?: number | null; id: string; name: string; input: string }): boolean {
  const { index, id, name, input } = next;
  const isAnonymous = !id && index == null;
  const hasOtherId = Boolean(id && call.id && id !== call.id);
  const opensObject = input.trimStart().startsWith('{');
  if (name !== call.name && (hasOtherId || isAnonymous)) return true;
  if (!opensObject && input) return false;
  if (hasOtherId) return true;
  // Most fragments are decided here, without parsing all that came before them.
  if (!call.pieces.at(-1)?.trimEnd().endsWith('}')) return false;
  const earlier = joinArguments(call.pieces);
  const fields = parseJson(earlier);
  if (!isObject(fields)) return false;
  if (name !== call.name || (isAnonymous && input === earlier)) return true;
  if (!opensObject || !Object.keys(fields).length) return false;
  return isAnonymous || !(includesFields(input, earlier) || input.trim() === '{}');
}

/** Adds a fragment to the call that it continues, or starts a call with it. */
export function addFragment(calls: OpenCall[], fragment: CallFragment, meter: (text: string) => string): void {
  const { index } = fragment;
  const id = String(fragment.id ?? '');
  const name = String(fragment.function?.name ?? '');
  const given = fragment.function?.arguments ?? '';
  const input = meter(typeof given === 'string' ? given : JSON.stringify(given));

  let call = calls.findLast((other) => (index != null ? other.index === index : !id || other.id === id));
  if (!call || (call.name && name && startsCall(call, { index, id, name, input }))) {
    if (!id && !name && !input) return;
    checkCallCount(calls.push((call = { index, id: '', name: '', pieces: [] })));
  }
  call.id ||= meter(id);
  call.name ||= meter(name);
  if (input) call.pieces.push(input);
  call.extra ??= fragment.extra_content;
}
