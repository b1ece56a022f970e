// What blocks look like.
import type { Block, Parsed } from './blocks.js';
import { directionOf, directionOfText, SENTENCE } from './direction.js';
import { decodeEntities } from './entities.js';
import { fenceSlot, formula } from './fences.js';
import { GROUP, groupedAfter, groups, lineGroups } from './groups.js';
import { plainText } from './inline-content.js';
import { InlineReader } from './inline-reader.js';
import type { MarkdownOptions } from './options.js';
import { tag, type Content, type Tag } from './patch.js';

/** Past this many items a list has groups, and past this many rows a table has columns of equal width. */
const LONG = 200;

/** A box that may scroll, which the keyboard must be able to reach. */
const scroller = (label: string): Tag['attributes'] => ({ tabindex: '0', role: 'group', 'aria-label': label });

const isShown = ({ kind, text }: Block): boolean => kind !== 'def' && (kind !== 'heading' || text !== '');

export class BlockRenderer {
  readonly #options: MarkdownOptions;
  readonly #inline: InlineReader;
  #rendered = new WeakMap<Block, Tag>();

  constructor(options: MarkdownOptions) {
    this.#options = options;
    this.#inline = new InlineReader(options);
  }

  /** A block that was rendered before gives the same object, unless a link definition has changed since. */
  render({ root, definitions }: Parsed): Content[] {
    if (this.#inline.define(definitions)) this.#rendered = new WeakMap();
    return this.#flow(root);
  }

  #children(parent: Block): Tag[] {
    return parent.children.filter(isShown).map((block, index) => {
      let rendered = this.#rendered.get(block);
      if (!rendered) this.#rendered.set(block, (rendered = this.#block(block, parent, index)));
      return rendered;
    });
  }

  #flow(parent: Block): Tag[] {
    return groupedAfter(GROUP, this.#children(parent));
  }

  #block(block: Block, parent: Block, index: number): Tag {
    // What is in an item follows the item, so that it stays beside the marker.
    const dir = parent.kind === 'item' ? undefined : directionOf(block, parent.kind === 'root');
    switch (block.kind) {
      case 'heading':
        return tag(`h${block.depth}`, this.#inline.read(block.text), { dir });
      case 'quote':
        return tag('blockquote', this.#flow(block), { dir });
      case 'list':
        return this.#list(block, dir);
      case 'item':
        return this.#item(block, parent, index, dir);
      case 'table':
        return this.#table(block, dir);
      case 'row':
        return this.#row(block, parent);
      case 'code':
        return this.#code(block);
      case 'math':
        return this.#math(formula(block.text, this.#options.fences));
      case 'plain':
        return tag('p', lineGroups(block.text), { dir, class: 'md-plain' });
      case 'hr':
        return tag('hr');
      default:
        return tag('p', this.#inline.read(block.text), { dir });
    }
  }

  /** Items hold paragraphs even in a tight list, so that a late blank line changes one class and no text. */
  #list(list: Block, dir?: string): Tag {
    const { start, loose, children } = list;
    const wide = start !== undefined && start + children.length > 100;
    return tag(start === undefined ? 'ul' : 'ol', groupedAfter(LONG, this.#children(list)), {
      dir,
      class: `${loose ? 'md-loose' : 'md-tight'}${wide ? ' md-wide' : ''}`,
      start: start?.toString(),
      role: children.length > LONG ? 'list' : undefined,
    });
  }

  #item(item: Block, { start }: Block, index: number, dir?: string): Tag {
    // A group stands between these items and their list, so they state their role and number themselves.
    const value = start === undefined ? start : String(start + index);
    const own = index < LONG ? { dir } : { dir, role: 'listitem', value };
    if (item.checked === undefined) return tag('li', this.#flow(item), own);
    const label = plainText(this.#inline.read(item.children[0]!.text.slice(0, 100)));
    const checked = item.checked ? '' : undefined;
    const box = tag('input', [], { type: 'checkbox', disabled: '', checked, 'aria-label': label });
    return tag('li', [box, ...this.#flow(item)], { ...own, class: 'md-task' });
  }

  #table(table: Block, dir?: string): Tag {
    const parts = [tag('thead', [this.#row(table, table)]), ...groups(this.#children(table), 'tbody')];
    const body = tag('table', parts, { class: table.children.length > LONG ? 'md-long' : undefined });
    return tag('div', [body], { dir, class: 'md-table', ...scroller(this.#options.strings.table) });
  }

  #row(row: Block, table: Block): Tag {
    const cell = (text: string, column: number): Tag =>
      tag(row === table && text ? 'th' : 'td', this.#inline.read(text), {
        align: table.align![column] ?? undefined,
        dir: directionOfText(text, SENTENCE),
      });
    return tag('tr', row.cells!.map(cell));
  }

  #math(content: Content): Tag {
    return tag('div', [content], { class: 'md-formula' });
  }

  #code({ language = '', text, unfinished }: Block): Tag {
    const { strings, fences } = this.#options;
    const name = decodeEntities(language);
    const body = tag('pre', [tag('code', lineGroups(text))], { dir: 'ltr', ...scroller(strings.code) });
    const fence = { language: name.toLowerCase(), text, display: true };
    const slot = unfinished ? undefined : fenceSlot(fence, body, fences);
    if (slot && fence.language === 'math') return this.#math(slot);
    const bar = tag('div', [
      tag('span', [name.slice(0, 100) || strings.code]),
      tag('button', [strings.copy], { type: 'button' }),
    ]);
    return tag('div', [bar, slot ?? body], { class: 'md-code' });
  }
}
