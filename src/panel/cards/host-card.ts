import { html, type TemplateResult } from 'lit';
import { AsyncDirective, directive } from 'lit/async-directive.js';
import type { Json } from '../../util/json.js';
import type { Receipt } from '../../calls/receipt.js';
import type { CallStatus } from '../../session/call-part.js';

/** A call, as a host's own card sees it. */
export interface Card {
  id: string;
  status: CallStatus;
  input?: Json;
  result?: Json;
  receipt?: Receipt;
}

/**
 * Fills `container`, an element in the panel's light DOM, so the page's styles and any framework work in it. It is
 * called again whenever the card changes. What it returns is called before that, and when the card leaves the screen.
 */
export type CardRenderer = (card: Card, container: HTMLElement) => void | (() => void);

type Arguments = [panel: HTMLElement, renderer: CardRenderer, card: Card];

class HostCardDirective extends AsyncDirective {
  readonly #container = document.createElement('div');
  #arguments?: Arguments;
  #drawn?: string;
  #cleanUp?: unknown;

  render(...given: Arguments): TemplateResult {
    const [, , { id, status }] = (this.#arguments = given);
    this.#container.slot = `card-${id}`;
    // Not by the renderer's identity: a host that writes it inline gives a new function at each of its own renders.
    if (status !== this.#drawn && this.isConnected) this.reconnected();
    return html`<slot name=${this.#container.slot}></slot>`;
  }

  protected override reconnected(): void {
    const [panel, renderer, card] = this.#arguments!;
    this.#clear();
    this.#drawn = card.status;
    if (!this.#container.parentNode) panel.append(this.#container);
    try {
      this.#cleanUp = renderer(structuredClone(card), this.#container);
    } catch (error) {
      console.error(error);
    }
  }

  protected override disconnected(): void {
    this.#clear();
    this.#container.remove();
  }

  #clear(): void {
    const cleanUp = this.#cleanUp;
    this.#cleanUp = undefined;
    try {
      if (typeof cleanUp === 'function') cleanUp();
    } catch (error) {
      console.error(error);
    }
  }
}

export const hostCard = directive(HostCardDirective);
