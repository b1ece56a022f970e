// A server tool's pending work lives in one process. That process holds a lock in the call's name until the result is
// stored, so any replica can tell work in progress from work whose process has ended.
import { outcomeOf } from '../../agent/call-records.js';
import type { Thread } from '../../agent/thread.js';
import { lateResultEvent } from '../../calls/receipt-events.js';
import { serverStopped } from '../../calls/receipt.js';
import { logError } from '../refusal.js';
import type { HeldLock, ThreadLock } from './locks.js';
import { isOnPage } from './log.js';

const lockName = (call: string): string => `pending ${call}`;

/** The ids of the calls of server tools whose work has no result yet. */
export const pendingCalls = (thread: Thread): string[] =>
  [...thread.calls.values()]
    .filter((record) => !isOnPage(record) && outcomeOf(record)?.receipt.status === 'pending')
    .map(({ request }) => request.id);

/** Gives `unknown` to those of `calls` that are still pending. */
export function closeAbandoned(thread: Thread, calls: string[]): void {
  for (const call of calls)
    if (pendingCalls(thread).includes(call)) thread.append(lateResultEvent(call, serverStopped()));
}

export class PendingWork {
  readonly #lock: ThreadLock;
  readonly #held = new Map<string, Promise<HeldLock | void>>();

  constructor(lock: ThreadLock) {
    this.#lock = lock;
  }

  /** Never rejects. Without its lock, the call reads `unknown` until its result is stored. */
  async hold(call: string): Promise<void> {
    this.#held.set(call, this.#lock(lockName(call)).catch(logError));
    await this.#held.get(call);
  }

  async release(call: string): Promise<void> {
    const held = await this.#held.get(call);
    this.#held.delete(call);
    await held?.release();
  }

  /** The thread's pending calls that no process is working on. */
  async abandoned(thread: Thread): Promise<string[]> {
    const calls: string[] = [];
    for (const call of pendingCalls(thread)) {
      const free = await this.#lock(lockName(call));
      if (free) calls.push(call);
      await free?.release();
    }
    return calls;
  }
}
