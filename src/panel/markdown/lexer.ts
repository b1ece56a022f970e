// marked's lexer, with formulas added, and with limits that keep its time linear in the length of the text.
import { Lexer, Tokenizer, type Links, type MarkedToken, type Token, type Tokens } from 'marked';
import { BLOCK_MATH, MATH_LINE } from './math.js';
import { protect } from './prose.js';

/** Quotes and lists nest this deep. */
const MAX_DEPTH = 20;
const MAX_COLUMNS = 100;
/** The longest stretch. A stretch is the lines up to a blank line, a heading, a fence or a bullet. */
const MAX_STRETCH = 200_000;
/** For each block that it tries, marked may read to the end of the stretch. It may read the text this many times. */
const MAX_PASSES = 40;
/** A shorter text has the allowance of one of this length. */
const MIN_LENGTH = 10_000;

const STRETCH_END = /\n(?:[ \t]*\n|#{1,6} |```\w*\n|[-*+] \S)|$/;
/** Blank lines, a heading and a fence are read once, and hold no other block. */
const READ_ONCE = /^(?:[ \t]*\n| {0,3}(?:#{1,6} |```+[^`\n]*\n|~~~))/;
/** marked reads the rest of a line again for each bullet that starts it. An invisible character ends such a row. */
const MANY_BULLETS = /^[ \t>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t][ \t>]*){50}(?=[-*+\d].*[^\s*-])/gm;

const stretchOf = (source: string): string => source.slice(0, source.search(STRETCH_END));
/** Raw HTML is shown as written, so its token also serves for whatever is past a limit. */
const plain = (raw: string): Tokens.HTML => ({ type: 'html', raw, text: raw, pre: false, block: true });

class BlockTokenizer extends Tokenizer {
  /** marked fills each short row with empty cells, so a small source could make a huge table. */
  override table(source: string): Tokens.Table | undefined {
    const [raw, , alignments] = this.rules.block.table.exec(source) ?? [];
    if (!raw) return undefined;
    const columns = alignments!.match(/-+/g)!.length;
    const fits = columns <= MAX_COLUMNS && columns * raw.trimEnd().split('\n').length <= raw.length + 1000;
    return fits ? super.table(source) : (plain(raw) as unknown as Tokens.Table);
  }

  /** A line of "=" inside a formula underlines nothing. */
  override lheading(source: string): Tokens.Heading | undefined {
    const heading = super.lheading(source);
    return heading && MATH_LINE.test(heading.raw) ? undefined : heading;
  }

  override html(source: string): Tokens.HTML | undefined {
    return /^ *<\/?br\b/i.test(source) ? undefined : super.html(source);
  }
}

class BlockLexer extends Lexer {
  #depth = 0;
  /** How many more characters marked may read. */
  #allowance: number;
  /** The length of the text that follows the current outermost stretch. */
  #afterStretch = Infinity;

  constructor(length: number) {
    super({ gfm: true, tokenizer: new BlockTokenizer() });
    this.#allowance = MAX_PASSES * Math.max(length, MIN_LENGTH);
    this.options.extensions = {
      renderers: {},
      childTokens: {},
      block: [(source) => this.#pastLimit(source) ?? mathBlock(source)],
      startBlock: [(source) => stretchOf(source).search(MATH_LINE)],
    };
  }

  override blockTokens<List extends Token[]>(source: string, tokens: List, clipped?: boolean): List {
    this.#depth++;
    super.blockTokens(source, tokens, clipped);
    this.#depth--;
    return tokens;
  }

  /** Is called before each block. Gives the stretch as plain text if it is past a limit. */
  #pastLimit(source: string): Tokens.HTML | undefined {
    if (READ_ONCE.test(source)) return undefined;
    const stretch = stretchOf(source);
    // Each stretch brings an allowance of its own, so that those after a costly one are still Markdown.
    if (this.#depth === 1 && source.length <= this.#afterStretch) {
      this.#afterStretch = source.length - stretch.length;
      this.#allowance = Math.max(this.#allowance, MAX_PASSES * stretch.length);
    }
    this.#allowance -= stretch.length + 10;
    const fits = this.#allowance >= 0 && this.#depth <= MAX_DEPTH && stretch.length <= MAX_STRETCH;
    return fits ? undefined : plain(stretch);
  }
}

function mathBlock(source: string): Tokens.Generic | undefined {
  const raw = BLOCK_MATH.exec(source)?.[0];
  return raw ? { type: 'math', raw } : undefined;
}

/** The block structure alone: the text inside each block is left for `lexInline`. */
export const lexBlocks = (source: string): Token[] =>
  new BlockLexer(source.length).blockTokens<Token[]>(
    source.replace(/\r\n?/g, '\n').replace(MANY_BULLETS, '$&\u200b'),
    [],
  );

/** The texts of these tokens need `restore`. */
export function lexInline(source: string, links: Links): MarkedToken[] {
  const lexer = new Lexer({ gfm: true });
  lexer.tokens.links = links;
  return lexer.inlineTokens(protect(source)) as MarkedToken[];
}
