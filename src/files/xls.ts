// Reads .xls workbooks with SheetJS. hucre reads them too, but without their number formats and hidden sheets.
import type { CellObject, read as readWorkbook } from '@e965/xlsx';
import type { CellValue, Sheet } from 'hucre';
import { ROWS_READ } from './limits.js';

/** What is needed of a sheet, whichever library has read it. */
export interface ReadSheet extends Pick<Sheet, 'name' | 'rows' | 'merges' | 'hidden'> {
  formatAt(row: number, column: number): string | undefined;
}

const valueOf = (cell?: CellObject): CellValue => (cell?.t === 'e' ? cell.w : cell?.v) ?? null;

export function xlsSheets(bytes: Uint8Array, read: typeof readWorkbook): ReadSheet[] {
  const book = read(bytes, { dense: true, cellNF: true, cellDates: true, sheetRows: ROWS_READ });
  return book.SheetNames.map((name, index) => {
    const { '!data': cells = [], '!merges': merges = [] } = book.Sheets[name] ?? {};
    return {
      name,
      hidden: Boolean(book.Workbook?.Sheets?.[index]?.Hidden),
      rows: Array.from(cells, (row) => Array.from(row ?? [], valueOf)),
      merges: merges.map(({ s, e }) => ({ startRow: s.r, startCol: s.c, endRow: e.r, endCol: e.c })),
      formatAt: (row, column) => cells[row]?.[column]?.z?.toString(),
    };
  });
}
