import { isObject } from '../targets/json.js';

/** An object on the wire. Unlike recorded JSON, it may hold `undefined`. */
export type JsonObject = Record<string, unknown>;

/** The objects in what should be a list of them. */
export function objectsIn(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}
