import type { ModelSettings } from '../models/model.js';
import type { StoredThread, ThreadHead, ThreadStore } from './thread-store.js';

const TIMEOUT = 60_000;

export type HttpStoreOptions = Pick<ModelSettings, 'endpoint' | 'headers' | 'fetch'>;

/**
 * The store behind `threads-endpoint`: the threads that `createThreadsHandler` keeps. Make one yourself, and set it as
 * `threadStore`, to give it headers or a `fetch` of its own.
 * @example
 * panel.threadStore = httpThreadStore({
 *   endpoint: 'https://api.example.com/threads',
 *   fetch: (url, init) => fetch(url, { ...init, credentials: 'include' }),
 * });
 */
export function httpThreadStore({ endpoint, headers, fetch: send = fetch }: HttpStoreOptions): ThreadStore {
  let owner: string | undefined;

  async function request<Answer>(method: string, id?: string, body?: object): Promise<Answer> {
    // With `owner`, the server refuses to file this user's threads under another who has signed in meanwhile.
    const query = new URLSearchParams({ ...(id && { id }), ...(owner && { owner }) });
    const response = await send(`${endpoint}${endpoint.includes('?') ? '&' : '?'}${query}`, {
      method,
      headers: {
        ...(typeof headers === 'function' ? await headers() : headers),
        ...(body && { 'content-type': 'application/json' }),
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT),
      // Followed to another origin's sign-in page, a redirect would fail as an outage does.
      redirect: 'manual',
    });
    if (response.type === 'opaqueredirect') throw new Error('It redirects. Sign in, or give the final address.');
    const { ok, status } = response;
    if (!ok) throw Object.assign(new Error(`${status} ${(await response.text()).slice(0, 300)}`), { status });
    const answer = await response.json();
    // Anything else that answers 200, such as a gateway, must not pass for a write that was refused.
    if (typeof answer?.owner !== 'string') throw new Error('The answer is not that of a threads handler.');
    owner = answer.owner;
    return answer;
  }

  return {
    get owner() {
      return owner;
    },
    list: async () => (await request<{ threads: ThreadHead[] }>('GET')).threads,
    read: async (id) => (await request<{ thread?: StoredThread }>('GET', id)).thread ?? undefined,
    write: async (write) => (await request<{ written: boolean }>('POST', write.head.id, write)).written,
    delete: async (id) => void (await request('DELETE', id)),
  };
}
