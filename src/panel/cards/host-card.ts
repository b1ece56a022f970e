import { html, type TemplateResult } from 'lit';
import { AsyncDirective, directive } from 'lit/async-directive.js';
import type { Json } from '../../util/json.js';
import type { Receipt } from '../../calls/receipt.js';
import type { CallStatus } from '../../session/call-part.js';
import { HostContent, type HostRenderer } from '../host-content.js';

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
export type CardRenderer = HostRenderer<Card>;

type Arguments = [panel: HTMLElement, renderer: CardRenderer, card: Card];

class HostCardDirective extends AsyncDirective {
  #content?: HostContent;
  #arguments?: Arguments;
  #drawn?: string;

  render(...given: Arguments): TemplateResult {
    const [, , { id, status }] = (this.#arguments = given);
    // Not by the renderer's identity: a host that writes it inline gives a new function at each of its own renders.
    if (status !== this.#drawn && this.isConnected) this.reconnected();
    return html`<slot name="card-${id}"></slot>`;
  }

  protected override reconnected(): void {
    const [panel, renderer, card] = this.#arguments!;
    this.#drawn = card.status;
    this.#content ??= new HostContent(panel, `card-${card.id}`);
    void this.#content.draw(renderer, structuredClone(card));
  }

  protected override disconnected(): void {
    this.#content?.remove();
  }
}

export const hostCard = directive(HostCardDirective);
