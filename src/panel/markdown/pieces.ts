// Where a long run of inline text may be divided, so that its parts parse apart as they would together.
import type { MarkedToken, Token, Tokens } from 'marked';
import { MATH_EDGE, restore } from './prose.js';

/** A piece is about this long, or holds about this many markup characters. */
const LENGTH = 1000;
export const MARKUP_COUNT = 100;
/** How far on from there a gap is looked for. */
const SEARCH = 200;
/**
 * One span, such as a bold passage or a link, holds at most this many markup characters. Past it an opener that
 * found no closer stays text, since marked's search for closers is quadratic.
 */
const MAX_MARKUP_COUNT = 400;
/** For the same reason, one span holds at most this many characters. */
const MAX_LENGTH = 30_000;

const MARKUP = /[*_~`[\]<!\\]/g;
/** After a word or a Chinese clause, where no address, entity or hard break can be cut in two. */
const GAP = /(?<=[^\s\\][ \n])\S|(?<=[，。、；！？])\p{L}/gu;
const SENTENCE_GAP = /(?<=[.!?] |[^\s\\]\n)\S|(?<=[。！？])\p{L}/gu;
const OPENER = /[`[]|\\\(|\$[\\a-zA-Z]|\]\(|<[^\s\d]|[*~][^\s*~]|(?<![\p{L}\p{N}_])_+[^\s_]/u;
const FORMULA = new RegExp(`${MATH_EDGE}[^]*?${MATH_EDGE}`, 'g');

function find(pattern: RegExp, text: string, from: number): number | undefined {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index;
}

function afterMarkup(text: string, count: number): number {
  let end = 0;
  while (count-- > 0 && end <= text.length) end = (find(MARKUP, text, end) ?? Infinity) + 1;
  return end;
}

/** The source that became no markup, with a dot for each edge of what did. */
const leftOver = (tokens: Token[] = []): string =>
  (tokens as MarkedToken[])
    .map((token) =>
      token.type === 'text' || /^\\[([]/.test(token.raw)
        ? token.raw.replace(FORMULA, '.')
        : `.${leftOver((token as Tokens.Generic).tokens)}.`,
    )
    .join('');

/** Whether later text could close something here. Brackets that are already paired, as in "[1]", cannot be. */
const isOpen = (tokens: Token[]): boolean => OPENER.test(leftOver(tokens).replace(/\[([^[\]]*)\](?!\()/g, '.$1.'));

/** How much of a source that was cut off can be kept: what comes before a late opener, or before its last token. */
function lengthOfWholeSpans(tokens: Token[]): number {
  const opener = tokens.findIndex((_, index) => index > tokens.length / 2 && isOpen(tokens.slice(index, index + 2)));
  const kept = tokens.slice(0, opener);
  // A hard break is one only before more text, and an escaped bracket may begin a formula.
  while (/br|escape/.test(kept.at(-1)?.type ?? '')) kept.pop();
  // Formulas are part of a text token, so a text that is not kept may start with whole ones.
  const next = tokens[kept.length];
  const formulas = next?.type === 'text' ? next.raw.slice(0, next.raw.lastIndexOf(MATH_EDGE) + 1) : '';
  return restore(kept.map(({ raw }) => raw).join('') + formulas).length;
}

/** The end of the piece that begins at `start`, and how much of `text` that answer rests on. Nothing for the last. */
export function nextCut(
  text: string,
  start: number,
  lex: (source: string) => Token[],
): { end: number; seen: number } | undefined {
  let length = Math.min(LENGTH, afterMarkup(text.slice(start, start + LENGTH), MARKUP_COUNT));
  for (; start + length < text.length; length += Math.max(SEARCH, length >> 2)) {
    const source = text.slice(start, start + length + SEARCH);
    const seen = start + source.length;
    // The end of a sentence is taken as soon as it comes. Any other choice waits until none can come.
    const searched = source.length === length + SEARCH;
    const gap = find(SENTENCE_GAP, source, length) ?? (searched && find(GAP, source, length));
    const limit = Math.min(MAX_LENGTH, afterMarkup(source, MAX_MARKUP_COUNT));
    if (gap && gap < limit && !isOpen(lex(source.slice(0, gap)))) return { end: start + gap, seen };
    if (searched && limit <= source.length) {
      const whole = source.slice(0, limit).replace(/[\ud800-\udbff]$/, '');
      return { end: start + (lengthOfWholeSpans(lex(whole)) || whole.length), seen };
    }
  }
  return undefined;
}
