import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../refusal.js';

export interface HeldLock {
  release(): void | Promise<void>;
  /** Aborts if the lock goes before it is released. The run then stops. */
  lost?: AbortSignal;
}

/** Takes the lock of that name, or resolves to nothing if it is taken. A lock must end with its process. */
export type ThreadLock = (name: string) => Promise<HeldLock | undefined>;

/** A client that was cut off often comes back just before its last run has let go. */
const RETRY_MS = 2;
const LONGEST_RETRY_MS = 250;

export async function acquire(lock: ThreadLock, name: string, patience: number): Promise<HeldLock> {
  const deadline = performance.now() + patience;
  for (let wait = RETRY_MS; performance.now() < deadline; wait = Math.min(wait * 2, LONGEST_RETRY_MS)) {
    const held = await lock(name);
    if (held) return held;
    await sleep(wait);
  }
  throw new Refusal(409, 'thread_busy', 'Another run of this thread is still under way. Try again when it has ended.');
}

/** A lock that holds within this process. */
export function memoryLock(): ThreadLock {
  const taken = new Set<string>();
  return async (name) => {
    if (taken.has(name)) return;
    taken.add(name);
    return { release: () => void taken.delete(name) };
  };
}
