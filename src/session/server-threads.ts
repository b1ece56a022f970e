import { deleteServerThread } from '../ag-ui/delete-thread.js';
import type { Thread } from '../agent/thread.js';
import { modelSettings } from './model-settings.js';
import type { SessionSettings } from './settings.js';

/** The part of a session's `ThreadSwitcher` that is used here. */
interface SessionThreads {
  /** The open one. */
  thread: Thread;
  stop(options: { finishAction: boolean }): void;
  peek(id: string): Promise<Thread | undefined>;
}

/** Deletes what the server loop keeps of these threads. Rejects at the first that it does not confirm. */
export async function deleteOnServer(
  ids: string[],
  threads: SessionThreads,
  settings: SessionSettings,
  page: { document?: Document },
): Promise<void> {
  for (const id of ids) {
    // A run in progress would keep the server waiting.
    if (id === threads.thread.id) threads.stop({ finishAction: true });
    await deleteServerThread(id, await threads.peek(id), modelSettings(settings, page));
  }
}
