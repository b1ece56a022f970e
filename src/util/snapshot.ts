import { cutMarker, fit, fitText } from './fit.js';
import { messageOf, setField, type Json, type JsonObject } from './json.js';
import { plain } from './plain.js';

const RECORD_LIMIT = 1_000_000;
const DEPTH_LIMIT = 64;
/** Characters read before giving up: an object graph that shares its nodes can unfold without end. */
const READ_LIMIT = 10 * RECORD_LIMIT;
/** What a value counts for, besides its text. */
const VALUE_COST = 20;

/** Copies a host's value as JSON, within the limits of the log. Never throws. */
export function snapshot(root: unknown): Json {
  const ancestors = new Set<object>();
  /** The way to the value that is being copied. It is written out only for a cut. */
  const keys: (string | number)[] = [];
  const path = (): string => `$${keys.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`)).join('')}`;
  let spent = 0;

  /** A getter or a `toJSON` that throws harms only its own field. */
  function copyField(parent: object, key: string | number): Json | undefined {
    spent += VALUE_COST;
    try {
      return copy((parent as Record<string, unknown>)[key]);
    } catch (error) {
      return `[unreadable: ${messageOf(error)}]`;
    }
  }

  function copy(value: unknown): Json | undefined {
    if (typeof value === 'object' && value !== null) return copyObject(value);
    if (typeof value === 'string') {
      const text = spent > READ_LIMIT ? fitText(value, VALUE_COST * 5, path()) : value;
      spent += text.length;
      return text;
    }
    if (typeof value === 'number') return Number.isFinite(value) ? value : null;
    if (typeof value === 'bigint') return String(value);
    return typeof value === 'function' || typeof value === 'symbol' ? undefined : (value as Json | undefined);
  }

  function copyObject(source: object): Json | undefined {
    if (ancestors.has(source)) return '[circular]';
    if (ancestors.size >= DEPTH_LIMIT) return cutMarker(path(), `over ${DEPTH_LIMIT} levels`);
    if (spent > READ_LIMIT) return cutMarker(path(), 'too many values');
    ancestors.add(source);
    try {
      const value = plain(source);
      if (typeof value !== 'object' || value === null) return copy(value);
      return Array.isArray(value) ? copyItems(value) : copyFields(value);
    } finally {
      ancestors.delete(source);
    }
  }

  function copyFields(object: object): JsonObject {
    const copies: JsonObject = {};
    for (const key of Object.keys(object)) {
      keys.push(key);
      const field = copyField(object, key);
      keys.pop();
      if (field !== undefined) setField(copies, key, field);
    }
    return copies;
  }

  function copyItems(items: unknown[]): Json[] {
    const copies: Json[] = [];
    for (let i = 0; i < items.length && spent <= READ_LIMIT; i++) {
      keys.push(i);
      copies.push(copyField(items, i) ?? null);
      keys.pop();
    }
    return copies.length < items.length ? [...copies, cutMarker(path(), `${items.length} items`)] : copies;
  }

  return fit(copyField([root], 0) ?? null, RECORD_LIMIT);
}
