// What a server needs from SQLite beyond LangGraph's checkpointer: waiting for the file, and a lock across processes.
import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Checkpoints } from './checkpoints.js';
import { memoryLock, type ThreadLock } from './locks.js';

/** The part of `better-sqlite3` and `libsql` that is used here. */
interface Connection {
  readonly inTransaction: boolean;
  exec(sql: string): unknown;
  pragma(name: string): { name: string; file: string }[];
  close(): unknown;
}

export type SqliteSaver = Checkpoints & { db: Connection; isSetup: boolean; setup(): void };

const RETRY_MS = 20;
/** How long a write waits for another process. */
const PATIENCE_MS = 30_000;
/** How long SQLite itself may wait, which blocks the process. Only a read or a deletion that is unlucky comes to that. */
const BLOCKING_MS = 5000;

/** False if another connection is writing. It uses `exec`, since in libsql a prepared statement that fails breaks all later ones. */
function tryToBegin(db: Connection): boolean {
  if (db.inTransaction) return false;
  try {
    db.exec('PRAGMA busy_timeout = 0; BEGIN IMMEDIATE');
    return true;
  } catch (error) {
    if (String((error as { code?: string }).code).startsWith('SQLITE_BUSY')) return false;
    throw error;
  } finally {
    db.exec(`PRAGMA busy_timeout = ${BLOCKING_MS}`);
  }
}

/** Begins a transaction as soon as the file is free, and serves other requests meanwhile. */
async function begin(db: Connection): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  while (!tryToBegin(db)) {
    if (performance.now() > deadline) throw new Error(`The SQLite file was locked for ${PATIENCE_MS / 1000} seconds.`);
    await sleep(RETRY_MS);
  }
}

/** For work that cannot run inside a transaction of ours. */
async function whenFree<Result>(db: Connection, work: () => Result | Promise<Result>): Promise<Result> {
  await begin(db);
  db.exec('COMMIT');
  return work();
}

/** Returns the way to write. Writes that arrive together share a transaction, and so one wait for the disk. */
function groupCommit(db: Connection): <Result>(write: () => Promise<Result>) => Promise<Result> {
  let group: { writes: (() => Promise<unknown>)[]; results: Promise<unknown[]> } | undefined;

  async function commit(writes: (() => Promise<unknown>)[]): Promise<unknown[]> {
    await nextTurn();
    await begin(db).finally(() => (group = undefined));
    try {
      const results = [];
      for (const write of writes) results.push(await write());
      db.exec('COMMIT');
      return results;
    } finally {
      if (db.inTransaction) db.exec('ROLLBACK');
    }
  }

  return async <Result>(write: () => Promise<Result>) => {
    const writes = group?.writes ?? [];
    const index = writes.push(write) - 1;
    group ??= { writes, results: commit(writes) };
    return (await group.results)[index] as Result;
  };
}

/**
 * A lock on an empty database in `folder`, which the system frees when the process ends. Threads share 4,096 such
 * files. Two threads with the same file wait for each other only if they are in different processes.
 */
function fileLock(db: Connection, folder: string): ThreadLock {
  const Database = db.constructor as new (file: string) => Connection;
  const local = memoryLock();
  const files = new Map<string, { connection: Connection; holders: number }>();
  mkdirSync(folder, { recursive: true });

  function open(file: string): Connection | undefined {
    const connection = new Database(join(folder, file));
    let isOurs = false;
    try {
      connection.exec('PRAGMA journal_mode = MEMORY');
      isOurs = tryToBegin(connection);
    } finally {
      if (!isOurs) connection.close();
    }
    return isOurs ? connection : undefined;
  }

  return async (name) => {
    const mine = await local(name);
    if (!mine) return;
    // A name's first word, such as "pending", gets files of its own, so that long work holds up no thread.
    const file = /^\w*/.exec(name)![0] + createHash('sha256').update(name).digest('hex').slice(0, 3);
    let connection;
    try {
      connection = files.get(file)?.connection ?? open(file);
    } finally {
      if (!connection) void mine.release();
    }
    if (!connection) return;
    const held = files.get(file) ?? { connection, holders: 0 };
    files.set(file, held);
    held.holders++;
    return {
      release() {
        void mine.release();
        if (--held.holders) return;
        files.delete(file);
        held.connection.exec('ROLLBACK');
        held.connection.close();
      },
    };
  };
}

export function sqliteDatabase(saver: SqliteSaver): { checkpoints: Checkpoints; lock: ThreadLock } {
  const { db } = saver;
  const write = groupCommit(db);
  // The checkpointer makes its tables at the first use, except if that is a deletion.
  const ready = async (): Promise<void> => void (saver.isSetup || (await whenFree(db, () => saver.setup())));
  let lock: ThreadLock | undefined;

  return {
    checkpoints: {
      getTuple: (config) => ready().then(() => saver.getTuple(config)),
      async *list(...query) {
        await ready();
        yield* saver.list(...query);
      },
      put: (...checkpoint) => ready().then(() => write(() => saver.put(...checkpoint))),
      deleteThread: (key) => ready().then(() => whenFree(db, () => saver.deleteThread(key))),
    },
    async lock(name) {
      await ready();
      if (!lock) {
        const { file } = db.pragma('database_list').find((database) => database.name === 'main')!;
        lock = file ? fileLock(db, `${file}-locks`) : memoryLock();
      }
      return lock(name);
    },
  };
}
