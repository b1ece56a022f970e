// Parses the text inside blocks, each text once. A long one is taken in pieces, so only its end is parsed again.
import type { Links, Token, Tokens } from 'marked';
import { inlineContent } from './inline-content.js';
import { lexInline } from './lexer.js';
import type { MarkdownOptions } from './options.js';
import { joinTexts, tag, type Content } from './patch.js';
import { MARKUP_COUNT, nextCut } from './pieces.js';
import { restore } from './prose.js';

/** A browser shapes all of a box's text again when any of it changes, so a paragraph gets a new box this often. */
const SECTION = 5000;

interface Piece {
  tokens: Token[];
  contents: Content[];
  /** The link labels that were looked up, found or not. */
  labels: string[];
}

/** How far a long text has been read. It holds for any text that starts with `seen`. */
interface Progress {
  seen: string;
  end: number;
  /** The full sections, then the contents of the one that began at `sectionStart`. */
  full: Content[];
  sectionStart: number;
  section: Content[];
}

const UNREAD: Progress = { seen: '', end: 0, full: [], sectionStart: 0, section: [] };

function contentsWith({ full, sectionStart, section }: Progress, more: Content[]): Content[] {
  const last = joinTexts(section.concat(more));
  return sectionStart ? [...full, tag('span', last, { class: 'md-section' })] : last;
}

export class InlineReader {
  readonly #options: MarkdownOptions;
  readonly #pieces = new Map<string, Piece>();
  readonly #labels = new Set<string>();
  #links: Links = Object.create(null);
  #definitions: Tokens.Def[] = [];
  #progress = UNREAD;
  #lastTail = '';

  constructor(options: MarkdownOptions) {
    this.#options = options;
  }

  /** Sets the link definitions. Returns whether anything that was read before now reads differently. */
  define(definitions: Tokens.Def[]): boolean {
    const old = this.#definitions;
    if (definitions.length === old.length && definitions.every(({ raw }, i) => raw === old[i]!.raw)) return false;
    const before = this.#links;
    const links: Links = Object.create(null);
    for (const definition of definitions) links[definition.tag] ??= definition;
    this.#links = links;
    this.#definitions = definitions;

    const differs = (label: string): boolean =>
      links[label]?.href !== before[label]?.href || links[label]?.title !== before[label]?.title;
    if (![...this.#labels].some(differs)) return false;
    for (const [source, { labels }] of this.#pieces) if (labels.some(differs)) this.#pieces.delete(source);
    this.#progress = UNREAD;
    return true;
  }

  read(text: string): Content[] {
    if (text.length <= MARKUP_COUNT) return this.#piece(text).contents;
    const lex = (source: string): Token[] => this.#piece(source).tokens;
    let progress = text.slice(0, this.#progress.seen.length) === this.#progress.seen ? this.#progress : UNREAD;
    for (let cut; (cut = nextCut(text, progress.end, lex)); this.#progress = progress) {
      const { contents } = this.#piece(text.slice(progress.end, cut.end));
      const section =
        cut.end - progress.sectionStart < SECTION
          ? { section: progress.section.concat(contents) }
          : { full: contentsWith(progress, contents), sectionStart: cut.end, section: [] };
      progress = {
        ...progress,
        ...section,
        end: cut.end,
        seen: text.slice(0, Math.max(cut.seen, progress.seen.length)),
      };
    }
    return contentsWith(progress, this.#tail(text.slice(progress.end)).contents);
  }

  /** A tail that grows is a new text at each update, so the last one is forgotten. */
  #tail(source: string): Piece {
    const last = this.#lastTail;
    if (source.length > last.length && source.slice(0, last.length) === last) this.#pieces.delete(last);
    this.#lastTail = source;
    return this.#piece(source);
  }

  #piece(slice: string): Piece {
    let piece = this.#pieces.get(slice);
    if (!piece) {
      // A slice keeps alive the whole text that it was cut from, which is another string at each update.
      const source = slice.length > MARKUP_COUNT ? structuredClone(slice) : slice;
      const labels: string[] = [];
      const get = (links: Links, key: string): unknown => {
        const label = restore(key);
        labels.push(label);
        this.#labels.add(label);
        return links[label];
      };
      const tokens = lexInline(source, new Proxy(this.#links, { get }));
      piece = { tokens, contents: inlineContent(tokens, this.#options), labels };
      this.#pieces.set(source, piece);
    }
    return piece;
  }
}
