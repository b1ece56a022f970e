// JSON numbers become doubles, which hold about 15 digits. A longer id would silently name another record.
import { parseJson, type Json } from '../util/json.js';
import type { Issue } from './parse-call.js';

const NUMBER = /^-?(\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/i;

/** The significant digits of a number's text and their place, the same for every way to write that number. */
function digitsOf(text: string): string | undefined {
  const [, whole, fraction = '', exponent = 0] = NUMBER.exec(text) ?? [];
  if (!whole) return;
  const digits = [...(whole + fraction)];
  const [first, last] = [digits.findIndex((digit) => digit !== '0'), digits.findLastIndex((digit) => digit !== '0')];
  return first < 0 ? '0' : `${digits.slice(first, last + 1).join('')}e${whole.length - first + Number(exponent)}`;
}

/** A very long integer that reads the same may have been rounded already, by whatever parsed it before us. */
const isInexact = (text: string): boolean =>
  NUMBER.test(text) &&
  (digitsOf(text) !== digitsOf(String(Number(text))) || (/^-?\d+$/.test(text) && !Number.isSafeInteger(Number(text))));

/** The numbers that cannot be held exactly, as written, by the double that each becomes. Strings are searched too. */
export function inexactNumbers(json: string, found = new Map<number, string>()): Map<number, string> {
  // Without its escapes, a string is whatever lies between two quotes.
  const plain = json.replace(/\\./gs, '__');
  for (const { 0: token, index } of plain.matchAll(/"[^"]*"?|-?\d[\d.eE+-]*/g)) {
    if (!token.startsWith('"')) {
      if (isInexact(token)) found.set(Number(token), token);
    } else if (/\d{8}|\de\+?\d{3}/i.test(token)) {
      const text = parseJson(json.slice(index, index + token.length));
      if (typeof text === 'string') inexactNumbers(text, found);
    }
  }
  return found;
}

/** An issue for each number in `value` that is one of the `inexact` ones. */
export function numberIssues(value: Json, inexact: Map<number, string>, path = '$'): Issue[] {
  if (!inexact.size || value === null) return [];
  if (typeof value === 'object') {
    return Object.entries(value).flatMap(([key, field]) =>
      numberIssues(field, inexact, Array.isArray(value) ? `${path}[${key}]` : `${path}.${key}`),
    );
  }
  const written = typeof value === 'number' && inexact.get(value)?.slice(0, 100);
  if (!written) return [];
  const message = `${written} has more digits than a JSON number keeps. Send it as the string "${written}". If the schema takes only a number, an id like this cannot be sent: tell the user. Round any other value to 15 digits.`;
  return [{ path, message }];
}
