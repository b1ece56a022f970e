import { isObject } from '../util/json.js';

/** Names of fields, at any depth, or a test of a path such as `state.drawings[0].id`. */
export type Ignore = readonly string[] | ((path: string) => boolean);

export interface Mismatch {
  path: string;
  expected: unknown;
  actual: unknown;
}

export interface CompareOptions {
  ignore: Ignore;
  /** Recorded text, and what stands for it now. The values of ignored id fields are added to it. */
  aliases: Map<string, string>;
}

const ID_FIELD = /(^|[._])(id|uuid|key)$|[a-z](Id|ID|Key)$/;

/** A `Date` is recorded in the user's zone, and a trace may be replayed in another. */
const isSameInstant = (...values: [unknown, unknown]): boolean =>
  values.every((value) => /^\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}(Z|[+-]\d\d:\d\d)$/.test(String(value))) &&
  Date.parse(String(values[0])) === Date.parse(String(values[1]));

/** The first place, in the order of the recorded fields, where `actual` is not what was recorded. */
export function firstMismatch(
  expected: unknown,
  actual: unknown,
  options: CompareOptions,
  path = '',
  field = '',
): Mismatch | undefined {
  const { ignore, aliases } = options;
  if (path && (typeof ignore === 'function' ? ignore(path) : ignore.includes(field) || ignore.includes(path))) {
    // A later call may name the row that this one made.
    if (ID_FIELD.test(path) && typeof expected === 'string' && typeof actual === 'string')
      aliases.set(expected, actual);
    return;
  }
  const areArrays = Array.isArray(expected) && Array.isArray(actual);
  if (!areArrays && !(isObject(expected) && isObject(actual))) {
    const same =
      expected === actual ||
      isSameInstant(expected, actual) ||
      (typeof expected === 'string' && aliases.has(expected) && aliases.get(expected) === actual);
    return same ? undefined : { path, expected, actual };
  }
  const was = new Map(Object.entries(expected as object));
  const now = new Map(Object.entries(actual as object));
  for (const key of new Set([...was.keys(), ...now.keys()])) {
    const inner = areArrays ? `${path}[${key}]` : path ? `${path}.${key}` : key;
    const mismatch = firstMismatch(was.get(key), now.get(key), options, inner, areArrays ? '' : key);
    if (mismatch) return mismatch;
  }
}
