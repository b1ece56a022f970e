// Parses the text inside blocks, each text once. A long one is taken in pieces, so only its end is parsed again.
import type { Links, MarkedToken, Token, Tokens } from 'marked';
import { inlineContent } from './inline-content.js';
import { lexInline } from './lexer.js';
import type { MarkdownOptions } from './options.js';
import type { Content } from './patch.js';

const PIECE = 1000;
/**
 * One span, such as a bold passage or a link, holds at most this many markup characters. Past it an opener that
 * found no closer stays text, since marked's search for closers is quadratic.
 */
const MAX_MARKUP = 400;

const MARKUP = /[*_~`[\]<]/g;
/** Between words or Chinese clauses, where no address, entity or line break can be cut in two. */
const GAP = /(?<=[^\s\\])[ \n](?=\S)|(?<=\p{L})[，。；]/gu;
const OPENER = /[`[]|\]\(|<[^\s\d]|[*~][^\s*~]|(?<![\p{L}\p{N}_])_+[^\s_]/u;

interface Piece {
  contents: Content[];
  /** The link labels that were looked up, found or not. */
  labels: string[];
  /** Whether it holds an opener that later text could close. */
  open: boolean;
}

/** The source that became no markup, with a dot for each edge of what did. */
const leftOver = (tokens: Token[] = []): string =>
  (tokens as MarkedToken[])
    .map((token) => (token.type === 'text' ? token.raw : `.${leftOver((token as Tokens.Generic).tokens)}.`))
    .join('');

function find(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? Infinity;
}

function markupLimit(text: string, start: number): number {
  let index = start - 1;
  for (let count = 0; count <= MAX_MARKUP && index < text.length; count++) index = find(MARKUP, text, index + 1);
  return index;
}

export class InlineReader {
  readonly #options: MarkdownOptions;
  readonly #pieces = new Map<string, Piece>();
  #links: Links = Object.create(null);
  #definitions: Tokens.Def[] = [];
  /** The finished pieces of the last long text. */
  #start = { text: '', contents: [] as Content[] };

  constructor(options: MarkdownOptions) {
    this.#options = options;
  }

  /** Sets the link definitions. Returns whether anything that was read before now reads differently. */
  define(definitions: Tokens.Def[]): boolean {
    const old = this.#definitions;
    if (definitions.length === old.length && definitions.every(({ raw }, i) => raw === old[i]!.raw)) return false;
    const links: Links = Object.create(null);
    for (const definition of definitions) links[definition.tag] ??= definition;
    const differs = (label: string): boolean =>
      links[label]?.href !== this.#links[label]?.href || links[label]?.title !== this.#links[label]?.title;

    const { size } = this.#pieces;
    for (const [source, { labels }] of this.#pieces) if (labels.some(differs)) this.#pieces.delete(source);
    this.#links = links;
    this.#definitions = definitions;
    if (this.#pieces.size === size) return false;
    this.#start = { text: '', contents: [] };
    return true;
  }

  read(text: string): Content[] {
    if (text.length <= MAX_MARKUP) return this.#piece(text).contents;
    // The two characters after a gap take part in making it one.
    const resumes = this.#start.text && text.slice(0, this.#start.text.length) === this.#start.text;
    let start = resumes ? this.#start.text.length - 2 : 0;
    let contents = resumes ? this.#start.contents : [];
    for (let end; (end = this.#pieceEnd(text, start)) + 2 <= text.length; start = end) {
      contents = contents.concat(this.#piece(text.slice(start, end)).contents);
      this.#start = { text: text.slice(0, end + 2), contents };
    }
    return contents.concat(this.#piece(text.slice(start)).contents);
  }

  /** Depends on the text up to two characters past the result, and not on how the text arrived. */
  #pieceEnd(text: string, start: number): number {
    const limit = markupLimit(text, start);
    for (let length = PIECE; ; length *= 1.25) {
      const end = find(GAP, text, start + Math.floor(length));
      if (end >= limit) return limit;
      if (!this.#piece(text.slice(start, end)).open) return end;
    }
  }

  #piece(source: string): Piece {
    let piece = this.#pieces.get(source);
    if (!piece) {
      const labels: string[] = [];
      const links = new Proxy(this.#links, { get: (all, label: string) => (labels.push(label), all[label]) });
      const tokens = lexInline(source, links);
      const open = source.length >= PIECE && OPENER.test(leftOver(tokens).replace(/\[([^[\]]*)\](?!\()/g, '.$1.'));
      piece = { contents: inlineContent(tokens, this.#options), labels, open };
      this.#pieces.set(source, piece);
    }
    return piece;
  }
}
