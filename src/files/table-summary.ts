// What the model is shown of a table. Its size does not depend on the number of rows.
import { fit } from '../util/fit.js';
import type { JsonObject } from '../util/json.js';
import { isSecret, SECRET } from '../util/secrets.js';
import type { TableAttachment } from './attachment.js';

const ROWS_SHOWN = 5;
const CELL_LENGTH = 60;
/** A column with this few different values is probably a choice, whose values the model may have to translate. */
const CHOICES_SHOWN = 12;
const PART_LIMIT = 1500;

type Table = Pick<TableAttachment, 'id' | 'columns' | 'rows' | 'ambiguousDates' | 'unsureHeader'>;

/** Headers often add a mark or a hint to the name, as in "Password (required)". */
export const isSecretColumn = (column: string, secrets: readonly string[]): boolean =>
  isSecret(column, secrets) || isSecret(column.replace(/[(（].*/, ''), secrets);

export function summaryOf(table: Table, secrets: readonly string[]): JsonObject {
  const { id, columns, rows, ambiguousDates, unsureHeader } = table;
  const hidden = columns.map((column) => isSecretColumn(column, secrets));
  const shown = (cell: string, at: number): string =>
    cell && hidden[at] ? SECRET : cell.length > CELL_LENGTH ? `${[...cell].slice(0, CELL_LENGTH).join('')}…` : cell;
  const choices = columns.flatMap((column, at) => {
    const values = new Set(rows.map((row) => row[at]!).filter(Boolean));
    const isChoice = !hidden[at] && rows.length > ROWS_SHOWN && values.size > 0 && values.size <= CHOICES_SHOWN;
    return isChoice && values.size < rows.length ? [[column, [...values].map((value) => shown(value, at))]] : [];
  });
  const firstRows = rows.slice(0, ROWS_SHOWN).map((row) => row.map(shown));
  return {
    id,
    columns,
    ...(unsureHeader && {
      note: 'If "columns" is a row of data and not a header, add "_noHeader": true to the input.',
    }),
    rowCount: rows.length,
    firstRows: fit(firstRows, PART_LIMIT),
    ...(choices.length > 0 && { allValues: fit(Object.fromEntries(choices), PART_LIMIT) }),
    ...(ambiguousDates && { dayOrMonthFirst: ambiguousDates }),
  };
}
