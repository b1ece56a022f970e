// Each request repeats the one before. Recording only the difference keeps the log linear in the thread's length.
import type { Json, JsonObject } from '../util/json.js';

/** For each field of the body, in order: the same as before, a new value, or the old array's start and new items. */
export type BodyDelta = Record<string, 'same' | { value: Json } | { keep: number; add: Json[] }>;

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export function diffBody(before: JsonObject, body: JsonObject): BodyDelta {
  const fields = Object.entries(body).map(([field, value]): [string, BodyDelta[string]] => {
    const old = before[field];
    if (!Array.isArray(old) || !Array.isArray(value)) return [field, same(old, value) ? 'same' : { value }];
    let keep = 0;
    while (keep < value.length && same(old[keep], value[keep])) keep++;
    return [field, { keep, add: value.slice(keep) }];
  });
  return Object.fromEntries(fields);
}

/** The new body shares its unchanged parts with `before`. */
export function applyDelta(before: JsonObject, delta: BodyDelta): JsonObject {
  const fields = Object.entries(delta).map(([field, change]): [string, Json] => {
    const old = before[field] ?? null;
    if (change === 'same') return [field, old];
    if ('value' in change) return [field, change.value];
    return [field, [...(Array.isArray(old) ? old.slice(0, change.keep) : []), ...change.add]];
  });
  return Object.fromEntries(fields);
}

/** The exact body of the last request at or before `index`. Empty where that was stubbed. */
export function bodyAt(events: readonly { type: string; body?: BodyDelta }[], index: number): JsonObject {
  let body: JsonObject = {};
  for (let i = 0; i <= index; i++) {
    const event = events[i];
    if (event?.type === 'request') body = applyDelta(body, event.body ?? {});
  }
  return body;
}
