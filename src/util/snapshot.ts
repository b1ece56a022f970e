import { cutMarker, fit, fitText } from './fit.js';
import { localIsoString } from './local-time.js';
import { isBuiltIn, messageOf, type Json } from './json.js';

const RECORD_LIMIT = 1_000_000;
const DEPTH_LIMIT = 64;
/** Characters read before giving up: an object graph that shares its nodes can unfold without end. */
const READ_LIMIT = 10 * RECORD_LIMIT;
/** What a value counts for, besides its text. */
const VALUE_COST = 20;

/** What JSON would lose or choke on, in a form that it keeps. */
export function plain(value: object): unknown {
  // A date's own JSON is in UTC, which can be another day than the user sees. Day.js and Moment have `toDate`.
  const date = 'toDate' in value && typeof value.toDate === 'function' ? value.toDate() : value;
  if (Object.prototype.toString.call(date) === '[object Date]') return isNaN(date) ? null : localIsoString(date);
  if ('toJSON' in value && typeof value.toJSON === 'function') return value.toJSON();
  if ('__v_isRef' in value && 'value' in value) return value.value;
  if (isBuiltIn(value, 'Error')) return { name: value.name, message: value.message };
  if (isBuiltIn(value, 'Promise')) return '[a promise]';
  if (isBuiltIn(value, 'Map') || isBuiltIn(value, 'Set')) return [...value];
  return value;
}

/** Copies a host's value as JSON, within the limits of the log. Never throws. */
export function snapshot(root: unknown): Json {
  const ancestors = new Set<object>();
  let spent = 0;

  function copy(read: () => unknown, path: string): Json | undefined {
    spent += VALUE_COST;
    try {
      const value = read();
      if (typeof value === 'object' && value !== null) return copyObject(value, path);
      if (typeof value === 'string') {
        const text = spent > READ_LIMIT ? fitText(value, VALUE_COST * 5, path) : value;
        spent += text.length;
        return text;
      }
      if (typeof value === 'number') return Number.isFinite(value) ? value : null;
      if (typeof value === 'bigint') return String(value);
      return typeof value === 'function' || typeof value === 'symbol' ? undefined : (value as Json | undefined);
    } catch (error) {
      return `[unreadable: ${messageOf(error)}]`;
    }
  }

  function copyObject(source: object, path: string): Json | undefined {
    if (ancestors.has(source)) return '[circular]';
    if (ancestors.size >= DEPTH_LIMIT) return cutMarker(path, `over ${DEPTH_LIMIT} levels`);
    if (spent > READ_LIMIT) return cutMarker(path, 'too many values');
    ancestors.add(source);
    try {
      const value = plain(source);
      if (typeof value !== 'object' || value === null) return copy(() => value, path);
      if (Array.isArray(value)) return copyItems(value, path);
      const fields = Object.keys(value).map((key) => [key, copy(() => Reflect.get(value, key), `${path}.${key}`)]);
      return Object.fromEntries(fields.filter(([, field]) => field !== undefined));
    } finally {
      ancestors.delete(source);
    }
  }

  function copyItems(items: unknown[], path: string): Json[] {
    const copies: Json[] = [];
    for (let i = 0; i < items.length && spent <= READ_LIMIT; i++)
      copies.push(copy(() => items[i], `${path}[${i}]`) ?? null);
    return copies.length < items.length ? [...copies, cutMarker(path, `${items.length} items`)] : copies;
  }

  return fit(copy(() => root, '$') ?? null, RECORD_LIMIT);
}
