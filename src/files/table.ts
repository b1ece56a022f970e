// Finds the table in a grid of cells: its header, its rows and its dates.
import { stamp } from '../util/json.js';
import { pacer } from '../util/pace.js';
import type { TableAttachment } from './attachment.js';
import { dateOrderOf, readDate } from './dates.js';
import { FileError } from './file-error.js';
import { COLUMN_LIMIT, ROW_LIMIT, ROWS_READ } from './limits.js';
import { summaryOf } from './table-summary.js';

export interface Grid {
  name: string;
  sheet?: string;
  rows: string[][];
  /** Its cells were split at a separator, so a row that is too long has been split wrongly. */
  isDelimited?: boolean;
}

interface Line {
  number: number;
  cells: string[];
}

/** How many lines are looked at to find the header. */
const LINES_SAMPLED = 50;
/** An e-mail address, a phone number, a long id or a decimal. No column is named so. */
const DATA = /^(\S+@\S+\.\S+|\+?\d[\d ()-]{6,}|-?\d+[.,]\d+|\d{1,3}|\d{5,})$/;

const reachOf = ({ cells }: Line): number => cells.findLastIndex(Boolean) + 1;
const filledIn = ({ cells }: Line): number => cells.filter(Boolean).length;
const medianOf = (numbers: number[]): number => numbers.sort((a, b) => a - b)[Math.floor(numbers.length / 2)]!;
const letterOf = (index: number): string =>
  (index >= 26 ? letterOf(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));

/** The index of the first line that is as wide as the table. Titles and notes above it are narrower. */
function tableStart(lines: Line[]): number {
  const sample = lines.slice(0, LINES_SAMPLED);
  const widest = sample.filter((line) => filledIn(line) > 1);
  if (widest.length < 2) return 0;
  const [reach, filled] = [medianOf(widest.map(reachOf)), medianOf(widest.map(filledIn))];
  const start = sample.findIndex((line) => reachOf(line) >= reach && filledIn(line) > filled / 2);
  // A header may lack the name of its last column.
  const above = sample[start - 1];
  return above && isData(sample[start]!) && filledIn(above) > 1 && !isData(above) ? start - 1 : start;
}

const isData = ({ cells }: Line): boolean => cells.some((cell) => DATA.test(cell) || readDate(cell, 'ymd'));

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
  const start = tableStart(all);
  const hasHeader = !isData(all[start]!) || (all[start + 1] !== undefined && namesData(all[start]!, all[start + 1]!));
  const header = hasHeader ? all[start]!.cells : [];
  const repeatsHeader = ({ cells }: Line): boolean =>
    header.length > 1 && header.every((cell, at) => cell === (cells[at] ?? ''));
  const lines = all.slice(hasHeader ? start + 1 : start).filter((line) => !repeatsHeader(line));
  if (!lines.length) return;
  const mayBeCut = grid.rows.length >= ROWS_READ && all.at(-1)!.number > ROWS_READ - ROW_LIMIT;
  if (lines.length > ROW_LIMIT || mayBeCut) throw new FileError('rows', { name });
  const tooLong = grid.isDelimited && hasHeader && lines.find((line) => reachOf(line) > header.length);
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
  };
  return { type: 'table', name, ...table, rowNumbers, summary: summaryOf(table, secrets) };
}

/** Whether `line` has a word where the next line has data. Then it is a header, though some of its names are numbers. */
const namesData = (line: Line, next: Line): boolean =>
  line.cells.some((cell, at) => /^\p{L}[^@\d]*$/u.test(cell) && DATA.test(next.cells[at] ?? ''));
