// marked's lexer, adjusted for Chinese text and bounded in depth.
import { Lexer, Tokenizer, type Links, type MarkedOptions, type MarkedToken, type Token, type Tokens } from 'marked';

/** Quotes and lists nest this deep. Further markers stay text, where they would overflow the stack. */
const MAX_DEPTH = 20;

const CJK = '[\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{scx=Hang}\\u3001-\\u303f\\uff01-\\uff65“”‘’…—]';
const RUN = '(?:\\*{1,3}|~~)';
const OTHER = '[^\\s*~]';
const BESIDE_CJK_RUN = new RegExp(
  `${OTHER}(?=${RUN}${CJK})|(?<=${CJK}${RUN})${OTHER}|${CJK}(?=${RUN})|(?<=${RUN})${CJK}`,
  'gu',
);
const ENDS_IN_CJK = new RegExp(`${CJK}$`, 'u');
const OPENS_ON_CJK = new RegExp(`^${RUN}${CJK}`, 'u');
const URL_START = /^(https?:|ftp:|www\.)/i;
/** A long run of closers ends an address too: marked would take them off one at a time. */
const URL_END = /[\s，。、；：！？（）【】《》「」『』“”‘’…]|[?!.,:;*_'"~)]{32}|$/;

/** marked lets a run open wherever nothing comes before it. */
const beforeRun = (source: string, before = ''): string =>
  !/[*~]/.test(before) && (OPENS_ON_CJK.test(source) || ENDS_IN_CJK.test(before)) ? '' : before;

/**
 * CommonMark wants a space outside `**` where there is punctuation inside, and Chinese has no spaces. So a run of
 * delimiters that touches a CJK character is read as if it stood between letters.
 */
class ChineseTokenizer extends Tokenizer {
  override emStrong(source: string, masked: string, before?: string): Tokens.Em | Tokens.Strong | undefined {
    return super.emStrong(source, masked, source[0] === '*' ? beforeRun(source, before) : before);
  }

  override del(source: string, masked: string, before = ''): Tokens.Del | undefined {
    if (source[0] !== '~') return undefined;
    // "3~5天，7~10天" is two ranges.
    if (source[1] !== '~' && /[\p{L}\p{N}%°℃]/u.test(before)) return undefined;
    return super.del(source, masked, beforeRun(source, before));
  }

  override url(source: string): Tokens.Link | undefined {
    return super.url(URL_START.test(source) ? source.slice(0, source.search(URL_END)) : source);
  }
}

const emStrongMask = (masked: string): string =>
  /[*~]/.test(masked) ? masked.replace(BESIDE_CJK_RUN, (character) => 'a'.repeat(character.length)) : masked;

const options = { gfm: true, tokenizer: new ChineseTokenizer(), hooks: { emStrongMask } } as unknown as MarkedOptions;

class ShallowLexer extends Lexer {
  #depth = 0;

  override blockTokens<List extends Token[]>(source: string, tokens: List, clipped?: boolean): List {
    if (this.#depth > MAX_DEPTH) {
      tokens.push({ type: 'paragraph', raw: source, text: source, tokens: [] });
      return tokens;
    }
    this.#depth++;
    super.blockTokens(source, tokens, clipped);
    this.#depth--;
    return tokens;
  }
}

/** The block structure alone: the text inside each block is left for `lexInline`. */
export const lexBlocks = (source: string): MarkedToken[] =>
  new ShallowLexer(options).blockTokens<MarkedToken[]>(source.replace(/\r\n?/g, '\n'), []);

export function lexInline(source: string, links: Links): MarkedToken[] {
  const lexer = new Lexer(options);
  lexer.tokens.links = links;
  return lexer.inlineTokens(source) as MarkedToken[];
}
