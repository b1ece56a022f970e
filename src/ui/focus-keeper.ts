import type { ReactiveController, ReactiveElement } from 'lit';

const isUsable = (element: Element): boolean =>
  element.isConnected && !(element.assignedSlot ?? element).closest('[hidden],[inert],:disabled');

/**
 * Moves the focus when an update removes, hides or disables the control that has it. It goes to the nearest container
 * that can take it, and else to the first usable match of `fallbacks`. It never goes to a neighbouring button, which the
 * next Enter would press. A container with `data-focus="selector"` passes the focus on to that control inside it, and
 * also stands in for a neighbour that has gone.
 */
export class FocusKeeper implements ReactiveController {
  readonly #host: ReactiveElement;
  readonly #fallbacks: () => string[];
  /** The focused element, and then the containers that could follow it, nearest first. */
  #trail: Element[] = [];

  constructor(host: ReactiveElement, fallbacks: () => string[]) {
    (this.#host = host).addController(this);
    this.#fallbacks = fallbacks;
  }

  get #root(): ShadowRoot {
    return this.#host.renderRoot as ShadowRoot;
  }

  /** It may be in the host's own content, such as a card. */
  get #focused(): Element | undefined {
    const outer = (this.#host.getRootNode() as Document).activeElement;
    return this.#root.activeElement ?? (this.#host.contains(outer) ? outer! : undefined);
  }

  hostUpdate(): void {
    this.#trail = [];
    for (let at: Element | null | undefined = this.#focused; at; at = at.assignedSlot ?? at.parentElement) {
      const neighbours = [at.nextElementSibling, at.previousElementSibling];
      this.#trail.push(at, ...neighbours.filter((other): other is Element => !!other?.hasAttribute('data-focus')));
    }
  }

  hostUpdated(): void {
    const [before, ...around] = this.#trail.splice(0);
    const { activeElement, body } = this.#host.ownerDocument;
    const isLost = before && (activeElement === body || (this.#focused === before && !isUsable(before)));
    if (!isLost) return;
    const candidates = [
      // A row that was only moved in its list has lost the focus too.
      before,
      ...around.map((box) => (box.matches('[data-focus]') ? box.querySelector(box.getAttribute('data-focus')!) : box)),
      ...this.#fallbacks().map((selector) => this.#root.querySelector(selector)),
    ];
    for (const candidate of candidates) {
      if (!candidate || !isUsable(candidate)) continue;
      (candidate as HTMLElement).focus({ preventScroll: true });
      if (this.#focused === candidate) return;
    }
  }
}
