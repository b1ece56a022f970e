import type { ThreadSummary } from '../storage/thread-store.js';
import { excerptOf, searchForm, termsOf } from '../util/search-text.js';
import type { ThreadSwitcher } from './thread-switcher.js';

/** A thread that a search found. */
export interface ThreadMatch extends ThreadSummary {
  /** The words around the match. Absent where the title has every word. */
  excerpt?: string;
}

/** What was said in a thread, as it was written and in its search form. */
type Said = { text: string; form: string }[];

/** For each session, by thread id. A thread is read again only once it has changed. */
const caches = new WeakMap<ThreadSwitcher, Map<string, { updated: number; said: Said }>>();

/** The threads that have every word of `query` in their title or messages, newest first. */
export async function searchThreads(
  threads: ThreadSwitcher,
  query: string,
  signal?: AbortSignal,
): Promise<ThreadMatch[]> {
  const terms = termsOf(query);
  const summaries = await threads.listThreads();
  const listed = new Set(summaries.map(({ id }) => id));
  const cache = new Map([...(caches.get(threads) ?? [])].filter(([id]) => listed.has(id)));
  caches.set(threads, cache);

  async function saidIn({ id, updated }: ThreadSummary): Promise<Said> {
    if (id !== threads.thread.id && cache.get(id)?.updated === updated) return cache.get(id)!.said;
    // A thread that cannot be read is still found by its title.
    const thread = await threads.peek(id, { quiet: true });
    const said = thread?.messages.map(({ content }) => ({ text: content, form: searchForm(content) }));
    if (said) cache.set(id, { updated, said });
    return said ?? [];
  }

  const matches: ThreadMatch[] = [];
  for (const summary of summaries) {
    signal?.throwIfAborted();
    const title = searchForm(summary.title);
    const missing = terms.filter((term) => !title.includes(term));
    const said = missing.length ? await saidIn(summary) : [];
    const places = missing.map((term) => said.find(({ form }) => form.includes(term)));
    if (!places.every(Boolean)) continue;
    matches.push(places[0] ? { ...summary, excerpt: excerptOf(places[0].text, missing[0]!) } : summary);
  }
  return matches;
}
