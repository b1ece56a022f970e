import { isObject, parseJson } from '../util/json.js';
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
  index?: number | null;
  /** Gemini's signature. */
  extra?: unknown;
}

/** Adds a fragment to the call that it continues, or starts a call with it. */
export function addFragment(calls: ChatCall[], fragment: CallFragment, meter: (text: string) => string): void {
  const { index } = fragment;
  const id = String(fragment.id ?? '');
  const name = String(fragment.function?.name ?? '');
  const given = fragment.function?.arguments ?? '';
  const input = meter(typeof given === 'string' ? given : JSON.stringify(given));

  let call = calls.findLast((other) => (index != null ? other.index === index : !id || other.id === id));
  // Some servers give every call the same index, or the same id, or neither.
  if (call?.name && name) {
    const otherId = id && call.id && id !== call.id;
    const anonymous = !id && index == null;
    const repeat = name === call.name && input === call.arguments;
    const otherInput = input.startsWith('{') && isObject(parseJson(call.arguments));
    if (otherId || (otherInput && (anonymous || !repeat)) || (anonymous && name !== call.name)) call = undefined;
  }
  if (!call) {
    if (!id && !name && !input) return;
    checkCallCount(calls.push((call = { index, id: '', name: '', arguments: '' })));
  }
  call.id ||= meter(id);
  call.name ||= meter(name);
  call.arguments += input;
  call.extra ??= fragment.extra_content;
}
