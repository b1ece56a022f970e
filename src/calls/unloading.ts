// A browser cuts its requests as it leaves a page. Nothing may go on from such a failure in a page that is closing.
import { pause } from '../targets/loading.js';

/** A page that is still there this long after it began to unload has started a download, or the user chose to stay. */
const UNLOADING = 5000;

let unloadingUntil = 0;

for (const type of ['beforeunload', 'pagehide']) {
  globalThis.document?.defaultView?.addEventListener(type, () => void (unloadingUntil = Date.now() + UNLOADING));
}

/** Call it after a request got no answer. If the page has begun to unload, it waits until it is clear that it stays. */
export async function pageStays(signal: AbortSignal): Promise<void> {
  const left = unloadingUntil - Date.now();
  if (left > 0) await pause(left, signal);
}
