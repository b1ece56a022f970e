import { Listeners } from '../util/listeners.js';

/** Streamed text is announced at most this often. Each drawing costs a layout and a paint, and eyes follow no faster. */
const STREAM_INTERVAL = 40;

/** Tells a session's subscribers of its changes. Changes that are made together are announced once. */
export class Subscribers {
  readonly #listeners = new Listeners();
  #isQueued = false;
  #timer?: ReturnType<typeof setTimeout>;

  add(listener: () => void): () => void {
    return this.#listeners.add(listener);
  }

  announce(streamed = false): void {
    if (this.#isQueued) return;
    if (streamed) return void (this.#timer ??= setTimeout(this.#notify, STREAM_INTERVAL));
    this.#isQueued = true;
    queueMicrotask(this.#notify);
  }

  readonly #notify = (): void => {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#isQueued = false;
    this.#listeners.notify();
  };
}
