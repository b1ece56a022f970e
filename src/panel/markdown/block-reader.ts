// Parses a growing text without going back over it. What follows a point in Markdown depends only on the blocks that
// are open there, so a few lines that open the same blocks can stand in for everything before it.
import { parseBlocks, type Block, type Parsed } from './blocks.js';

/** Characters between checkpoints: about the most that one update parses again. */
const STRIDE = 500;
/** A longer leaf is stood in for by its two ends, each of `END` characters. */
const LONG_LEAF = 500;
const END = 200;
/** How much of a long leaf's text may still change, such as a line that turns out to be a table's header. */
const OVERLAP = 100;

interface Checkpoint extends Parsed {
  /** `root` and `definitions` describe the text up to here. */
  offset: number;
  /** Parsed in place of that text. */
  standIn: string;
  /** Where the last leaf is long: the start of its stand-in's text, which is not the leaf's own. */
  filler?: string;
}

const START: Checkpoint = { ...parseBlocks(''), offset: 0, standIn: '' };

const lastLeaf = (block: Block): Block => (block.children.length ? lastLeaf(block.children.at(-1)!) : block);
const isLong = (leaf: Block): boolean => leaf.raw.length > LONG_LEAF && leaf.text.length > OVERLAP;
const lastLine = (text: string): string => text.slice(text.lastIndexOf('\n') + 1);
const indent = (text: string, prefix: string): string => prefix + text.replaceAll('\n', `\n${prefix}`);

/** The shortest source that leaves the same blocks open as `block` does. */
function standInFor(block: Block): string {
  const raw = block.raw.trimEnd();
  const last = block.children.at(-1);
  if (!last) return isLong(block) ? `${raw.slice(0, END)}a${raw.slice(-END)}` : raw;
  if (block.kind === 'table') return [...raw.split('\n', 2), lastLine(raw)].join('\n');
  if (block.kind === 'quote') return indent(standInFor(last), '> ');
  if (block.kind !== 'item') return standInFor(last);
  // An empty heading takes the item's first line, which sets its indent and has rules of its own.
  const [, bullet, gap = ' '] = /^( *[^ \t\n]+)( {1,4}(?=\S))?/.exec(raw)!;
  return `${bullet}${gap}#\n${indent(standInFor(last), ' '.repeat(bullet!.length + gap.length))}`;
}

/** Continues `old` with what its stand-in grew into. Gives nothing if the new text changed what came before. */
function join(old: Block, grown: Block | undefined, filler?: string): Block | undefined {
  if (!grown) return undefined;
  const last = old.children.at(-1);
  if (last) {
    const [first, ...added] = grown.children.slice(old.kind === 'item' ? 1 : 0);
    const joined = grown.kind === old.kind && join(last, first, filler);
    if (!joined) return undefined;
    const children = old.children.slice(0, -1).concat(joined, added);
    // Only a paragraph can be a task.
    if (old.checked !== undefined && children[0]!.kind !== 'paragraph') return undefined;
    return { ...old, raw: grown.raw, loose: old.loose || grown.loose, children };
  }
  if (filler === undefined) return grown;
  if (grown.text.length <= filler.length || !grown.text.startsWith(filler)) return undefined;
  return { ...grown, text: old.text.slice(0, -OVERLAP) + grown.text.slice(filler.length) };
}

function resume(from: Checkpoint, text: string): Parsed {
  const grown = parseBlocks(from.standIn + text.slice(from.offset));
  if (!from.offset) return grown;
  const root = join(from.root, grown.root, from.filler);
  return root ? { root, definitions: from.definitions.concat(grown.definitions) } : parseBlocks(text);
}

/** The end of the last line whose kind is settled: one that is complete, or too long to become anything else. */
function settledEnd(text: string, from: number): number {
  const lines = text.slice(from).split('\n');
  if (lines.at(-1)!.length <= END) lines.pop();
  // A blank line, in a quote or not, belongs to no leaf, so a stand-in would lose it.
  lines.length = lines.findLastIndex((line) => /[^\s>]/.test(line)) + 1;
  return from + lines.join('\n').trimEnd().length;
}

/** A checkpoint at the end of `text`, if a stand-in is shown to parse the same. */
function checkpoint(from: Checkpoint, text: string): Checkpoint | undefined {
  const { root, definitions } = resume(from, text);
  const leaf = lastLeaf(root);
  const standIn = standInFor(root);
  const trial = parseBlocks(standIn).root;
  const filler = isLong(leaf) ? lastLeaf(trial).text.slice(0, -OVERLAP) : undefined;
  const joined = join(root, trial, filler);
  const same = joined && lastLeaf(joined);
  if (same?.kind !== leaf.kind || same.text !== leaf.text) return undefined;
  // A definition that is the last leaf is read again from the stand-in: its title may be still to come.
  const closed = leaf.kind === 'def' ? definitions.slice(0, -1) : definitions;
  return { root, definitions: closed, offset: text.length, standIn, filler };
}

export class BlockReader {
  #checkpoint = START;
  #tried = '';

  /** The blocks of `text`. Those that were settled at the last call are the same objects. */
  read(text: string): Parsed {
    if (text.slice(0, this.#tried.length) !== this.#tried) {
      this.#checkpoint = START;
      this.#tried = '';
    }
    const end = settledEnd(text, this.#tried.length);
    if (end > this.#tried.length + STRIDE) {
      this.#tried = text.slice(0, end);
      this.#checkpoint = checkpoint(this.#checkpoint, this.#tried) ?? this.#checkpoint;
    }
    return resume(this.#checkpoint, text);
  }
}
