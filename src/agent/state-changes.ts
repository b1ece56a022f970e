import { diff, idFieldOf, type Change } from '../util/diff.js';
import { isObject, type Json, type JsonObject } from '../util/json.js';
import { pathText } from '../util/json-path.js';

/** A state of up to this many characters is shown whole. A table's page of ten rows is longer. */
const SMALL_STATE = 1000;
const CUT = '[cut at $';

/** The id of the innermost row that a change lies in. The model knows rows by their ids, and counts badly. */
function rowIdOf({ path }: Change, state: Json): Json | undefined {
  let id: Json | undefined;
  let value: Json | undefined = state;
  for (const key of path.slice(0, -1)) {
    value = (value as JsonObject | undefined)?.[key];
    if (typeof key === 'number' && isObject(value)) id = value.id ?? value.key ?? id;
  }
  return id;
}

/** A list's items by a key that tells them apart: a row's id, or else the item itself and which copy of it this is. */
function itemsByKey(list: Json[], idField?: string): Map<string, Json> {
  const copies = new Map<string, number>();
  return new Map(
    list.map((item) => {
      const key = idField && isObject(item) ? `#${item[idField]}` : JSON.stringify(item);
      copies.set(key, (copies.get(key) ?? 0) + 1);
      return [`${copies.get(key)} ${key}`, item];
    }),
  );
}

/** Whether the items that stay in any list have changed their order. A list of changes would not show that. */
function isReordered(before: Json | undefined, after: Json | undefined): boolean {
  if (isObject(before) && isObject(after))
    return Object.keys(after).some((key) => isReordered(before[key], after[key]));
  if (!Array.isArray(before) || !Array.isArray(after)) return false;
  const idField = idFieldOf(before, after);
  const [old, now] = [itemsByKey(before, idField), itemsByKey(after, idField)];
  const oldOrder = [...old.keys()].filter((key) => now.has(key));
  const newOrder = [...now.keys()].filter((key) => old.has(key));
  return newOrder.some((key, index) => key !== oldOrder[index] || isReordered(old.get(key), now.get(key)));
}

/**
 * A state as a result shows it: whole while it is small, and otherwise what changed since the model last saw it.
 * `lastSeen` returns undefined if that is not known.
 */
export function stateOrChanges(state: Json, lastSeen: () => Json | undefined): JsonObject {
  const text = JSON.stringify(state);
  const size = text.length;
  // In a state that the log had to cut, a change may lie in the part that is missing.
  const before = size > SMALL_STATE && !text.includes(CUT) ? lastSeen() : undefined;
  if (before === undefined || JSON.stringify(before).includes(CUT) || isReordered(before, state)) return { state };
  const changes = diff(before, state).map((change) => {
    const { path, before, after } = change;
    return { path: pathText(path), id: rowIdOf(change, state), before, after } as JsonObject;
  });
  return JSON.stringify(changes).length < size / 2 ? { changes } : { state };
}
