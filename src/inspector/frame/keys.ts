import type { LitElement, ReactiveController } from 'lit';
import { isComposing, keepEventsIn } from '../../ui/own-events.js';

/** Runs the inspector's own shortcuts, and keeps what the user does in it from the host's listeners. */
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

  get #field(): Element | undefined {
    const focused = this.#host.shadowRoot!.activeElement;
    return focused?.matches('input, textarea') ? focused : undefined;
  }

  hostConnected(): void {
    const { signal } = (this.#connected = new AbortController());
    const root = this.#host.shadowRoot!;
    keepEventsIn(root, (key) => key === 'Escape' && Boolean(this.#field ?? this.#actionFor(key)), signal);
    root.addEventListener('keydown', (event) => this.#onKey(event as KeyboardEvent), { signal });
  }

  hostDisconnected(): void {
    this.#connected?.abort();
  }

  #onKey(event: KeyboardEvent): void {
    if (isComposing(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = this.#actionFor(event.key, this.#field);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }
}
