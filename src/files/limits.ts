/** Rows of one table, and of one call. */
export const ROW_LIMIT = 10_000;
export const COLUMN_LIMIT = 100;
/** Characters in the cells of one message's tables, which are stored with its thread. */
export const CELL_TEXT_LIMIT = 2_000_000;
/** Characters of one message's text files. The model reads them whole. */
export const TEXT_LIMIT = 50_000;
export const FILE_MEGABYTES = 5;
/** Text files and tables in one message. Each sheet of a workbook counts. */
export const ATTACHMENT_LIMIT = 10;
/** A reader stops after this many rows. That leaves room for titles and empty rows. */
export const ROWS_READ = ROW_LIMIT * 3;
