// Turns a cell's text into the type that its field asks for. A text field gets the text as it was written.
import { isObject, type Json, type JsonObject } from '../../util/json.js';
import { inexactNumbers } from '../exact-numbers.js';

export type CellValue = { value: Json } | { problem: string };

const POINT_NUMBER = /^[-+]?(\d+|[1-9]\d{0,2}([, ']\d{3})+)?(\.\d+)?$/;
const COMMA_NUMBER = /^[-+]?(\d+|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?$/;
/** What a spreadsheet leaves of an id that it took for a number. */
const ROUNDED_ID = /^\d([.,]\d+)?E\+(1[1-9]|[2-9]\d)$/i;
const YES = /^(true|yes|y|1|是)$/i;
const NO = /^(false|no|n|0|否)$/i;

/** The schema and each of its alternatives. */
const variantsOf = (schema: Json | undefined): JsonObject[] =>
  isObject(schema) ? [schema, ...[schema.anyOf, schema.oneOf].flat().flatMap(variantsOf)] : [];

/** Full-width digits and the spaces that group digits become plain ones. */
const plain = (text: string): string => text.normalize('NFKC').replace('−', '-');

function numberReader(cells: readonly string[]): (text: string) => CellValue {
  const onlyFits = (one: RegExp, other: RegExp): boolean =>
    cells.some((cell) => one.test(plain(cell)) && !other.test(plain(cell)));
  const [usesPoint, usesComma] = [onlyFits(POINT_NUMBER, COMMA_NUMBER), onlyFits(COMMA_NUMBER, POINT_NUMBER)];
  return (written) => {
    const text = plain(written);
    const [fitsPoint, fitsComma] = [POINT_NUMBER.test(text), COMMA_NUMBER.test(text)];
    if (fitsPoint && fitsComma && usesPoint === usesComma && (usesPoint ? /[.,]/ : /,/).test(text))
      return { problem: `"${written}" can be read as a decimal or as thousands. Write it without grouping.` };
    const hasDecimalComma = fitsComma && (!fitsPoint || (usesComma && !usesPoint));
    const digits = hasDecimalComma ? text.replace(/[. ']/g, '').replace(',', '.') : text.replace(/[, ']/g, '');
    if (!/\d/.test(text) || !(fitsPoint || fitsComma || /^-?\d(\.\d+)?e[-+]?\d\d?$/i.test(text)))
      return { problem: `"${written}" is not a number.` };
    if (inexactNumbers(digits).size) return { problem: `"${written}" has more digits than a number keeps.` };
    return { value: Number(digits) };
  };
}

/** Returns the reader of one column. All of its `cells` together show which mark starts the decimals. */
export function cellReader(schema: Json | undefined, cells: readonly string[]): (text: string) => CellValue {
  const variants = variantsOf(schema);
  const types = variants.flatMap(({ type }) => type ?? []);
  const choices = variants.flatMap((variant) => variant.enum ?? variant.const ?? []);
  const isText = types.includes('string');
  const readNumber = !isText && types.some((type) => type === 'number' || type === 'integer') && numberReader(cells);
  return (text) => {
    const alike = choices.filter((choice) => String(choice).toLowerCase() === text.toLowerCase());
    if (alike.length === 1) return { value: alike[0]! };
    if (ROUNDED_ID.test(text))
      return {
        problem: `The spreadsheet rounded this number to ${text}. Format the column as text and enter it again.`,
      };
    if (readNumber) return readNumber(text);
    if (!isText && types.includes('boolean') && (YES.test(text) || NO.test(text))) return { value: YES.test(text) };
    return { value: text };
  };
}
