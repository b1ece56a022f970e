// Reads and writes CSV and TSV with hucre.
import { parseCsv, writeCsv } from 'hucre/csv';
import { FileError } from './file-error.js';
import { ROWS_READ } from './limits.js';
import type { Grid } from './table.js';

/** A last line of ours. An open quotation mark swallows it, together with every row after its own. */
const END = '\0';

/** Without a `delimiter`, the library finds it. */
export function csvGrid(text: string, name: string, delimiter?: string): Grid {
  const options = { delimiter, unescapeFormulae: true, maxRows: ROWS_READ };
  const rows = parseCsv(`${text}\n${END}`, options) as string[][];
  if (rows.at(-1)?.[0] === END) rows.pop();
  else if (rows.length < ROWS_READ) throw new FileError('quote', { name, row: rows.length });
  // Exports write ="007" so that Excel keeps the zeros.
  return { name, isDelimited: true, rows: rows.map((row) => row.map((cell) => cell.replace(/^="(.*)"$/, '$1'))) };
}

/** CSV that Excel opens as UTF-8, and in which no cell is a formula. */
export const csvText = (rows: string[][]): string =>
  writeCsv(
    // Excel also runs a formula that follows spaces, or that starts with a full-width sign.
    rows.map((row) => row.map((cell) => (/^( +[=+\-@]|\s*[＝＋－＠])/.test(cell) ? `'${cell}` : cell))),
    { bom: true, escapeFormulae: true, quoteStyle: 'all' },
  );
