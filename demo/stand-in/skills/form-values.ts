// Reads the backtest form's fields out of a clause.
import { datesIn, numbersIn } from '../words.js';

const YEAR = /(?<=\b(?:in|for|from|since|to|until|during|over) |[从到至自] ?)20\d\d(?![\d-])|20\d\d(?= ?年)/g;
const PAIR = /(\d+)[ 日]*(?:\/|vs|over|-| )[ ]*(\d{1,3})(?![\d.])/;
const FIELDS = {
  fastPeriod: 'fast|快线|快速|短期',
  slowPeriod: 'slow|慢线|慢速|长期',
  capital: 'capital|cash|dollars|usd|本金|资金|元',
};
const NAMED = new RegExp(Object.values(FIELDS).join('|'), 'g');

function rangeIn(text: string): { from?: string; to?: string } {
  const dates = datesIn(text);
  const [first, last = first] = dates.length > 0 ? dates : (text.match(YEAR) ?? []);
  if (!first) return {};
  const [from, to] = dates.length > 0 ? [first, last] : [`${first}-01-01`, `${last}-12-31`];
  if (first !== last) return { from, to };
  if (/\b(?:from|since|start)|[从自起]|开始|以来/.test(text)) return { from };
  return /\b(?:until|to|end)\b|[到至]|结束/.test(text) ? { to } : { from, to };
}

/** Undefined if the clause holds a number that belongs to no field: a guess could run the wrong backtest. */
export function formValuesIn(text: string): Record<string, number | string> | undefined {
  const values: Record<string, number | string> = { ...rangeIn(text) };
  let rest = text
    .replace(/\d{4}-\d\d-\d\d/g, '')
    .replace(YEAR, '')
    .replace(/(\d+(?:\.\d+)?)m\b/, (_, millions) => String(Math.round(millions * 1e6)));

  const pair = PAIR.exec(rest);
  if (pair) Object.assign(values, { fastPeriod: Number(pair[1]), slowPeriod: Number(pair[2]) });
  rest = rest.replace(PAIR, '');

  // Names and numbers go together in order, whichever of the two is said first.
  const names = (rest.match(NAMED) ?? []).map(
    (word) => Object.entries(FIELDS).find(([, words]) => words.split('|').includes(word))![0],
  );
  const fields = [...new Set(names)].filter((field) => !(field in values));
  for (const [index, number] of numbersIn(rest).entries()) {
    const field = fields[index] ?? (number >= 1000 || /[$¥]/.test(rest) ? 'capital' : undefined);
    if (!field || field in values) return undefined;
    values[field] = number;
  }
  return values;
}
