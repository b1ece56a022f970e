// marked's block tokens as one uniform tree, so that two parses can be joined without regard to kind.
import type { MarkedToken, Token, Tokens } from 'marked';
import { lexBlocks } from './lexer.js';

/** Never changed once made: the same object always renders the same. */
export interface Block {
  kind:
    | 'root'
    | 'quote'
    | 'list'
    | 'item'
    | 'table'
    | 'row'
    | 'paragraph'
    | 'heading'
    | 'code'
    | 'math'
    | 'plain'
    | 'hr'
    | 'def';
  /** Its source, without the markers of the blocks around it. */
  raw: string;
  text: string;
  children: Block[];
  depth?: number;
  language?: string;
  /** The first number of an ordered list. */
  start?: number;
  loose?: boolean;
  checked?: boolean;
  /** A code block that is still being written. */
  unfinished?: boolean;
  /** The texts of a row, or of a table's header. */
  cells?: string[];
  align?: Tokens.Table['align'];
}

export interface Parsed {
  root: Block;
  /** Link definitions, in the order of the source. */
  definitions: Tokens.Def[];
}

const ADDRESS_START = /^(?:[/#?.]|[\w+-]+[:/.][\w/])/;

const texts = (cells: Tokens.TableCell[]): string[] => cells.map((cell) => cell.text);

export function parseBlocks(source: string): Parsed {
  const definitions: Tokens.Def[] = [];

  function convertAll(tokens: Token[]): Block[] {
    return (tokens as MarkedToken[]).map(convert).filter((block) => block !== undefined);
  }

  function convert(token: MarkedToken | { type: 'math'; raw: string }): Block | undefined {
    const block = (kind: Block['kind'], fields?: Partial<Block>): Block => ({
      kind,
      raw: token.raw,
      text: '',
      children: [],
      ...fields,
    });
    switch (token.type) {
      case 'blockquote':
        return block('quote', { children: convertAll(token.tokens) });
      case 'list': {
        const start = token.start === '' ? undefined : token.start;
        return block('list', { start, loose: token.loose, children: convertAll(token.items) });
      }
      case 'list_item':
        return block('item', { checked: token.checked, children: convertAll(token.tokens) });
      case 'table': {
        const children = token.rows.map((row) => block('row', { cells: texts(row) }));
        return block('table', { cells: texts(token.header), align: token.align, children });
      }
      case 'paragraph':
      case 'text': {
        // In a loose list, marked leaves a task's box in the text.
        const box = token.tokens?.[0]?.raw.length ?? 0;
        return block('paragraph', { raw: token.raw.slice(box), text: token.text.slice(box).trimEnd() });
      }
      case 'heading':
        return block('heading', { depth: token.depth, text: token.text });
      case 'code':
        return block('code', { language: token.lang?.split(/\s/, 1)[0], text: token.text.replace(/\n$/, '') });
      case 'math':
        return block('math', { text: token.raw.trim() });
      case 'html':
        return block('plain', { text: token.text.trimEnd() });
      case 'def':
        // A definition is never shown, so "[Note]: important" must not be taken for one.
        if (!ADDRESS_START.test(token.href)) return block('paragraph', { text: token.raw.trim() });
        definitions.push(token);
        return block('def');
      case 'hr':
        return block('hr');
      default:
        return undefined;
    }
  }

  return { root: { kind: 'root', raw: '', text: '', children: convertAll(lexBlocks(source)) }, definitions };
}
