// What each kind of checkpointer needs, so that a server on it runs no tool twice and outlives its faults.
import { MemorySaver, type BaseCheckpointSaver } from '@langchain/langgraph/web';
import type { Checkpoints } from './checkpoints.js';
import { memoryLock, type ThreadLock } from './locks.js';
import { postgresLock, surviveLostConnections, type Pool } from './postgres.js';
import { sqliteDatabase, type SqliteSaver } from './sqlite.js';
import { ThreadCache } from './thread-cache.js';

/** What all of this process's handlers on one checkpointer share, so that a host may make a handler for each request. */
export interface Database {
  checkpoints: Checkpoints;
  /** Absent where no lock is known that holds for all who can reach the database. */
  lock?: ThreadLock;
  processLock: ThreadLock;
  cache: ThreadCache;
  /** When old threads were last deleted, by `performance.now()`. */
  sweptAt?: number;
}

const databases = new WeakMap<object, Database>();
const poolLocks = new WeakMap<Pool, ThreadLock>();

function lockOnPool(pool: Pool): ThreadLock {
  if (!poolLocks.has(pool)) {
    surviveLostConnections(pool);
    poolLocks.set(pool, postgresLock(pool));
  }
  return poolLocks.get(pool)!;
}

/** The two savers are known by their fields, since their packages are the host's and may not be installed. */
function adapt(checkpointer: BaseCheckpointSaver, processLock: ThreadLock): Pick<Database, 'checkpoints' | 'lock'> {
  const { db, pool } = checkpointer as { db?: SqliteSaver['db']; pool?: Pool };
  if (typeof db?.pragma === 'function') return sqliteDatabase(checkpointer as unknown as SqliteSaver);
  if (typeof pool?.connect === 'function' && pool.options) {
    const lock = lockOnPool(pool);
    // The locks would hold a single connection while the checkpoints waited for it.
    return { checkpoints: checkpointer, lock: pool.options.max === 1 ? undefined : lock };
  }
  return { checkpoints: checkpointer, lock: checkpointer instanceof MemorySaver ? processLock : undefined };
}

export function databaseOf(checkpointer: BaseCheckpointSaver): Database {
  if (!databases.has(checkpointer)) {
    const processLock = memoryLock();
    databases.set(checkpointer, { ...adapt(checkpointer, processLock), processLock, cache: new ThreadCache() });
  }
  return databases.get(checkpointer)!;
}
