import { isObject, type Json } from './json.js';

/** One difference between two states. With no `before` it was added; with no `after`, removed. */
export interface Change {
  path: (string | number)[];
  before?: Json;
  after?: Json;
}

/** What differs between two states. Array items are matched by value, so one insertion is one change. */
export function diff(before: Json | undefined, after: Json | undefined, path: Change['path'] = []): Change[] {
  if (isObject(before) && isObject(after)) {
    const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
    const field = (object: Record<string, Json>, key: string): Json | undefined =>
      Object.hasOwn(object, key) ? object[key] : undefined;
    return [...keys].flatMap((key) => diff(field(before, key), field(after, key), [...path, key]));
  }
  if (JSON.stringify(before) === JSON.stringify(after)) return [];
  return Array.isArray(before) && Array.isArray(after) ? diffItems(before, after, path) : [{ path, before, after }];
}

function diffItems(before: Json[], after: Json[], path: Change['path']): Change[] {
  const removed = unmatched(before, after);
  const added = unmatched(after, before);
  // The same items in another order.
  if (!removed.size && !added.size) return [{ path, before, after }];
  return [...new Set([...removed, ...added])].flatMap((index) =>
    diff(removed.has(index) ? before[index] : undefined, added.has(index) ? after[index] : undefined, [...path, index]),
  );
}

/** The indexes of the `items` that have no equal among `others`. */
function unmatched(items: Json[], others: Json[]): Set<number> {
  const counts = new Map<string, number>();
  for (const text of others.map((other) => JSON.stringify(other))) counts.set(text, (counts.get(text) ?? 0) + 1);
  const indexes = new Set<number>();
  items.forEach((item, index) => {
    const text = JSON.stringify(item);
    const left = counts.get(text) ?? 0;
    if (left) counts.set(text, left - 1);
    else indexes.add(index);
  });
  return indexes;
}
