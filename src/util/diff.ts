import { isObject, type Json, type JsonObject } from './json.js';

/** One row of a list of objects. */
export interface Row {
  id: string;
  /** For people: its name, title, label or username, or else its id. */
  name: string;
}

/** One difference between two states. With no `before` it was added; with no `after`, removed. */
export interface Change {
  path: (string | number)[];
  before?: Json;
  after?: Json;
  /** The rows that the path goes through, outermost first. */
  rows?: Row[];
}

type Place = Pick<Change, 'path' | 'rows'>;

const NAME_FIELDS = ['name', 'title', 'label', 'username'];
const ID_FIELDS = ['id', 'key', '_id', ...NAME_FIELDS];

const isLabel = (value: unknown): value is string | number =>
  typeof value === 'number' || (typeof value === 'string' && value !== '');

/** What people call a record, if it has a name. */
export const nameOf = (record: JsonObject): string | undefined =>
  NAME_FIELDS.map((field) => record[field])
    .find(isLabel)
    ?.toString();

/** The field that tells the objects of each list apart, if there is one. */
export function idFieldOf(...lists: Json[][]): string | undefined {
  const records = lists.map((list) => list.filter((item): item is JsonObject => isObject(item)));
  if (!records.some(({ length }) => length)) return;
  const identifies = (field: string, rows: JsonObject[]): boolean =>
    rows.every((row) => isLabel(row[field])) && new Set(rows.map((row) => String(row[field]))).size === rows.length;
  return ID_FIELDS.find((field) => records.every((rows) => identifies(field, rows)));
}

export function rowOf(record: JsonObject, idField: string): Row {
  const id = String(record[idField]);
  return { id, name: nameOf(record) ?? id };
}

/** What differs between two states. Rows are matched by id and other items by value, so one insertion is one change. */
export function diff(before: Json | undefined, after: Json | undefined, place: Place = { path: [] }): Change[] {
  if (isObject(before) && isObject(after)) {
    const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
    const field = (object: JsonObject, key: string): Json | undefined =>
      Object.hasOwn(object, key) ? object[key] : undefined;
    return [...keys].flatMap((key) =>
      diff(field(before, key), field(after, key), { ...place, path: [...place.path, key] }),
    );
  }
  if (JSON.stringify(before) === JSON.stringify(after)) return [];
  const idField = Array.isArray(before) && Array.isArray(after) ? idFieldOf(before, after) : undefined;
  const items =
    !Array.isArray(before) || !Array.isArray(after)
      ? []
      : [
          ...(idField ? diffRows(before, after, idField, place) : []),
          ...diffItems(before, after, place, (item) => !idField || !isObject(item)),
        ];
  // Two lists with no difference between their items hold them in another order.
  return items.length ? items : [{ ...place, before, after }];
}

function diffRows(before: Json[], after: Json[], idField: string, { path, rows = [] }: Place): Change[] {
  const byId = (list: Json[]) =>
    new Map(
      list.flatMap((record, index) =>
        isObject(record) ? [[String(record[idField]), { record, index }] as const] : [],
      ),
    );
  const [old, now] = [byId(before), byId(after)];
  return [...new Map([...now, ...old])].flatMap(([id, { record, index }]) =>
    diff(old.get(id)?.record, now.get(id)?.record, {
      path: [...path, now.get(id)?.index ?? index],
      rows: [...rows, rowOf(record, idField)],
    }),
  );
}

function diffItems(before: Json[], after: Json[], place: Place, counts: (item: Json) => boolean): Change[] {
  const removed = unmatched(before, after, counts);
  const added = unmatched(after, before, counts);
  return [...new Set([...removed, ...added])].flatMap((index): Change[] => {
    const at = { ...place, path: [...place.path, index] };
    const [old, now] = [removed.has(index) ? before[index] : undefined, added.has(index) ? after[index] : undefined];
    // Two objects that only share a position are not one record.
    return isObject(old) && isObject(now)
      ? [
          { ...at, before: old },
          { ...at, after: now },
        ]
      : diff(old, now, at);
  });
}

/** The indexes of the `items` that count and have no equal among `others`. */
function unmatched(items: Json[], others: Json[], counts: (item: Json) => boolean): Set<number> {
  const copies = new Map<string, number>();
  for (const text of others.filter(counts).map((other) => JSON.stringify(other)))
    copies.set(text, (copies.get(text) ?? 0) + 1);
  const indexes = new Set<number>();
  items.forEach((item, index) => {
    if (!counts(item)) return;
    const text = JSON.stringify(item);
    const left = copies.get(text) ?? 0;
    if (left) copies.set(text, left - 1);
    else indexes.add(index);
  });
  return indexes;
}
