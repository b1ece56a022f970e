import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import { waitUpTo } from '../util/waiting.js';
import { StorageError } from './problem.js';

/** Storage that says nothing for this long counts as blocked, so that the chat can go on. */
export const PATIENCE = 5000;

/** A thread's address: the storage key and its id. */
export type Address = [key: string, id: string];

export interface ThreadHead {
  version: number;
  id: string;
  /** The start of the first user message. Empty while there is none. */
  title: string;
  draft: string;
  /** How many events the batches hold. */
  events: number;
  /** When the last event happened, and when a panel last showed it. */
  updated: number;
  opened: number;
}

interface Schema extends DBSchema {
  heads: { key: Address; value: ThreadHead };
  /** The JSON text of the events from an index on. One write appends one batch. */
  batches: { key: [...Address, from: number]; value: string };
}

export type Database = IDBPDatabase<Schema>;

/** Every key that starts with `prefix`. Arrays sort after strings and numbers. */
export const under = (...prefix: string[]): IDBKeyRange => IDBKeyRange.bound(prefix, [...prefix, []]);

let connection: Promise<Database> | undefined;

/** The page's one connection. It is opened again after a failure, and yields to an upgrade or a deletion. */
export async function database(): Promise<Database> {
  const forget = (): void => void (connection = undefined);
  connection ??= openDB<Schema>('agent-panel', 1, {
    upgrade(db) {
      db.createObjectStore('heads');
      db.createObjectStore('batches');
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
