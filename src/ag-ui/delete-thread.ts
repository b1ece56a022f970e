import type { Thread } from '../agent/thread.js';
import { endpointUrl, readHeaders } from '../models/endpoint.js';
import type { ModelSettings } from '../models/model.js';
import { API, lastRun } from './history.js';

/** The server first waits for a run of that thread to end, for 35 seconds by default. */
const TIMEOUT = 45_000;

/**
 * Deletes the copy of a thread that agent-panel's own server keeps, and rejects if that server does not confirm it.
 * AG-UI has no way to delete, so another kind of server is not asked. `thread` is undefined if it cannot be read.
 */
export async function deleteServerThread(id: string, thread: Thread | undefined, server: ModelSettings): Promise<void> {
  if (thread && !thread.events.some((event) => event.type === 'request' && event.api === API)) return;
  const end = thread && lastRun(thread).end;
  if (end && !end.own) return;

  const { fetch: request = fetch } = server;
  const url = endpointUrl(server.endpoint);
  url.searchParams.set('threadId', id);
  try {
    const headers = Object.fromEntries(await readHeaders(server));
    const response = await request(url.href, { method: 'DELETE', headers, signal: AbortSignal.timeout(TIMEOUT) });
    // A sign-in page may answer with 200 too.
    if (!response.ok || !('deleted' in (await response.json()))) throw new Error(`HTTP ${response.status}`);
  } catch (error) {
    // Until a run has finished, the server may be of any kind, and then its refusal must not keep the thread for ever.
    if (end) throw error;
  }
}
