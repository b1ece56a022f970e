// While a reply is being written, its end is shown as what it is about to become. Otherwise raw markers would flash,
// and text would move to another node, and out of a selection, when its closer came.
import type { Block } from './blocks.js';

/** How far back an opener is looked for. */
const REACH = 400;

/** Drops a last line of markers alone: the "-" that begins a list would make a heading of the line above it. */
export function withoutBareMarkers(text: string): string {
  const bare = /\n[ >*+\-=#`~]*$/.exec(text.slice(-40));
  return bare ? text.slice(0, text.length - bare[0].length + 1) : text;
}

function closeLine(line: string): string {
  const prose = line.replace(/\\.|(`+)[^`]+\1/g, (literal) => '.'.repeat(literal.length));
  const code = /(`+)([^`]*)`*$/.exec(prose);
  const link = /(!?)\[([^[\]]*)\]\([^)]*$/.exec(prose);
  const before = prose.slice(0, (code ?? link)?.index);
  const bold = before.split(/\*\*+/).length % 2 === 0 && /(?<![a-z\d*])\*\*(?![\s*/，。、])[^*]*\*?$/i.test(before);

  let shown = line.slice(0, before.length);
  if (code) shown += code[2]!.trim() && code[1]! + code[2]! + code[1]!;
  else if (link) shown += link[1] ? '' : line.slice(link.index + 1, link.index + 1 + link[2]!.length);
  else if (bold || /(^|\s)\*+$/.test(prose)) shown = shown.replace(/\*+$/, '');
  const emptyBold = bold && !code && !link && before.endsWith('**');
  return bold && !emptyBold ? `${shown.trimEnd()}**` : shown;
}

function closeText(text: string): string {
  const line = text.slice(-REACH).split('\n').at(-1)!;
  // Openers are told from closers by counting, from the start of the line or, failing that, of a sentence.
  const start = line.length < REACH ? 0 : line.search(/(?<=[.!?] |[。！？])\p{L}/u);
  return start < 0 ? text : text.slice(0, text.length - line.length + start) + closeLine(line.slice(start));
}

/** Closes the bold text, code span or link that the last leaf of `block` leaves open, or marks it as unfinished code. */
export function withSpansClosed(block: Block): Block {
  const last = block.children.at(-1);
  if (last) return { ...block, children: block.children.with(-1, withSpansClosed(last)) };
  if (block.kind === 'code') return { ...block, unfinished: true };
  if (block.kind === 'row') return { ...block, cells: block.cells!.map(closeText) };
  return block.kind === 'paragraph' || block.kind === 'heading' ? { ...block, text: closeText(block.text) } : block;
}
