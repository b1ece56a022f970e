import type { Address } from './database.js';
import { StorageError } from './problem.js';

/** The page that is being reloaded may hold its lock a moment longer. */
const HANDOVER = 500;

export interface Lock {
  release(): void;
  /** Aborts if another tab takes the lock to delete the thread. */
  lost: AbortSignal;
}

/**
 * Takes the thread's Web Lock, so that a second tab starts a thread of its own. Rejects with `locked` while another
 * session has it, unless told to `steal`. Plain HTTP has no locks, and nothing depends on one to be safe.
 */
export async function lockThread(address: Address, { steal = false } = {}): Promise<Lock | undefined> {
  const locks = globalThis.document && navigator.locks;
  if (!locks) return;
  const name = `agent-panel ${JSON.stringify(address)}`;
  const lost = new AbortController();

  const request = (options: LockOptions): Promise<Lock | undefined> =>
    new Promise((resolve, reject) => {
      locks
        .request(name, options, (held) =>
          held ? new Promise<void>((release) => resolve({ release, lost: lost.signal })) : resolve(undefined),
        )
        .catch((error: Error) => {
          lost.abort();
          if (error.name === 'SecurityError') resolve(undefined);
          else reject(new StorageError('locked'));
        });
    });

  return (
    (await request(steal ? { steal } : { ifAvailable: true })) ?? request({ signal: AbortSignal.timeout(HANDOVER) })
  );
}
