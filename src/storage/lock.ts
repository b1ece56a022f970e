import type { Address } from './database.js';
import { StorageError } from './problem.js';

/** The page that is being reloaded may hold its lock a moment longer. */
const HANDOVER = 500;

export interface Lock {
  release(): void;
  /** Aborts if another tab takes the lock to delete the thread. */
  lost: AbortSignal;
}

/** Takes the thread's Web Lock. Rejects with `locked` while another panel has it, unless told to `steal`. */
export function lockThread(address: Address, { steal = false } = {}): Promise<Lock> {
  // Browsers have no locks on plain HTTP, and without one two tabs could run the same thread.
  if (!navigator.locks) return Promise.reject(new StorageError('insecure'));
  const name = `agent-panel ${JSON.stringify(address)}`;
  const lost = new AbortController();

  const request = (options: LockOptions): Promise<Lock | undefined> =>
    new Promise((resolve, reject) => {
      navigator.locks
        .request(name, options, (held) =>
          held ? new Promise<void>((release) => resolve({ release, lost: lost.signal })) : resolve(undefined),
        )
        .catch((error: Error) => {
          lost.abort();
          reject(error.name === 'SecurityError' ? error : new StorageError('locked'));
        });
    });

  return request(steal ? { steal } : { ifAvailable: true }).then(
    async (lock) => lock ?? (await request({ signal: AbortSignal.timeout(HANDOVER) }))!,
  );
}
