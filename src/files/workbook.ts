// Reads .xlsx and .xls workbooks with hucre.
import { EncryptedFileError, formatValue, read, type CellValue, type Sheet } from 'hucre';
import { pacer } from '../util/pace.js';
import { dateText } from './dates.js';
import { FileError } from './file-error.js';
import { COLUMN_LIMIT, ROWS_READ } from './limits.js';
import type { Grid } from './table.js';

/** Excel keeps 15 digits of a number, and turns the rest into zeros. */
const EXACT_DIGITS = 15;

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
  // Such a format is how a number keeps its leading zeros.
  if (/^0[0\\ -]+$/.test(format) && Number.isInteger(value)) return formatValue(value, format);
  return String(Number(value.toPrecision(EXACT_DIGITS)));
}

async function rowsOf({ rows, cells, merges = [] }: Sheet): Promise<string[][]> {
  const pace = pacer();
  const texts: string[][] = [];
  for (const [row, values] of rows.entries()) {
    const width = Math.min(values.findLastIndex((value) => value !== null) + 1, COLUMN_LIMIT * 2);
    texts.push(values.slice(0, width).map((value, at) => cellText(value, cells?.get(`${row},${at}`)?.style?.numFmt)));
    await pace();
  }
  // A cell that is merged downwards belongs to each of its rows.
  for (const { startRow, endRow, startCol, endCol } of merges) {
    const text = startCol === endCol && texts[startRow]?.[startCol];
    if (text) for (const row of texts.slice(startRow, endRow + 1)) row[startCol] = text;
  }
  return texts;
}

/** One grid for each sheet that is not hidden. */
export async function workbookGrids(bytes: Uint8Array, name: string): Promise<Grid[]> {
  const { sheets } = await read(bytes, { readStyles: true, maxRows: ROWS_READ }).catch((error) => {
    throw new FileError(error instanceof EncryptedFileError ? 'password' : 'workbook', { name });
  });
  const grids: Grid[] = [];
  for (const sheet of sheets) {
    if (!sheet.hidden && !sheet.veryHidden) grids.push({ name, sheet: sheet.name, rows: await rowsOf(sheet) });
  }
  return grids;
}
