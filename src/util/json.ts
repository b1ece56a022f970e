export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Adds a field, also one named `__proto__`. A loop of these is several times as fast as `Object.fromEntries`. */
export function setField(object: JsonObject, name: string, value: Json): void {
  if (name in object)
    Object.defineProperty(object, name, { value, enumerable: true, writable: true, configurable: true });
  else object[name] = value;
}

/** The value, or `undefined` for text that is not JSON. */
export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** JSON with no "<", so that nothing inside can close the digest's tag or imitate a chat template's. */
export const asData = (value: unknown): string => JSON.stringify(value).replaceAll('<', '\\u003c');

/** Where errors and error responses keep their words, in order of preference. */
const MESSAGE_FIELDS =
  'message msg errorMessage errMsg errmsg error_description error detail title reason errors'.split(' ');

/** The messages in an error or an error response, or "" if it has none. No other field is read: it may hold a secret. */
export function wordsIn(value: unknown, depth = 3): string {
  if (typeof value === 'string') return value;
  if (!depth || typeof value !== 'object' || value === null) return '';
  if (Array.isArray(value))
    return value
      .map((item) => wordsIn(item, depth - 1))
      .filter(Boolean)
      .join('; ');
  return MESSAGE_FIELDS.map((field) => wordsIn(Reflect.get(value, field), depth - 1)).find(Boolean) ?? '';
}

/** The words of whatever was thrown. Never throws itself. */
export function messageOf(error: unknown): string {
  try {
    const isPlain = typeof error === 'object' && error !== null && !isBuiltIn(error, 'Error');
    return wordsIn(error) || (isPlain ? 'an error with no message' : String(error));
  } catch {
    return 'an error that cannot be read';
  }
}

/** A 53-bit fingerprint of a value's JSON, to notice a change without keeping the value. */
export function stamp(value: unknown): string {
  const text = JSON.stringify(value) ?? '';
  let low = 0x811c9dc5;
  let high = text.length;
  for (let i = 0; i < text.length; i++) {
    low = Math.imul(low ^ text.charCodeAt(i), 0x01000193);
    high = Math.imul(high ^ low, 0x5bd1e995) ^ (high >>> 15);
  }
  return ((high >>> 11) * 2 ** 32 + (low >>> 0)).toString(36);
}

/** `instanceof` for a built-in class, which also knows the objects of another frame. */
export const isBuiltIn = <Name extends 'Error' | 'Promise' | 'Map' | 'Set' | 'Blob' | 'Response'>(
  value: unknown,
  name: Name,
): value is InstanceType<(typeof globalThis)[Name]> =>
  value instanceof globalThis[name] || Object.prototype.toString.call(value) === `[object ${name}]`;
