import { html, LitElement, nothing, type PropertyValues } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { define } from '../parts/define.js';

/** `--row` in the style sheet. */
const ROW_HEIGHT = 26;
const OVERSCAN = 6;

/**
 * A listbox that renders only the rows in sight. It fires `pick` with an index when the user chooses a row, and
 * `enter` when they ask for its details.
 */
class VirtualList extends LitElement {
  static override properties = { size: {}, selected: {}, label: {}, row: {}, follow: {} };

  size = 0;
  selected = -1;
  label = '';
  row!: (index: number) => unknown;
  /** Keeps the end in sight as rows are added, unless the user has scrolled away from it. */
  follow = false;
  readonly #resizes = new ResizeObserver(() => this.requestUpdate());
  #top = 0;
  #height = 0;
  /** The position last seen or set. Setting it again would cut a smooth scroll short. */
  #scrolled = 0;

  override createRenderRoot(): HTMLElement {
    return this;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#resizes.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#resizes.disconnect();
  }

  get #box(): HTMLElement | null {
    return this.querySelector('[role=listbox]');
  }

  override willUpdate(changed: PropertyValues<this>): void {
    const wasAtEnd = this.#top + this.#height >= ((changed.get('size') ?? this.size) - 1) * ROW_HEIGHT;
    const wasUnseen = !this.#height;
    this.#height = this.clientHeight;
    const end = Math.max(0, this.size * ROW_HEIGHT - this.#height);
    const isResumed = changed.has('follow') || wasUnseen;
    if (this.follow && (isResumed || (wasAtEnd && changed.has('size')))) this.#top = end;
    if (this.selected >= 0 && (isResumed || (changed.has('selected') && (!this.follow || wasAtEnd)))) {
      const top = this.selected * ROW_HEIGHT;
      this.#top = Math.min(top, Math.max(this.#top, top + ROW_HEIGHT - this.#height));
    }
    this.#top = Math.min(this.#top, end);
  }

  override render(): unknown {
    const { size, selected } = this;
    const first = Math.max(0, Math.floor(this.#top / ROW_HEIGHT) - OVERSCAN);
    const last = Math.min(size, Math.ceil((this.#top + this.#height) / ROW_HEIGHT) + OVERSCAN);
    const indexes = Array.from({ length: Math.max(0, last - first) }, (_, offset) => first + offset);
    // The active option must exist, wherever the list is scrolled to.
    if (selected >= 0 && selected < first) indexes.unshift(selected);
    if (selected >= last) indexes.push(selected);
    // A row that scrolls in takes over the elements of one that scrolled out.
    const slots = Math.ceil(this.#height / ROW_HEIGHT) + 2 * OVERSCAN + 1;
    const slotOf = (index: number): number => (index < first || index >= last ? -1 : index % slots);
    return html`<div
      role="listbox"
      tabindex="0"
      aria-label=${this.label}
      aria-activedescendant=${selected < 0 ? nothing : `row${selected}`}
      @scroll=${this.#onScroll}
      @keydown=${this.#onKey}
    >
      <div role="none" .style=${`height:${size * ROW_HEIGHT}px`}>
        ${repeat(indexes, slotOf, (index) => this.#option(index))}
      </div>
    </div>`;
  }

  override updated(): void {
    const box = this.#box!;
    if (Math.abs(box.scrollTop - this.#top) >= 1 && this.#top !== this.#scrolled) box.scrollTop = this.#top;
    this.#scrolled = this.#top;
  }

  #option(index: number): unknown {
    return html`<div
      role="option"
      id="row${index}"
      aria-selected=${index === this.selected}
      aria-posinset=${index + 1}
      aria-setsize=${this.size}
      .style=${`top:${index * ROW_HEIGHT}px`}
      @click=${() => this.#pick(index)}
    >
      ${this.row(index)}
    </div>`;
  }

  #onScroll(): void {
    this.#top = this.#scrolled = this.#box!.scrollTop;
    this.requestUpdate();
  }

  #onKey(event: KeyboardEvent): void {
    const page = Math.max(1, Math.floor(this.#height / ROW_HEIGHT) - 1);
    const moves: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      Home: -Infinity,
      End: Infinity,
    };
    if (event.key === 'Enter') this.dispatchEvent(new Event('enter'));
    else if (event.key in moves) this.#pick(Math.max(0, Math.min(this.selected + moves[event.key]!, this.size - 1)));
    else return;
    event.preventDefault();
  }

  #pick(index: number): void {
    this.dispatchEvent(new CustomEvent('pick', { detail: index }));
  }
}

define('agent-inspector-list', VirtualList);
