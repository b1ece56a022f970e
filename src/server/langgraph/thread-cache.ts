import type { CheckpointedThread } from './checkpoints.js';

/** Characters of log. A shorter thread costs next to nothing to read again. */
const SMALLEST = 20_000;
/** Characters of log in all. */
const CAPACITY = 24_000_000;

/** The threads that were used last, so that a request need not read its whole thread. The newest stays whatever its size. */
export class ThreadCache {
  /** In order of last use. */
  readonly #threads = new Map<string, CheckpointedThread>();
  #size = 0;

  /** Removes the copy that it returns, so that a request which fails halfway leaves none behind. */
  take(key: string): CheckpointedThread | undefined {
    const copy = this.#threads.get(key);
    this.#threads.delete(key);
    this.#size -= copy?.size ?? 0;
    return copy;
  }

  keep(copy: CheckpointedThread): void {
    if (copy.size < SMALLEST) return;
    this.take(copy.thread.id);
    for (const key of this.#threads.keys()) {
      if (this.#size + copy.size <= CAPACITY) break;
      this.take(key);
    }
    this.#threads.set(copy.thread.id, copy);
    this.#size += copy.size;
  }
}
