// Makes a table of a grid of cells: named columns, and rows of text with their dates in one form.
import { stamp } from '../util/json.js';
import { pacer } from '../util/pace.js';
import type { TableAttachment } from './attachment.js';
import { dateOrderOf, readDate } from './dates.js';
import { FileError } from './file-error.js';
import { tableLayoutOf, reachOf, type Line } from './layout.js';
import { COLUMN_LIMIT, ROW_LIMIT, ROWS_READ } from './limits.js';
import { summaryOf } from './table-summary.js';

export interface Grid {
  name: string;
  sheet?: string;
  rows: string[][];
  /** Its cells were split at a separator, so a row that is too long has been split wrongly. */
  isDelimited?: boolean;
}

const letterOf = (index: number): string =>
  (index >= 26 ? letterOf(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));

/** A column with no name gets its letter, and a name that is used twice gets it too. */
function columnNames(header: string[], kept: number[]): string[] {
  const names = kept.map((at) => (header[at] ?? '').replace(/\s+/g, ' ').slice(0, 100));
  return names.map((name, index) => {
    const letter = letterOf(kept[index]!);
    return !name ? `Column ${letter}` : names.indexOf(name) < index ? `${name} (${letter})` : name;
  });
}

/** Undefined if the grid has no rows under a header. The model is shown no value of a column named in `secrets`. */
export async function tableOf(grid: Grid, secrets: readonly string[]): Promise<TableAttachment | undefined> {
  const name = grid.sheet === undefined ? grid.name : `${grid.name} · ${grid.sheet}`;
  const pace = pacer();
  const all: Line[] = [];
  for (const [index, row] of grid.rows.entries()) {
    const cells = Array.from(row, (cell = '') =>
      cell
        .replace(/\r\n?/g, '\n')
        .replace(/^[\s\u200b]+/, '')
        .trimEnd(),
    );
    if (cells.some(Boolean)) all.push({ number: index + 1, cells });
    await pace();
  }
  if (!all.length) return;
  const { header, unsure, records: lines } = tableLayoutOf(all);
  if (!lines.length) return;
  const mayBeCut = grid.rows.length >= ROWS_READ && all.at(-1)!.number > ROWS_READ - ROW_LIMIT;
  if (lines.length > ROW_LIMIT || mayBeCut) throw new FileError('rows', { name });
  const tooLong = grid.isDelimited && header.length > 0 && lines.find((line) => reachOf(line) > header.length);
  if (tooLong) throw new FileError('ragged', { name, row: tooLong.number });

  const width = lines.reduce((most, line) => Math.max(most, reachOf(line)), header.findLastIndex(Boolean) + 1);
  if (width > COLUMN_LIMIT) throw new FileError('columns', { name });
  const kept = [...Array(width).keys()].filter((at) => header[at] || lines.some(({ cells }) => cells[at]));
  const columns = columnNames(header, kept);
  const rows = lines.map(({ cells }) => kept.map((at) => cells[at] ?? ''));
  const ambiguousDates: string[] = [];
  for (const [at, column] of columns.entries()) {
    const order = dateOrderOf(rows.map((row) => row[at]!));
    if (order === 'ambiguous') ambiguousDates.push(column);
    else if (order) for (const row of rows) row[at] = readDate(row[at]!, order) ?? row[at]!;
    await pace();
  }
  const rowNumbers = lines.map(({ number }) => number);
  const table = {
    id: `table-${stamp([columns, rows, rowNumbers])}`,
    columns,
    rows,
    ...(ambiguousDates.length > 0 && { ambiguousDates }),
    ...(unsure && { unsureHeader: { number: unsure.number, cells: kept.map((at) => header[at] ?? '') } }),
  };
  return { type: 'table', name, ...table, rowNumbers, summary: summaryOf(table, secrets) };
}
