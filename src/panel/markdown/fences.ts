// Code fences and formulas that the host draws. Each is a slot, whose own content shows if the host's renderer fails.
import { HostContent, type HostRenderer } from '../host-content.js';
import { markGroups } from './groups.js';
import { readMath } from './math.js';
import { tag, type Content } from './patch.js';

/** A whole code fence or formula, as a host's renderer sees it. */
export interface Fence {
  /** The first word after the backticks, in lower case. It is `math` for a formula. */
  language: string;
  /** The code, or the TeX without its delimiters. */
  text: string;
  /** False for a formula inside a line. */
  display: boolean;
}

/**
 * Fills `container`, an element in the panel's light DOM. It is called once, when the fence is whole, and may be async.
 * What it returns is called when the fence leaves the screen. If it throws, the fence is shown as written.
 *
 * @example
 * panel.fences = { math: ({ text, display }, container) => katex.render(text, container, { displayMode: display }) };
 */
export type FenceRenderer = HostRenderer<Fence>;

/** Renderers by language. `*` takes each language that has none of its own, except `math`. */
export type Fences = Record<string, FenceRenderer>;

/** A reply's further fences are shown as written. A browser matches all of a panel's slots again for each new one. */
const MAX_FENCES = 500;

function rendererOf(fences: Fences | undefined, language: string): FenceRenderer | undefined {
  const own = Object.entries(fences ?? {}).find(([name]) => name.toLowerCase() === language)?.[1];
  return own ?? (language && language !== 'math' ? fences?.['*'] : undefined);
}

/** A place for the host's drawing of `fence`. Nothing if the host has no renderer for it. */
export function fenceSlot(fence: Fence, fallback: Content, fences?: Fences): Content | undefined {
  return rendererOf(fences, fence.language) && tag('slot', [fallback], { 'data-fence': JSON.stringify(fence) });
}

/** A formula with its delimiters: the host's drawing of it, or `source` as it was written. */
export function formula(source: string, fences?: Fences): Content {
  const math = readMath(source);
  const written = tag('span', markGroups(source), { class: 'md-math', dir: 'ltr' });
  return (math && fenceSlot({ language: 'math', ...math }, written, fences)) ?? written;
}

let slotCount = 0;

/** Keeps the host's drawings in step with the slots of one reply. */
export class FenceDrawings {
  readonly #panel: HTMLElement;
  #drawn = new Map<HTMLSlotElement, { source: string; content: HostContent }>();

  constructor(panel: HTMLElement) {
    this.#panel = panel;
  }

  /** Draws the slots that are new or changed, and cleans up after all those that are not in `slots`. */
  update(slots: HTMLSlotElement[], fences?: Fences): void {
    const shown = new Set(slots.slice(0, MAX_FENCES));
    for (const [slot, { source, content }] of this.#drawn) {
      if (shown.has(slot) && slot.dataset.fence === source) continue;
      content.remove();
      this.#drawn.delete(slot);
    }
    const drawings: (() => unknown)[] = [];
    for (const slot of slots) {
      // A slot with no name would take the panel's other children.
      slot.name ||= `fence-${++slotCount}`;
      if (!shown.has(slot) || this.#drawn.has(slot)) continue;
      const source = slot.dataset.fence!;
      const fence = JSON.parse(source) as Fence;
      const renderer = rendererOf(fences, fence.language);
      const content = new HostContent(this.#panel, slot.name, fence.display ? 'div' : 'span');
      this.#drawn.set(slot, { source, content });
      if (!renderer) continue;
      content.attach();
      drawings.push(() => content.draw(renderer, fence));
    }
    // WebKit lays the whole panel out anew after a slot is filled, so all are filled before any renderer can measure.
    for (const draw of drawings) draw();
  }
}
