// The threads of one server: using one under its lock, listing them and deleting them.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { parseJson } from '../../util/json.js';
import { logError } from '../refusal.js';
import { CheckpointedThread, configOf, ownerMetadata } from './checkpoints.js';
import { databaseOf, type Database } from './database.js';
import { acquire, type ThreadLock } from './locks.js';
import type { AgentOptions } from './options.js';
import { closeAbandoned, PendingWork } from './pending-work.js';

/** Names a thread. The user is null on a `'local'` server, and for a thread of format 1 whose caller was not named. */
export interface ThreadName {
  user: string | null;
  threadId: string;
}

export interface ThreadEntry extends ThreadName {
  /** Milliseconds since the epoch. */
  created: number;
  updated: number;
}

const DAY = 86_400_000;
const SWEEP_INTERVAL = 3_600_000;
/** Longer than a tool's default timeout, since a tool in progress is left to end. */
const BUSY_TIMEOUT = 35_000;

/** The user is part of the key, so no request can name another user's thread. */
const keyOf = ({ user, threadId }: ThreadName): string => JSON.stringify([user, threadId]);

/** Undefined for a thread of another graph that shares the checkpointer. */
function nameOf(key: string): ThreadName | undefined {
  const parts = parseJson(key);
  const [user, threadId] = Array.isArray(parts) ? parts : [];
  if ((user !== null && typeof user !== 'string') || typeof threadId !== 'string') return;
  return keyOf({ user, threadId }) === key ? { user, threadId } : undefined;
}

export const daysAgo = (days: number | undefined): number => (days === undefined ? -Infinity : Date.now() - days * DAY);

export class Threads {
  readonly pending: PendingWork;
  readonly #database: Database;
  readonly #lock: ThreadLock;
  readonly #busyTimeout: number;
  readonly #maxAgeDays?: number;

  /** Throws if nothing would keep two replicas off one thread. */
  constructor({ checkpointer, lock, busyTimeout = BUSY_TIMEOUT, maxThreadAgeDays }: AgentOptions) {
    this.#database = databaseOf(checkpointer);
    const chosen = lock === 'process' ? this.#database.processLock : (lock ?? this.#database.lock);
    if (!chosen) {
      throw new TypeError(
        'This checkpointer needs a "lock", or two replicas could each run an approved tool. Give one that they share, ' +
          "or 'process' if there is only one process. On PostgreSQL, a pool of two or more connections needs none.",
      );
    }
    this.#lock = chosen;
    this.pending = new PendingWork(chosen);
    this.#busyTimeout = busyTimeout;
    this.#maxAgeDays = maxThreadAgeDays;
  }

  /** Takes the thread's lock and calls `work`, which may append and save. `lost` aborts if the lock goes meanwhile. */
  use(
    name: ThreadName,
    work: (stored: CheckpointedThread, lost?: AbortSignal) => Promise<void>,
    patience?: number,
  ): Promise<void> {
    const { checkpoints, cache } = this.#database;
    const key = keyOf(name);
    const open = async (lost?: AbortSignal): Promise<void> => {
      let stored = await CheckpointedThread.read(checkpoints, key, cache.take(key));
      if (this.#isExpired(stored.updated)) {
        await checkpoints.deleteThread(key);
        stored = await CheckpointedThread.read(checkpoints, key);
      }
      await work(stored, lost);
      if (!stored.unsaved.length && !lost?.aborted) cache.keep(stored);
    };
    return this.#locked(key, open, patience);
  }

  /** A copy to read. It waits for no run. */
  async read(name: ThreadName): Promise<CheckpointedThread | undefined> {
    const read = () => CheckpointedThread.read(this.#database.checkpoints, keyOf(name));
    let stored = await read();
    const abandoned = await this.pending.abandoned(stored.thread);
    // A lock is also free if its work has just stored its result.
    if (abandoned.length) closeAbandoned((stored = await read()).thread, abandoned);
    return this.#isExpired(stored.updated) ? undefined : stored;
  }

  /** One user's threads, or everyone's, most recently used first. */
  async list(user?: string | null): Promise<ThreadEntry[]> {
    const entries: ThreadEntry[] = [];
    for (const first of await this.#find(user)) {
      const updated = await this.#updated(keyOf(first));
      if (updated !== undefined && !this.#isExpired(updated)) entries.push({ ...first, updated });
    }
    return entries.sort((a, b) => b.updated - a.updated);
  }

  /** Waits until no run is in progress. False if there is no such thread, or it was used at or after `before`. */
  delete(name: ThreadName, before = Infinity): Promise<boolean> {
    const key = keyOf(name);
    return this.#locked(key, async () => {
      const updated = await this.#updated(key);
      if (updated === undefined || updated >= before) return false;
      this.#database.cache.take(key);
      await this.#database.checkpoints.deleteThread(key);
      return true;
    });
  }

  /** Deletes one user's threads, or everyone's, that were last used before `before`. Resolves to how many. */
  async deleteAll(user: string | null | undefined, before = Infinity): Promise<number> {
    let count = 0;
    for (const first of await this.#find(user)) {
      // A thread that is in use is passed over here, without a wait for its lock.
      if (first.created >= before || (await this.#updated(keyOf(first)))! >= before) continue;
      if (await this.delete(first, before)) count++;
      // SQLite answers without a pause, so requests would get no turn.
      await nextTurn();
    }
    return count;
  }

  /** Starts to delete the threads that are past the age limit, at most once an hour. */
  sweep(): void {
    const { sweptAt = -Infinity } = this.#database;
    if (this.#maxAgeDays === undefined || performance.now() - sweptAt < SWEEP_INTERVAL) return;
    this.#database.sweptAt = performance.now();
    this.deleteAll(undefined, daysAgo(this.#maxAgeDays)).catch(logError);
  }

  #isExpired(updated = Infinity): boolean {
    return updated < daysAgo(this.#maxAgeDays);
  }

  async #updated(key: string): Promise<number | undefined> {
    const newest = await this.#database.checkpoints.getTuple(configOf(key));
    return newest && Date.parse(newest.checkpoint.ts);
  }

  /** Finds threads by their first checkpoints. Those of format 1 do not say whose they are, so they are all read. */
  async #find(user?: string | null): Promise<Omit<ThreadEntry, 'updated'>[]> {
    const found = new Map<string, Omit<ThreadEntry, 'updated'>>();
    for (const filter of user === undefined ? [{}] : [ownerMetadata(user), { source: 'input' }]) {
      const firsts = this.#database.checkpoints.list({ configurable: {} }, { filter: { step: -1, ...filter } });
      for await (const { config, checkpoint } of firsts) {
        const name = nameOf(config.configurable?.thread_id);
        if (!name || (user !== undefined && name.user !== user)) continue;
        found.set(keyOf(name), { ...name, created: Date.parse(checkpoint.ts) });
      }
    }
    return [...found.values()];
  }

  async #locked<Result>(
    key: string,
    work: (lost?: AbortSignal) => Promise<Result>,
    patience = this.#busyTimeout,
  ): Promise<Result> {
    const held = await acquire(this.#lock, key, patience);
    try {
      return await work(held.lost);
    } finally {
      await held.release();
    }
  }
}
