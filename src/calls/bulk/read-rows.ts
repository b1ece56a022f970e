// Reads the input of a bulk call: a list of rows, or an attached table with the column of each field.
import type { TableAttachment } from '../../files/attachment.js';
import { readDate, type DateOrder } from '../../files/dates.js';
import { ROW_LIMIT } from '../../files/limits.js';
import { isObject, parseJson, type Json, type JsonObject } from '../../util/json.js';
import type { Issue } from '../parse-call.js';
import { cellReader } from './cell-values.js';

export interface GivenRow {
  row: number;
  input: JsonObject;
  /** Cells that could not be read. */
  issues: Issue[];
}

export interface GivenRows {
  count: number;
  /** Builds one row, so that the work can be spread over time. */
  rowAt(index: number): GivenRow;
  table?: TableAttachment;
  /** The column of each field. */
  columns?: Record<string, string>;
}

const wrong = (field: string, message: string): Issue => ({ path: `$.${field}`, message });

/** Some models write a list or an object as a string that holds its JSON. */
const decoded = (value?: Json): Json | undefined => (typeof value === 'string' ? parseJson(value) : value);

const fieldOf = (object: Json | undefined, name: string): Json | undefined =>
  isObject(object) && Object.hasOwn(object, name) ? object[name] : undefined;

/** The table with its header as its first row, if that may be a record. The columns keep their names. */
function withHeaderAsRow({ unsureHeader, ...table }: TableAttachment): TableAttachment {
  if (!unsureHeader) return table;
  const { cells, number } = unsureHeader;
  return { ...table, rows: [cells, ...table.rows], rowNumbers: [number, ...table.rowNumbers] };
}

/** Returns the rows, or what is wrong with the call as a whole. `schema` is the action's own. */
export function readRows(input: JsonObject, schema: JsonObject, tables: TableAttachment[]): GivenRows | Issue {
  const { _rows, _table, _columns, _values, _dateOrder, _again, _noHeader, ...shared } = input;
  if (_table !== undefined && _rows !== undefined) return wrong('_rows', 'Give "_rows" or "_table", not both.');
  if (_rows !== undefined) return listRows(decoded(_rows), shared);

  const attached = tables.findLast(({ id, name }) => _table === id || _table === name);
  if (!attached) {
    const ids = tables.map(({ id }) => id).join(', ');
    return wrong('_table', ids ? `Must be one of: ${ids}.` : 'No table is attached. Ask the user to attach it.');
  }
  if (!attached.rows.length) return wrong('_table', 'Its rows are no longer stored. Ask the user to attach it again.');
  const table = decoded(_noHeader) === true ? withHeaderAsRow(attached) : attached;
  const columns = decoded(_columns);
  if (!isObject(columns) || !Object.keys(columns).length)
    return wrong('_columns', 'Must give a column for each field, as {"field": "column"}.');
  const order: DateOrder | undefined = _dateOrder === 'dmy' || _dateOrder === 'mdy' ? _dateOrder : undefined;
  const { properties, additionalProperties } = schema;
  for (const [field, column] of Object.entries(columns)) {
    const path = `_columns.${field}`;
    if (typeof column !== 'string' || !table.columns.includes(column))
      return wrong(path, `Must be one of the columns: ${JSON.stringify(table.columns)}.`);
    // A validator would drop such a field, and the column's data would be lost without a word.
    if (isObject(properties) && !additionalProperties && !Object.hasOwn(properties, field))
      return wrong(path, 'The action has no such field.');
    if (!order && table.ambiguousDates?.includes(column))
      return wrong(
        path,
        'Its dates may be day-first or month-first. Ask the user, then set "_dateOrder" to "dmy" or "mdy".',
      );
  }

  const values = decoded(_values);
  const fields = Object.entries(columns as Record<string, string>).map(([field, column]) => {
    const at = table.columns.indexOf(column);
    const cells = table.rows.map((row) => row[at] ?? '');
    const dateOrder = table.ambiguousDates?.includes(column) && order;
    return { field, cells, dateOrder, read: cellReader(fieldOf(properties, field), cells) };
  });
  function rowAt(index: number): GivenRow {
    const entries: [string, Json][] = [];
    const issues: Issue[] = [];
    for (const { field, cells, dateOrder, read } of fields) {
      const text = (dateOrder && readDate(cells[index]!, dateOrder)) || cells[index]!;
      const mapped = fieldOf(fieldOf(values, field), text);
      if (mapped === undefined && !text) continue;
      const cell = mapped === undefined ? read(text) : { value: mapped };
      entries.push([field, 'value' in cell ? cell.value : text]);
      if ('problem' in cell) issues.push(wrong(field, cell.problem));
    }
    return { row: table.rowNumbers[index]!, input: { ...shared, ...Object.fromEntries(entries) }, issues };
  }
  return { count: table.rows.length, rowAt, table, columns: columns as Record<string, string> };
}

function listRows(rows: Json | undefined, shared: JsonObject): GivenRows | Issue {
  if (!Array.isArray(rows) || !rows.length || !rows.every(isObject))
    return wrong('_rows', "Must be a list of one or more objects, each with the action's fields.");
  if (rows.length > ROW_LIMIT) return wrong('_rows', `A call takes at most ${ROW_LIMIT} rows.`);
  return {
    count: rows.length,
    rowAt: (index) => ({ row: index + 1, input: { ...shared, ...(rows[index] as JsonObject) }, issues: [] }),
  };
}
