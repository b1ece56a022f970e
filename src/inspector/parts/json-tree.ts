import { html, LitElement, nothing } from 'lit';
import { define } from './define.js';
import { excerpt, marked } from './highlight.js';
import { hasMatch } from '../timeline/search.js';
import type { InspectorTranslate } from '../strings/strings.js';

const PAGE = 100;
const LONG_TEXT = 240;
const PREVIEW = 90;
/** Past this many lines, nothing more opens by itself. */
const AUTO_LINES = 150;

interface Line {
  path: string;
  level: number;
  key?: string;
  value?: unknown;
  /** Undefined where there is nothing to open. */
  open?: boolean;
  /** On the line that stands for the children not yet shown: how many. */
  hidden?: number;
}

const isBranch = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** JSON has no undefined, but a live log does. */
const entriesOf = (value: object): [string, unknown][] =>
  Object.entries(value).filter(([, item]) => item !== undefined);

/** One short line for any value. */
export function preview(value: unknown, depth = 2): string {
  if (!isBranch(value)) return JSON.stringify(typeof value === 'string' ? excerpt(value, PREVIEW) : value) ?? '';
  const isArray = Array.isArray(value);
  const entries = entriesOf(isArray ? value.slice(0, 7) : value);
  const items = entries
    .slice(0, depth && 6)
    .map(([key, item]) => (isArray ? '' : `${key}: `) + preview(item, depth - 1));
  const inside = [...items, ...(entries.length > items.length ? ['…'] : [])].join(', ');
  return isArray ? `[${inside}]` : `{${inside}}`;
}

let trees = 0;

/** A JSON value as a tree. Only open branches are rendered, and long ones a page at a time. */
class JsonTree extends LitElement {
  static override properties = { value: {}, label: {}, depth: {}, pattern: {}, t: {} };

  value: unknown;
  label = '';
  /** How many levels below the first are open at first. */
  depth = 1;
  pattern?: RegExp;
  t!: InspectorTranslate;
  readonly #id = `tree${trees++}`;
  readonly #chosen = new Map<string, boolean>();
  readonly #pages = new Map<string, number>();
  #lines: Line[] = [];
  #active = 0;

  override createRenderRoot(): HTMLElement {
    return this;
  }

  override render(): unknown {
    const { value } = this;
    this.#lines = [];
    if (isBranch(value) && entriesOf(value).length) this.#addChildren(value, '', 1);
    else this.#addLine(undefined, value, '', 1);
    this.#active = Math.min(this.#active, this.#lines.length - 1);
    return html`<div
      role="tree"
      tabindex="0"
      aria-label=${this.label}
      aria-activedescendant="${this.#id}-${this.#active}"
      @keydown=${this.#onKey}
    >
      ${this.#lines.map((line, index) => this.#line(line, index))}
    </div>`;
  }

  #addChildren(branch: object, path: string, level: number): void {
    const entries = entriesOf(branch);
    const shown = PAGE * (this.#pages.get(path) ?? 1);
    let hidden = 0;
    let found = 0;
    const isFound = (entry: unknown): unknown =>
      this.pattern && found < PAGE && hasMatch(entry, this.pattern) && ++found;
    entries.forEach(([key, value], index) => {
      if (index < shown || isFound([key, value])) this.#addLine(key, value, `${path}/${JSON.stringify(key)}`, level);
      else hidden++;
    });
    if (hidden) this.#lines.push({ path, level, hidden });
  }

  #addLine(key: string | undefined, value: unknown, path: string, level: number): void {
    const line: Line = { path, level, key, value };
    const hasRoom = this.#lines.push(line) < AUTO_LINES;
    if (typeof value === 'string' && value.length > LONG_TEXT) line.open = this.#chosen.get(path) ?? false;
    if (!isBranch(value) || !Object.keys(value).length) return;
    const isWanted = (): boolean => level <= this.depth || Boolean(this.pattern && hasMatch(value, this.pattern));
    line.open = this.#chosen.get(path) ?? (hasRoom && isWanted());
    if (line.open) this.#addChildren(value, path, level + 1);
  }

  #line(line: Line, index: number): unknown {
    const { level, key, hidden } = line;
    const content = hidden
      ? html`<span class="link">${this.t('showMore', Math.min(hidden, PAGE))}</span>`
      : html`${key === undefined ? nothing : html`<span class="key">${marked(key, this.pattern)}: </span>`}${this.#value(line)}`;
    const click = (): void => {
      // Dragging over text ends in a click too.
      if (!getSelection()?.toString()) this.#press(index);
    };
    return html`<div
      role="treeitem"
      id="${this.#id}-${index}"
      class=${isBranch(line.value) ? 'branch' : 'leaf'}
      aria-level=${level}
      aria-expanded=${line.open ?? nothing}
      aria-selected=${index === this.#active}
      .style=${`--level:${level}`}
      @click=${click}
    >
      ${content}
    </div>`;
  }

  #value({ value, open }: Line): unknown {
    if (isBranch(value)) {
      const size = Array.isArray(value) && value.length ? `(${value.length}) ` : '';
      return html`<span class="muted">${size}${open ? '' : preview(value)}</span>`;
    }
    const text =
      typeof value === 'string' ? `"${open ? value : excerpt(value, LONG_TEXT, this.pattern)}"` : String(value);
    return html`<span class=${typeof value === 'string' ? 'string' : 'literal'}>${marked(text, this.pattern)}</span>`;
  }

  #press(index: number): void {
    const { path, open, hidden } = this.#lines[index]!;
    if (hidden) this.#pages.set(path, (this.#pages.get(path) ?? 1) + 1);
    else if (open !== undefined) this.#chosen.set(path, !open);
    this.#active = index;
    this.requestUpdate();
  }

  #onKey(event: KeyboardEvent): void {
    const { key } = event;
    const lines = this.#lines;
    const at = this.#active;
    const { open, level } = lines[at]!;
    const parent = lines.findLastIndex((line, index) => index < at && line.level < level);
    const moves: Record<string, number> = {
      ArrowDown: at + 1,
      ArrowUp: at - 1,
      ArrowRight: open ? at + 1 : at,
      ArrowLeft: parent < 0 ? at : parent,
      Home: 0,
      End: lines.length - 1,
    };
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (key === 'Enter' || key === ' ' || (open !== undefined && key === (open ? 'ArrowLeft' : 'ArrowRight')))
      this.#press(at);
    else if (key in moves) this.#active = Math.max(0, Math.min(moves[key]!, lines.length - 1));
    else return;
    event.preventDefault();
    this.requestUpdate();
    this.querySelector(`#${this.#id}-${this.#active}`)?.scrollIntoView({ block: 'nearest' });
  }
}

define('agent-inspector-json', JsonTree);
