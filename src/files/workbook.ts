// Turns the sheets of a workbook into grids of text. hucre reads .xlsx.
import { formatValue, read, type CellValue } from 'hucre';
import { pacer } from '../util/pace.js';
import { dateText } from './dates.js';
import { FileError } from './file-error.js';
import { COLUMN_LIMIT, ROWS_READ } from './limits.js';
import type { Grid } from './table.js';
import { xlsSheets, type ReadSheet } from './xls.js';

/** Excel keeps 15 digits of a number, and turns the rest into zeros. */
const EXACT_DIGITS = 15;

/** The first byte of an .xls file, and of any workbook that has a password. */
const COMPOUND_FILE = 0xd0;

/** Whether a number format pads with zeros, as `000000`, `000-0000` and `"No."0000` do. */
const padsWithZeros = (format: string): boolean =>
  /^00+(;|$)/.test(format.replace(/"[^"]*"|\[[^\]]*\]|[\\_].|[ ()/-]/g, ''));

function cellText(value: CellValue, format = ''): string {
  if (value instanceof Date) {
    const text = dateText(new Date(Math.round(value.getTime() / 1000) * 1000));
    // A time with no date is stored as a time on Excel's day zero.
    return text < '1900' ? text.slice(11) || '00:00:00' : text;
  }
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  if (typeof value !== 'number') return value ?? '';
  // It is written as Excel writes it, so that a call can refuse it for a rounded id.
  if (Math.abs(value) >= 10 ** EXACT_DIGITS) return value.toExponential().toUpperCase();
  if (Number.isInteger(value) && padsWithZeros(format)) return formatValue(value, format);
  return String(Number(value.toPrecision(EXACT_DIGITS)));
}

async function rowsOf({ rows, formatAt, merges = [] }: ReadSheet): Promise<string[][]> {
  const pace = pacer();
  const texts: string[][] = [];
  for (const [row, values] of rows.entries()) {
    const width = Math.min(values.findLastIndex((value) => value !== null) + 1, COLUMN_LIMIT * 2);
    texts.push(values.slice(0, width).map((value, at) => cellText(value, formatAt(row, at))));
    await pace();
  }
  // A cell that is merged downwards belongs to each of its rows.
  for (const { startRow, endRow, startCol, endCol } of merges) {
    const text = startCol === endCol && texts[startRow]?.[startCol];
    if (text) for (const row of texts.slice(startRow, endRow + 1)) row[startCol] = text;
  }
  return texts;
}

async function xlsxSheets(bytes: Uint8Array): Promise<ReadSheet[]> {
  const { sheets } = await read(bytes, { readStyles: true, maxRows: ROWS_READ });
  return sheets.map((sheet) => ({
    ...sheet,
    hidden: sheet.hidden || sheet.veryHidden,
    formatAt: (row, column) => sheet.cells?.get(`${row},${column}`)?.style?.numFmt,
  }));
}

/** One grid for each sheet that is not hidden. */
export async function workbookGrids(bytes: Uint8Array, name: string): Promise<Grid[]> {
  const sheetJs = bytes[0] === COMPOUND_FILE && (await import('@e965/xlsx'));
  let sheets: ReadSheet[];
  try {
    sheets = sheetJs ? xlsSheets(bytes, sheetJs.read) : await xlsxSheets(bytes);
  } catch (error) {
    throw new FileError(/password|encrypt/i.test(String(error)) ? 'password' : 'workbook', { name });
  }
  const grids: Grid[] = [];
  for (const sheet of sheets) if (!sheet.hidden) grids.push({ name, sheet: sheet.name, rows: await rowsOf(sheet) });
  return grids;
}
