import { isObject } from '../util/json.js';

/** An object on the wire. Unlike recorded JSON, it may hold `undefined`. */
export type WireObject = Record<string, unknown>;

/** The objects in what should be a list of them. */
export function objectsIn(list: unknown): WireObject[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}
