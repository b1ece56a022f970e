import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import { waitUpTo } from '../util/waiting.js';
import { StorageError } from './problem.js';
import type { ThreadHead } from './thread-store.js';

/** Storage that says nothing for this long counts as failing, so that the chat can go on. */
export const PATIENCE = 5000;

/** A thread's address: the key of its store, and its id. */
export type Address = [key: string, id: string];

interface Schema extends DBSchema {
  heads: { key: Address; value: ThreadHead };
  /** The JSON text of the events from an index on. One write appends one batch. */
  batches: { key: [...Address, from: number]; value: string };
  /** What was attached to a thread's draft. It stays in this browser, whichever store has the thread. */
  attachments: { key: Address; value: object };
  /** The JSON text of a write that has not reached the host's store. Two tabs may each have one for a thread. */
  backups: { key: [...Address, writer: string]; value: string };
}

export type BrowserDatabase = IDBPDatabase<Schema>;

/** Every key that starts with `prefix`. Arrays sort after strings and numbers. */
export const under = (...prefix: string[]): IDBKeyRange => IDBKeyRange.bound(prefix, [...prefix, []]);

let connection: Promise<BrowserDatabase> | undefined;

/** The page's one connection. It is opened again after a failure, and yields to an upgrade or a deletion. */
export async function database(): Promise<BrowserDatabase> {
  const forget = (): void => void (connection = undefined);
  connection ??= openDB<Schema>('agent-panel', 2, {
    upgrade(db) {
      for (const name of ['heads', 'batches', 'attachments', 'backups'] as const) {
        if (!db.objectStoreNames.contains(name)) db.createObjectStore(name);
      }
    },
    blocking(_current, _wanted, event) {
      (event.target as IDBDatabase).close();
      forget();
    },
    terminated: forget,
  });
  connection.catch(forget);
  const db = await waitUpTo(connection, PATIENCE);
  if (!db) throw new StorageError('blocked');
  return db;
}

/** For what is kept in the browser beside a store. Where the browser refuses, or in Node, only that is lost. */
export async function withDatabase<Result>(
  work: (db: BrowserDatabase) => Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await work(await database());
  } catch {
    return undefined;
  }
}
