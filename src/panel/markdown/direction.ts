// `dir="auto"` goes by the first letter, which is wrong for an Arabic sentence that starts with "API". This counts words.
import type { Block } from './blocks.js';

const SAMPLE_LENGTH = 200;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdcf\ufe70-\ufefc]/;
/** Code and addresses are Latin in any language. */
const NOT_PROSE = /`[^`]*`|\]\([^)]*|https?:\S*/g;

function sampleOf({ text, cells, children }: Block): string {
  const own = (cells?.join(' ') ?? text).slice(0, SAMPLE_LENGTH);
  return [own, ...children.slice(0, 3).map(sampleOf)].join(' ');
}

/** The direction of most words of `text`, if at least `least` words have it. */
export function directionOfText(text: string, least: number): 'ltr' | 'rtl' | undefined {
  const words =
    text
      .slice(0, SAMPLE_LENGTH)
      .replace(NOT_PROSE, ' ')
      .match(/\p{L}[\p{L}\p{M}]*/gu) ?? [];
  const rtl = words.filter((word) => RIGHT_TO_LEFT.test(word)).length;
  // Latin names are far more common in Arabic and Hebrew than the reverse, so a third of the words is enough.
  const [direction, count] = rtl * 3 > words.length ? (['rtl', rtl] as const) : (['ltr', words.length - rtl] as const);
  return count >= least ? direction : undefined;
}

/** A block or a cell inside another keeps the outer direction unless it has this many words: a name is not a sentence. */
export const SENTENCE = 4;

/** The `dir` attribute of a block. */
export function directionOf(block: Block, outermost: boolean): string | undefined {
  const sample = sampleOf(block);
  if (outermost && !block.children.length && !RIGHT_TO_LEFT.test(sample)) return 'auto';
  return directionOfText(sample, outermost ? 1 : SENTENCE);
}
