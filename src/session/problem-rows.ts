// The rows of a bulk call that did not go through, as a file to correct and attach again.
import type { ThreadEvent } from '../agent/events.js';
import { tablesIn } from '../calls/bulk/earlier-rows.js';
import { isProblem } from '../calls/bulk/row-receipts.js';
import type { BulkRow, RowReceipt } from '../calls/call-events.js';
import { isSecretColumn } from '../files/table-summary.js';
import { isObject, type Json } from '../util/json.js';
import { isSecret, SECRET } from '../util/secrets.js';
import type { BulkRows, CallPart } from './call-part.js';

export interface ProblemWords {
  /** The headers of the columns that are added. */
  headers: [row: string, status: string, problem: string];
  describe(receipt: RowReceipt): [status: string, problem: string];
}

const PLAIN_WORDS: ProblemWords = {
  headers: ['Row', 'Status', 'Problem'],
  describe: ({ status, code, reason, fields = {} }) => [
    status,
    [reason ?? code, ...Object.entries(fields).map((field) => field.join(': '))].filter(Boolean).join('; '),
  ],
};

interface Cells {
  columns: string[];
  cellsOf(row: BulkRow): string[];
}

/** The names of all the fields that the rows have, in the order in which they first come. */
export const fieldsOfRows = (rows: readonly BulkRow[]): string[] => [
  ...new Set(rows.flatMap(({ input }) => (isObject(input) ? Object.keys(input) : []))),
];

function inputCells({ rows }: BulkRows): Cells {
  const columns = fieldsOfRows(rows);
  const textOf = (value?: Json): string =>
    typeof value === 'object' && value ? JSON.stringify(value) : `${value ?? ''}`;
  return { columns, cellsOf: ({ input }) => columns.map((field) => textOf(isObject(input) ? input[field] : '')) };
}

/** Undefined if the rows came from a list, or the log no longer holds their table. */
function tableCells(
  bulk: BulkRows,
  events: readonly ThreadEvent[],
  secrets: readonly string[] = [],
): Cells | undefined {
  const table = tablesIn(events).find(({ id, rows }) => id === bulk.table && rows.length);
  if (!table) return;
  const mapped = Object.entries(bulk.columns ?? {}).flatMap(([field, column]) =>
    isSecret(field, secrets) ? column : [],
  );
  const hidden = table.columns.map((column) => mapped.includes(column) || isSecretColumn(column, secrets));
  const byNumber = new Map(table.rowNumbers.map((number, index) => [number, table.rows[index]!]));
  if (table.unsureHeader) byNumber.set(table.unsureHeader.number, table.unsureHeader.cells);
  return {
    columns: table.columns,
    cellsOf: ({ row }) => byNumber.get(row)!.map((cell, at) => (cell && hidden[at] ? SECRET : cell)),
  };
}

/**
 * The failed, refused and unknown rows of a bulk call as CSV, each with its cause. A table's rows keep its columns.
 * Secrets are hidden, and no cell is a formula. Rejects if the code that writes CSV cannot be loaded.
 * @example
 * if (part.bulk) save(new Blob([await problemRowsCsv(part, session.events)], { type: 'text/csv' }));
 */
export async function problemRowsCsv(
  { bulk, subject }: Pick<CallPart, 'bulk' | 'subject'>,
  events: readonly ThreadEvent[],
  words = PLAIN_WORDS,
): Promise<string> {
  if (!bulk) throw new TypeError('problemRowsCsv(part, events): "part" must be the part of a bulk call.');
  const { csvText } = await import('../files/csv.js');
  const { columns, cellsOf } = tableCells(bulk, events, subject.secrets) ?? inputCells(bulk);
  const lines = bulk.rows.flatMap((row, index) => {
    const receipt = bulk.receipts[index] ?? null;
    return isProblem(receipt) ? [[...cellsOf(row), `${row.row}`, ...words.describe(receipt)]] : [];
  });
  return csvText([[...columns, ...words.headers], ...lines]);
}
