// Tells a table's header and records from what people put around them: titles, units and totals.
import { readDate } from './dates.js';

/** A row that is not empty, with its number in the file. */
export interface Line {
  number: number;
  cells: string[];
}

/** How many lines are looked at to find the header. */
const LINES_SAMPLED = 50;
/** An e-mail address, a phone number, or a number that is not a year. No column is named so. */
const DATA = /^([^\s@]+@[^\s@]+|\+?\d[\d ()-]{6,}|-?\d+[.,]\d+|\d{1,3}|\d{5,})$/;
const TOTAL = /^((grand )?totals?|sum|合\s*计|总\s*计)[:：]?$/i;

export const reachOf = ({ cells }: Line): number => cells.findLastIndex(Boolean) + 1;
const filledIn = ({ cells }: Line): number => cells.filter(Boolean).length;
const medianOf = (numbers: number[]): number => numbers.sort((a, b) => a - b)[Math.floor((numbers.length - 1) / 2)]!;
const isData = (cell: string): boolean => DATA.test(cell) || Boolean(readDate(cell, 'ymd'));
const hasData = ({ cells }: Line): boolean => cells.some(isData);
const numberIn = (cell = ''): number => Number(cell.replace(/[,\s]/g, ''));

/** The index of the first line that is as wide as the table. Titles and notes above it are narrower. */
function tableStart(lines: Line[]): number {
  const sample = lines.slice(0, LINES_SAMPLED);
  const wide = sample.filter((line) => filledIn(line) > 1);
  if (wide.length < 2) return 0;
  const [reach, filled] = [medianOf(wide.map(reachOf)), medianOf(wide.map(filledIn))];
  const start = sample.findIndex((line) => reachOf(line) >= reach && filledIn(line) > filled / 2);
  // A header may lack the name of its last column.
  const above = sample[start - 1];
  return above && hasData(sample[start]!) && filledIn(above) > 1 && !hasData(above) ? start - 1 : start;
}

/** A word above a number, an address or a date is surely a column's name. */
const namesData = ({ cells }: Line, next?: Line): boolean =>
  cells.some((cell, at) => /^\p{L}[^@\d]*$/u.test(cell) && isData(next?.cells[at] ?? ''));

/** A header may have numbers among its names, but then it has a word above some column of data. */
const isHeader = (line: Line, next?: Line): boolean => !hasData(line) || namesData(line, next);

/** It has only short words, each above a number. */
const isUnits = ({ cells }: Line, next?: Line): boolean =>
  !cells[0] &&
  cells.every((cell, at) => !cell || (/^\D{1,8}$/.test(cell) && /^-?\d[\d.,]*$/.test(next?.cells[at] ?? '')));

/** It says so, and one of its numbers is the sum of its column. A record that is only named "Total" stays. */
function isTotal({ cells }: Line, records: Line[]): boolean {
  const sumOf = (at: number): number => records.reduce((sum, line) => sum + numberIn(line.cells[at]), 0);
  return (
    cells.some((cell) => TOTAL.test(cell)) &&
    cells.some((cell, at) => cell && Math.abs(numberIn(cell) - sumOf(at)) < 0.01)
  );
}

export interface Layout {
  /** Empty if the first line is a record already. */
  header: string[];
  /** The header's line, if it looks like the records below it and may be one of them. */
  unsure?: Line;
  records: Line[];
}

/** `lines` must not be empty. */
export function tableLayoutOf(lines: Line[]): Layout {
  const table = lines.slice(tableStart(lines));
  const first = isHeader(table[0]!, table[1]) ? table.shift() : undefined;
  const header = first?.cells ?? [];
  // Files that were joined repeat their header, and text from a chat ends with a code fence.
  const isFiller = ({ cells }: Line): boolean =>
    header.length > 1 && (header.every((cell, at) => cell === (cells[at] ?? '')) || cells.join('') === '```');
  const records = table.filter((line) => !isFiller(line));
  if (records[0] && isUnits(records[0], records[1])) records.shift();
  if (records.length > 2 && isTotal(records.at(-1)!, records.slice(0, -1))) records.pop();
  return { header, unsure: first && !namesData(first, records[0]) ? first : undefined, records };
}
