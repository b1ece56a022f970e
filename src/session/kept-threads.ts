import type { ThreadSummary } from '../storage/thread-store.js';
import type { OpenThread } from './open-thread.js';

const LIMIT = 50;

/** With no store, the threads that the user can go back to. They last as long as the page. */
export class KeptThreads {
  readonly #threads = new Map<string, { open: OpenThread; title?: string }>();

  get size(): number {
    return this.#threads.size;
  }

  get(id: string): OpenThread | undefined {
    return this.#threads.get(id)?.open;
  }

  keep(open: OpenThread): void {
    const { id, events } = open.thread;
    if (events.length && !this.#threads.has(id)) this.#threads.set(id, { open });
    if (this.size > LIMIT) this.#threads.delete([...this.#threads.keys()][0]!);
  }

  rename(id: string, title: string): void {
    Object.assign(this.#threads.get(id) ?? {}, { title });
  }

  /** Deletes those threads, or all. */
  delete(ids: Iterable<string> = this.#threads.keys()): void {
    for (const id of ids) this.#threads.delete(id);
  }

  list(): ThreadSummary[] {
    const summaries = [...this.#threads].map(([id, { open, title }]) => ({
      id,
      title: title ?? open.thread.title,
      updated: open.thread.events.at(-1)!.at,
    }));
    return summaries.reverse().sort((a, b) => b.updated - a.updated);
  }
}
