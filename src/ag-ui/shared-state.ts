import { isObject, type Json } from '../util/json.js';

export const isSameJson = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

/**
 * The server's state has gone from `before` to `after`, and the page has `current`. Returns `after` with each top-level
 * field that the host has changed meanwhile, since the server has not seen those changes yet.
 */
export function keepHostChanges(before: Json, after: Json, current: Json): Json {
  if (current === before) return after;
  if (!isObject(before) || !isObject(after) || !isObject(current)) return isSameJson(before, current) ? after : current;
  const fields = Object.keys({ ...after, ...current }).map((key) => {
    const source = isSameJson(before[key], current[key]) ? after : current;
    return [key, source[key]];
  });
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}
