import { Signal } from '@lit-labs/signals';
import type { ReactiveController, ReactiveElement } from 'lit';

/**
 * Updates an element when a signal that its last update read has changed. The package's own `SignalWatcher` mixin
 * does that too, but its finalization registry holds every element for good, and so a removed panel's whole thread.
 */
export class SignalFollower implements ReactiveController {
  readonly #element: ReactiveElement;
  readonly #watcher = new Signal.subtle.Watcher(() => this.#element.requestUpdate());

  constructor(element: ReactiveElement) {
    (this.#element = element).addController(this);
  }

  /** Runs `update`, and follows what it reads in place of what the last one did. */
  follow(update: () => void): void {
    const reads = new Signal.Computed(update);
    this.#release();
    if (this.#element.isConnected) this.#watcher.watch(reads);
    reads.get();
  }

  hostConnected(): void {
    this.#element.requestUpdate();
  }

  hostDisconnected(): void {
    this.#release();
  }

  #release(): void {
    this.#watcher.unwatch(...Signal.subtle.introspectSources(this.#watcher));
  }
}
