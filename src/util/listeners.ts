/** A set of functions to call. One that throws harms neither the others nor the caller. */
export class Listeners<Arguments extends unknown[] = []> {
  readonly #listeners = new Set<(...args: Arguments) => void>();

  /** Returns the function that removes the listener. */
  add(listener: (...args: Arguments) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  notify(...args: Arguments): void {
    for (const listener of this.#listeners) {
      try {
        listener(...args);
      } catch (error) {
        console.error(error);
      }
    }
  }
}
