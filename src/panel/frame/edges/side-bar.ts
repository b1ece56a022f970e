import { html, type TemplateResult } from 'lit';
import { mark } from '../../../storage/mark.js';
import type { PanelOptions } from '../../options.js';
import type { Translate } from '../../strings/strings.js';

/** By the panel's `id`: the width that the user gave the docked layout. */
const dockedWidthMark = mark('docked-width', () => localStorage);

const DEFAULT_WIDTH = 400;
const MIN_WIDTH = 320;
/** What a wider side bar must leave to the page. */
const MIN_PAGE_WIDTH = 360;
const KEY_STEP = 20;

const maxWidth = (): number => Math.max(MIN_WIDTH, innerWidth - MIN_PAGE_WIDTH);
const clamp = (width: number): number => Math.round(Math.max(MIN_WIDTH, Math.min(maxWidth(), width)));

/** The width of the docked layout, and the bar that changes it. */
export class SideBar {
  readonly #panel: PanelOptions;
  /** The user's choice. A narrow window shows less, and a wider one gives it back. */
  #chosen: number;
  #drag?: { x: number; width: number };

  constructor(panel: PanelOptions) {
    this.#panel = panel;
    this.#chosen = Number(dockedWidthMark.get(panel.id)) || DEFAULT_WIDTH;
  }

  get width(): number {
    return clamp(this.#chosen);
  }

  get side(): 'left' | 'right' {
    return getComputedStyle(this.#panel).direction === 'rtl' ? 'left' : 'right';
  }

  render(t: Translate): TemplateResult {
    return html`<div
      class="resizer"
      part="resizer"
      role="separator"
      tabindex="0"
      aria-orientation="vertical"
      aria-label=${t('resize')}
      aria-valuemin=${MIN_WIDTH}
      aria-valuemax=${maxWidth()}
      aria-valuenow=${this.width}
      @pointerdown=${this.#onPointerDown}
      @pointermove=${this.#onPointerMove}
      @lostpointercapture=${() => (this.#drag = undefined)}
      @dblclick=${() => this.#choose(DEFAULT_WIDTH)}
      @keydown=${this.#onKey}
    ></div>`;
  }

  /** The width after the bar has moved this far to the right. */
  #moved(width: number, distance: number): number {
    return this.side === 'left' ? width + distance : width - distance;
  }

  #choose(width: number): void {
    this.#chosen = clamp(width);
    dockedWidthMark.set(this.#panel.id, String(this.#chosen));
    this.#panel.requestUpdate();
  }

  readonly #onPointerDown = (event: PointerEvent): void => {
    if (event.button) return;
    // Otherwise the drag would select text.
    event.preventDefault();
    (event.target as Element).setPointerCapture(event.pointerId);
    this.#drag = { x: event.clientX, width: this.width };
  };

  readonly #onPointerMove = ({ clientX }: PointerEvent): void => {
    if (this.#drag) this.#choose(this.#moved(this.#drag.width, clientX - this.#drag.x));
  };

  readonly #onKey = (event: KeyboardEvent): void => {
    const width = {
      ArrowLeft: this.#moved(this.width, -KEY_STEP),
      ArrowRight: this.#moved(this.width, KEY_STEP),
      Home: MIN_WIDTH,
      End: maxWidth(),
    }[event.key];
    if (!width) return;
    event.preventDefault();
    this.#choose(width);
  };
}
