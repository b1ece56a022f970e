import { ATTACHMENT_LIMIT, CELL_TEXT_LIMIT, COLUMN_LIMIT, FILE_MEGABYTES, ROW_LIMIT, TEXT_LIMIT } from './limits.js';

export const FILE_PROBLEMS = {
  type: '{name} is not a kind of file that can be attached here.',
  size: `{name} is larger than ${FILE_MEGABYTES} MB.`,
  unreadable: '{name} could not be read. It may be a folder, or have been moved.',
  empty: '{name} is empty, or has only a header.',
  rows: `{name} has more than ${ROW_LIMIT.toLocaleString('en')} rows. Split it into several files.`,
  columns: `{name} has more than ${COLUMN_LIMIT} columns.`,
  cells: `With {name}, the tables of this message would pass ${CELL_TEXT_LIMIT.toLocaleString('en')} characters.`,
  text: `With {name}, the text files of this message would pass ${TEXT_LIMIT.toLocaleString('en')} characters.`,
  count: `With {name}, this message would have more than ${ATTACHMENT_LIMIT} files and sheets.`,
  encoding: '{name} is not text, or it mixes encodings. Save it as UTF-8.',
  ambiguous: '{name} is not UTF-8, and its text fits several encodings. Save it as UTF-8 or as .xlsx.',
  quote: 'In {name}, row {row} opens a quotation mark that is never closed.',
  ragged: 'In {name}, row {row} has more cells than the header. A cell that holds the separator needs quotation marks.',
  password: '{name} is protected by a password. Save a copy without one.',
  workbook: '{name} is damaged, or is not a real Excel workbook. Open it in Excel and save it as .xlsx.',
};

export type FileProblem = keyof typeof FILE_PROBLEMS;

/** Why a file cannot be attached. `code` and `values` let a chat say it in another language. */
export class FileError extends Error {
  override name = 'FileError';
  readonly code: FileProblem;
  readonly values: Record<string, string | number>;

  constructor(code: FileProblem, values: FileError['values']) {
    super(FILE_PROBLEMS[code].replace(/\{(name|row)\}/g, (_, key: 'name' | 'row') => String(values[key])));
    this.code = code;
    this.values = values;
  }
}
