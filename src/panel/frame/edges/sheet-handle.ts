import { html, type TemplateResult } from 'lit';
import type { Translate } from '../../strings/strings.js';

/** A finger that has moved this many pixels is swiping and not tapping. */
const SWIPE = 24;

/** The handle at the top of the sheet on a phone. A tap or a swipe lowers and raises the sheet. */
export class SheetHandle {
  readonly #onChange: (lowered: boolean) => void;
  #startY = 0;
  #swiped = false;

  constructor(onChange: (lowered: boolean) => void) {
    this.#onChange = onChange;
  }

  render(t: Translate, lowered: boolean): TemplateResult {
    return html`<button
      class="quiet handle"
      part="handle"
      @pointerdown=${this.#onPointerDown}
      @pointermove=${this.#onPointerMove}
      @click=${({ detail }: MouseEvent) => (detail && this.#swiped) || this.#onChange(!lowered)}
    >
      ${t(lowered ? 'raise' : 'lower')}
    </button>`;
  }

  readonly #onPointerDown = ({ currentTarget, pointerId, clientY }: PointerEvent): void => {
    (currentTarget as Element).setPointerCapture(pointerId);
    this.#startY = clientY;
    this.#swiped = false;
  };

  readonly #onPointerMove = ({ currentTarget, pointerId, clientY }: PointerEvent): void => {
    if (!(currentTarget as Element).hasPointerCapture(pointerId) || Math.abs(clientY - this.#startY) < SWIPE) return;
    this.#swiped = true;
    this.#onChange(clientY > this.#startY);
  };
}
