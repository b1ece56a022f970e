// Answers an `inspect` that asks for a part of a state or of a schema, so that nothing which was cut is out of reach.
import { fit, MODEL_LIMIT } from '../util/fit.js';
import { isObject, type Json, type JsonObject } from '../util/json.js';
import { pathKeys, pathText } from '../util/json-path.js';
import { hideSecrets, isSecret, NAMING_FIELDS, SECRET, VALUE_FIELDS } from '../util/secrets.js';
import { plain } from '../util/plain.js';
import { snapshot } from '../util/snapshot.js';
import { inspectUnmasked, missingDataNote, secretsOf } from './describe.js';
import type { Target } from './target.js';

export interface PartRequest {
  path?: string;
  /** The first item, key or character, and how many of them. */
  offset?: number;
  limit?: number;
}

const PART_CHARACTERS = MODEL_LIMIT / 2;
const MOST_ITEMS = 1000;

/** What JSON would show of a host's value, one level deep. */
const unwrapped = (value: unknown): unknown => (typeof value === 'object' && value !== null ? plain(value) : value);

/** Follows `path` as far as it leads. A key may have dots in it, since cut markers do not quote keys. */
function follow(root: unknown, path: string): { keys: string[]; value: unknown; isFound: boolean } {
  const wanted = pathKeys(path);
  const keys: string[] = [];
  let value = unwrapped(root);
  let key = '';
  for (const part of wanted) {
    key = key ? `${key}.${part}` : part;
    if (typeof value !== 'object' || !value || !Object.prototype.propertyIsEnumerable.call(value, key)) continue;
    keys.push(key);
    value = unwrapped(Reflect.get(value, key));
    key = '';
  }
  return { keys, value, isFound: !key };
}

function rangeOf(value: unknown, { offset = 0, limit = Infinity }: PartRequest): { range: unknown; total?: number } {
  if (typeof value === 'string')
    return { range: value.slice(offset, offset + Math.min(limit, PART_CHARACTERS / 2)), total: value.length };
  const end = offset + Math.min(limit, MOST_ITEMS);
  if (Array.isArray(value)) return { range: value.slice(offset, end), total: value.length };
  if (!isObject(value)) return { range: value };
  const keys = Object.keys(value);
  return { range: Object.fromEntries(keys.slice(offset, end).map((key) => [key, value[key]])), total: keys.length };
}

/** As many whole items as fit, and at least one. A cut in that one has a marker with its own path. */
function withinLimit(range: Json, path: string, offset: number): { value: Json; count: number } {
  if (typeof range !== 'object' || !range) return { value: range, count: String(range).length };
  const isList = Array.isArray(range);
  let room = PART_CHARACTERS;
  const kept = Object.entries(range)
    .filter((entry, index) => (room -= JSON.stringify(isList ? entry[1] : entry).length + 1) >= 0 || index === 0)
    .map(([key, item], index): [string, Json] => [
      key,
      fit(item, PART_CHARACTERS, isList ? `${path}[${offset + index}]` : `${path}.${key}`),
    ]);
  return { value: isList ? kept.map(([, item]) => item) : Object.fromEntries(kept), count: kept.length };
}

/** `copy` turns the range, which lies under `keys`, into JSON. It returns undefined if the range may not be shown. */
function partOf(
  root: unknown,
  request: PartRequest,
  copy: (range: unknown, keys: string[]) => Json | undefined,
): JsonObject {
  const { offset = 0 } = request;
  const { keys, value: whole, isFound } = follow(root, request.path ?? '$');
  const path = pathText(keys);
  const { range, total } = rangeOf(whole, isFound ? request : {});
  const copied = copy(range, keys);
  if (copied === undefined) return { path, value: SECRET };
  if (!isFound) {
    const names = isObject(copied) && { keys: fit(Object.keys(copied), PART_CHARACTERS) };
    return {
      error: `There is nothing at that path. It leads only as far as ${path}.`,
      ...names,
      ...(total !== undefined && { total }),
    };
  }
  const { value, count } = withinLimit(copied, path, offset);
  if (total === undefined) return { path, value };
  return { path, total, offset, value, ...(offset + count < total && { nextOffset: offset + count }) };
}

export const schemaPart = (schema: JsonObject, request: PartRequest): JsonObject =>
  partOf(schema, request, (range) => range as Json);

/** The part is taken from the host's own value, since a copy of the whole state has a limit of its own. */
export function statePart(target: Target, request: PartRequest): JsonObject {
  const note = missingDataNote(target);
  if (note) return { state: note };
  const state = target.port.inspect();
  return partOf(state, request, (range, keys) => {
    const secrets = secretsOf(target);
    // A validation message in this part may quote a secret that lies outside it.
    const values = new Set<string>();
    hideSecrets(inspectUnmasked(target), secrets, values);
    // A part of `{name: 'password', value}` may leave the name out.
    const nodes = keys.reduce((path, key) => [...path, unwrapped(Reflect.get(Object(path.at(-1)), key))], [
      unwrapped(state),
    ] as unknown[]);
    const describesSecret = (node: unknown): boolean =>
      isObject(node) &&
      NAMING_FIELDS.some((field) => typeof node[field] === 'string' && isSecret(node[field], secrets));
    if (nodes.some(describesSecret)) secrets.push(...VALUE_FIELDS);
    // It is copied as a state with nothing else in it, under the same keys, so that secrets stay hidden.
    const narrowed = snapshot(keys.reduceRight((inner, key) => ({ [key]: inner }), range));
    const copied = keys.reduce<Json | undefined>(
      (outer, key) => (isObject(outer) ? outer[key] : undefined),
      hideSecrets(narrowed, secrets, values),
    );
    return copied === SECRET ? undefined : copied;
  });
}
