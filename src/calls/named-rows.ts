// Finds the rows of a state that a call's input names.
import { idFieldOf, rowOf, type Row } from '../util/diff.js';
import { isObject, type Json, type JsonObject } from '../util/json.js';

export interface NamedRow extends Row {
  record: JsonObject;
  /** The path of its list, without indexes. */
  list: string;
}

type Scalar = string | number | boolean | null;

/** Each plain value at any depth, with the name of the nearest field. */
export function leavesOf(value: Json | undefined, field = ''): [field: string, value: Scalar][] {
  if (value === undefined) return [];
  if (value === null || typeof value !== 'object') return [[field, value]];
  return Object.entries(value).flatMap(([key, part]) => leavesOf(part, Array.isArray(value) ? field : key));
}

export const listOf = (path: readonly (string | number)[]): string =>
  path.filter((part) => typeof part === 'string').join('.');

/** Every row that `input` names by its id or its name. */
export function namedRows(state: Json | undefined, input: Json | undefined): NamedRow[] {
  const fieldsByValue = new Map<string, Set<string>>();
  for (const [field, value] of leavesOf(input))
    fieldsByValue.set(String(value), (fieldsByValue.get(String(value)) ?? new Set<string>()).add(field));

  function isNamed(record: JsonObject, idField: string): boolean {
    const id = String(record[idField]);
    return [...(fieldsByValue.get(id) ?? [])].some((field) => {
      if (field === idField || /^(id|key)s?$/.test(field)) return true;
      // A row's own `customerId` points at another record, and any field may happen to hold the number 3.
      return !Object.hasOwn(record, field) && (/(Id|ID|Key|_id|_key)s?$/.test(field) || Number.isNaN(Number(id)));
    });
  }

  function search(node: Json | undefined, path: string[]): NamedRow[] {
    if (isObject(node)) return Object.entries(node).flatMap(([key, field]) => search(field, [...path, key]));
    if (!Array.isArray(node)) return [];
    const idField = idFieldOf(node);
    const records = idField ? node.filter((item): item is JsonObject => isObject(item)) : [];
    let named = records.filter((record) => isNamed(record, idField!));
    if (!named.length) {
      // A name stands for a row only if no other row has it.
      const byName = records.filter((record) => {
        const { name } = rowOf(record, idField!);
        return [...(fieldsByValue.get(name) ?? [])].some((field) => record[field] === name);
      });
      if (byName.length === 1 && !leavesOf(input).some(([field]) => field === idField)) named = byName;
    }
    const here = named.map((record) => ({ ...rowOf(record, idField!), record, list: listOf(path) }));
    return [...here, ...node.flatMap((item) => search(item, path))];
  }

  return fieldsByValue.size ? search(state, []) : [];
}

/** The rows that a call is about. None if its input fits rows of several lists, where any choice would be a guess. */
export function rowsOfCall(state: Json | undefined, input: Json | undefined): NamedRow[] {
  const named = namedRows(state, input);
  const distinct = [...new Map(named.map((row) => [JSON.stringify([row.id, row.name]), row])).values()];
  return new Set(distinct.map(({ id }) => id)).size === distinct.length ? distinct : [];
}
