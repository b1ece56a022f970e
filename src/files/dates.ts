// A spreadsheet saves a date in the order of its user's country. Actions get every date as year-month-day.

export type DateOrder = 'ymd' | 'dmy' | 'mdy';

const TIME = String.raw`(?:[ T](\d\d?):(\d\d)(?::(\d\d))?(?:\s?([ap])m)?)?`;
const YEAR_FIRST = new RegExp(String.raw`^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?${TIME}$`, 'i');
const YEAR_LAST = new RegExp(String.raw`^(\d\d?)[-/.](\d\d?)[-/.](\d{4})${TIME}$`, 'i');

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const MONTH_NAMED = /^(?:(\d\d?)[ -]([a-z]{3,9})\.?|([a-z]{3,9})\.? (\d\d?)),?[ -](\d{4})/i;

/** `1 Mar 2024` and `March 1, 2024` become `2024-3-1`. */
const withMonthNumber = (text: string): string =>
  text.replace(MONTH_NAMED, (_, day, month, monthFirst, dayLast, year) => {
    return `${year}-${MONTHS.indexOf((month ?? monthFirst).slice(0, 3).toLowerCase()) + 1}-${day ?? dayLast}`;
  });

/** The clock time of `date` in UTC, such as `2024-03-01T09:30:00`. Midnight is left out. */
export const dateText = (date: Date): string => date.toISOString().slice(0, 19).replace('T00:00:00', '');

/** The date that `text` means in this order, if it is one. */
export function readDate(text: string, order: DateOrder): string | undefined {
  const match = order === 'ymd' ? YEAR_FIRST.exec(withMonthNumber(text)) : YEAR_LAST.exec(text);
  if (!match) return;
  const [year, month, day] = [...'ymd'].map((part) => Number(match[order.indexOf(part) + 1]));
  const [hour, minute, second] = match.slice(4, 7).map((part = '0') => Number(part));
  const hours = match[7] ? (hour! % 12) + (/p/i.test(match[7]) ? 12 : 0) : hour;
  const date = new Date(Date.UTC(year!, month! - 1, day, hours, minute, second));
  const isReal = year! >= 1900 && year! < 2200 && date.getUTCMonth() === month! - 1 && date.getUTCDate() === day;
  return isReal ? dateText(date) : undefined;
}

/** The order of a column's dates. Undefined unless most of its cells are dates. */
export function dateOrderOf(cells: readonly string[]): DateOrder | 'ambiguous' | undefined {
  const filled = cells.filter(Boolean);
  if (filled.filter((cell) => cell.length >= 8 && /\d{4}/.test(cell)).length * 2 <= filled.length) return;
  const countIn = (order: DateOrder): number => filled.filter((cell) => readDate(cell, order)).length;
  const [ymd, dmy, mdy] = [countIn('ymd'), countIn('dmy'), countIn('mdy')];
  if (Math.max(ymd, dmy, mdy) * 2 <= filled.length) return;
  if (ymd > Math.max(dmy, mdy)) return 'ymd';
  if (dmy !== mdy) return dmy > mdy ? 'dmy' : 'mdy';
  return filled.every((cell) => readDate(cell, 'dmy') === readDate(cell, 'mdy')) ? 'dmy' : 'ambiguous';
}
