import type { Context } from '../skill.js';
import type { Clause } from '../words.js';

const JARGON = /^(?:[SEWM]?MA|RSI|MACD|KDJ|VWAP|ATR|BOLL|BB|USD|OK)$/;

/**
 * The symbol that a clause names: one from the tools' schemas, or a word in capitals among others that are not. The
 * second kind is passed on for the page to refuse, so that a wish about another symbol is never applied to this one.
 */
export function symbolIn({ text, typed }: Clause, { tools }: Context): string | undefined {
  const known: string[] = [...tools.values()].flatMap((schema) => schema?.properties?.symbol?.enum ?? []);
  const words: string[] = text.toUpperCase().match(/[A-Z]+/g) ?? [];
  const capitals = /[a-z\p{Script=Han}]/u.test(typed) ? typed.match(/\b[A-Z]{3,6}\b/g) : undefined;
  return words.find((word) => known.includes(word)) ?? capitals?.find((word) => !JARGON.test(word));
}
