import { parseNumber } from '../../shared/domain/numbers.js';

/** Reads a parameter as people type it: "220", "２２０ Hz", "1.2 kHz", "50%". NaN for anything else. */
export function parseValue(typed: string): number {
  const text = typed.normalize('NFKC').trim();
  if (text.endsWith('%')) return Number((parseNumber(text.slice(0, -1)) / 100).toPrecision(15));
  return parseNumber(text.replace(/(?:hz|赫兹?)$/i, ''));
}
