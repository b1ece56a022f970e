import { messageOf } from '../util/json.js';
import { reportOnce } from '../util/report.js';
import { waitUpTo } from '../util/waiting.js';
import { PATIENCE } from './database.js';
import { httpThreadStore, type HttpStoreOptions } from './http-store.js';
import { indexedDbStore } from './indexed-db-store.js';
import { StorageError } from './problem.js';
import type { StoredThread, ThreadHead, ThreadStore } from './thread-store.js';

/** The settings that say where threads are kept. At least one is given. */
export interface PlaceSettings {
  storageKey?: string;
  threadStore?: ThreadStore;
  http?: HttpStoreOptions;
}

/** Where a session keeps its threads. */
export interface Place {
  store: ThreadStore;
  /** Names the place in what the browser keeps beside the store: locks, marks, attachments and backups. */
  key: string;
  /** The store is the host's, so other devices may write to it and it may be out of reach. */
  isRemote: boolean;
  /** `key` holds a storage key, and so says whose threads these are before the store has. */
  isKeyed: boolean;
}

export function placeOf({ storageKey, threadStore, http }: PlaceSettings): Place {
  const given = threadStore ?? (http && httpThreadStore(http));
  if (!given) return { store: indexedDbStore(storageKey!), key: storageKey!, isRemote: false, isKeyed: true };

  async function reach<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (cause) {
      reportOnce(`The thread store failed: ${messageOf(cause)}`);
      throw new StorageError('unreachable', { cause });
    }
  }
  async function list(): Promise<ThreadHead[]> {
    const heads = await waitUpTo(Promise.resolve(given!.list()), PATIENCE);
    if (!heads) throw new DOMException('It does not answer.', 'TimeoutError');
    return heads;
  }
  /** A long thread takes its time, so the store counts as silent only if it does not list either. */
  async function read(id: string): Promise<StoredThread | undefined> {
    const reading = Promise.resolve(given!.read(id)).then((thread) => ({ thread }));
    if (!(await waitUpTo(reading, PATIENCE))) await Promise.race([reading, list()]);
    return (await reading).thread;
  }
  const store: ThreadStore = {
    get owner() {
      return given.owner;
    },
    list: () => reach(list),
    read: (id) => reach(() => read(id)),
    write: (write) => reach(() => given.write(write)),
    delete: (id) => reach(() => given.delete(id)),
  };
  const key = JSON.stringify([threadStore ? '' : http!.endpoint, storageKey]);
  return { store, key, isRemote: true, isKeyed: Boolean(storageKey) };
}
