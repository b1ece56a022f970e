import { deleteServerThread } from '../ag-ui/delete-thread.js';
import { modelSettings } from './agent-settings.js';
import type { Page } from './page.js';
import type { SessionSettings } from './settings.js';
import type { ThreadSwitcher } from './thread-switcher.js';

/** Deletes what the server loop keeps of these threads. Rejects at the first that it does not confirm. */
export async function deleteOnServer(
  ids: string[],
  threads: ThreadSwitcher,
  settings: SessionSettings,
  page: Page,
): Promise<void> {
  for (const id of ids) {
    // A run in progress would keep the server waiting.
    if (id === threads.thread.id) threads.stop({ finishAction: true });
    await deleteServerThread(id, await threads.peek(id), modelSettings(settings, page));
  }
}
