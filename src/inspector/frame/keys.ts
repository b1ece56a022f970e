import type { LitElement, ReactiveController } from 'lit';

const TYPES = ['keydown', 'keypress', 'keyup'] as const;

/** Tab stays the host's, for its focus traps, and so do Ctrl+K and its kind, as in any text field. */
const isTyping = ({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean =>
  key !== 'Tab' && (!(ctrlKey || metaKey) || altKey || /^[acvxyz]$/i.test(key));

/** Runs the inspector's own shortcuts, and keeps the keys that it takes from those of the host. */
export class Keys implements ReactiveController {
  readonly #host: LitElement;
  readonly #actionFor: (key: string, field?: Element) => (() => void) | undefined;
  #connected?: AbortController;

  /** `actionFor` gets a key that was pressed alone, and the text field that it was pressed in. */
  constructor(host: LitElement, actionFor: (key: string, field?: Element) => (() => void) | undefined) {
    this.#host = host;
    this.#actionFor = actionFor;
    host.addController(this);
  }

  hostConnected(): void {
    const { signal } = (this.#connected = new AbortController());
    for (const type of TYPES) {
      // On the window, to come before the listeners that the host has on its document in the capture phase.
      window.addEventListener(type, (event) => this.#inField(event), { capture: true, signal });
      this.#host.addEventListener(type, (event) => this.#elsewhere(event), { signal });
    }
  }

  hostDisconnected(): void {
    this.#connected?.abort();
  }

  #inField(event: KeyboardEvent): void {
    const field = this.#host.shadowRoot?.activeElement;
    if (!field?.matches('input, textarea') || !isTyping(event)) return;
    event.stopImmediatePropagation();
    this.#act(event, field);
  }

  #elsewhere(event: KeyboardEvent): void {
    this.#act(event);
    if (event.defaultPrevented) event.stopPropagation();
  }

  #act(event: KeyboardEvent, field?: Element): void {
    // Safari ends a composition before the key that ended it, which then has only its code to tell by.
    const isComposing = event.isComposing || event.keyCode === 229;
    if (event.type !== 'keydown' || isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = this.#actionFor(event.key, field);
    if (!action) return;
    event.preventDefault();
    action();
  }
}
