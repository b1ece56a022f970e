export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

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

/** The words of whatever was thrown. Never throws itself. */
export function messageOf(error: unknown): string {
  try {
    if (!isObject(error)) return String(error);
    return typeof error.message === 'string' ? error.message || String(error) : JSON.stringify(error);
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
