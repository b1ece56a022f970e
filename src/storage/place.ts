import { messageOf } from '../util/json.js';
import { reportOnce } from '../util/report.js';
import { httpThreadStore, type HttpStoreOptions } from './http-store.js';
import { indexedDbStore } from './indexed-db-store.js';
import { StorageError } from './problem.js';
import type { ThreadStore } from './thread-store.js';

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
}

export function placeOf({ storageKey, threadStore, http }: PlaceSettings): Place {
  const given = threadStore ?? (http && httpThreadStore(http));
  if (!given) return { store: indexedDbStore(storageKey!), key: storageKey!, isRemote: false };

  async function reach<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (cause) {
      reportOnce(`The thread store failed: ${messageOf(cause)}`);
      throw new StorageError('unreachable', { cause });
    }
  }
  const store: ThreadStore = {
    get owner() {
      return given.owner ?? storageKey;
    },
    list: () => reach(() => given.list()),
    read: (id) => reach(() => given.read(id)),
    write: (write) => reach(() => given.write(write)),
    delete: (id) => reach(() => given.delete(id)),
  };
  return { store, key: JSON.stringify([threadStore ? '' : http!.endpoint, storageKey]), isRemote: true };
}
