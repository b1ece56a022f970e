import { focusedElement, hasFocus } from '../../ui/focus.js';

/** Remembers what a browser forgets when an element leaves the document: scroll positions, and the focus. */
export class ViewMemory {
  readonly #root: ShadowRoot;
  readonly #scrolled = new Map<Element, { left: number; top: number }>();
  #focused?: HTMLElement | null;

  constructor(root: ShadowRoot) {
    this.#root = root;
    root.addEventListener('scroll', ({ target }) => this.#note(target as Element), true);
    root.addEventListener('focusin', ({ target }) => (this.#focused = target as HTMLElement), true);
    // Some browsers fire this as the element is being moved, so the focus is looked at once that is over.
    root.addEventListener('focusout', () => queueMicrotask(() => root.isConnected && this.#noteFocus()), true);
  }

  /** Call it when the element is back in the document. */
  restore(): void {
    for (const [scroller, position] of this.#scrolled) scroller.scrollTo({ ...position, behavior: 'instant' });
    if (document.activeElement === document.body) this.#focused?.focus({ preventScroll: true });
  }

  #noteFocus(): void {
    // Between a `focusout` and its `focusin`, nothing has the focus.
    this.#focused = hasFocus(this.#root.host) ? focusedElement() : undefined;
  }

  #note(scroller: Element): void {
    for (const known of this.#scrolled.keys()) if (!known.isConnected) this.#scrolled.delete(known);
    const { scrollLeft, scrollTop, scrollHeight, clientHeight } = scroller;
    // The end stays the end, though more text has arrived or the new place has another size.
    const isAtEnd = scrollTop > 0 && scrollHeight - clientHeight - scrollTop <= 1;
    if (clientHeight) this.#scrolled.set(scroller, { left: scrollLeft, top: isAtEnd ? 1e7 : scrollTop });
  }
}
