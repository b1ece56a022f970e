import type { ThreadEvent } from '../agent/events.js';
import { isObject } from '../util/json.js';
import { database, under } from './database.js';
import { StorageError } from './problem.js';
import { headAfter, type ThreadHead, type ThreadStore } from './thread-store.js';

/** Such an event must be on the disk before the action runs, or a power cut would hide that it ran. */
const startsWrite = (event?: ThreadEvent): unknown =>
  event?.type === 'call-start'
    ? event.subject?.write
    : event?.type === 'rows'
      ? event.reserved
      : event?.type === 'undo-start';

/** The threads under one storage key, in this browser. */
export const indexedDbStore = (key: string): ThreadStore => ({
  owner: key,

  async list() {
    const { store } = (await database()).transaction('heads');
    const [addresses, heads] = await Promise.all([store.getAllKeys(under(key)), store.getAll(under(key))]);
    // A damaged head must still have its id, so that it can be deleted.
    return addresses.map(([, id], index) => ({ ...(isObject(heads[index]) && heads[index]), id }) as ThreadHead);
  },

  async read(id) {
    const transaction = (await database()).transaction(['heads', 'batches']);
    const [head, batches] = await Promise.all([
      transaction.objectStore('heads').get([key, id]),
      transaction.objectStore('batches').getAll(under(key, id)),
    ]);
    try {
      return head === undefined ? undefined : { head, events: batches.flatMap((batch) => JSON.parse(batch)) };
    } catch (cause) {
      throw new StorageError('corrupt', { cause });
    }
  },

  async write(write) {
    const { head, events, expected, replace, keep } = write;
    const { id } = head;
    const text = JSON.stringify(events);
    const durability = (events as ThreadEvent[]).some(startsWrite) ? 'strict' : 'default';
    const transaction = (await database()).transaction(['heads', 'batches'], 'readwrite', { durability });
    const heads = transaction.objectStore('heads');
    const batches = transaction.objectStore('batches');
    const committed = transaction.done.then(
      () => undefined,
      (error: unknown) => ({ error }),
    );
    // `put` can throw at once, and then the requests before it must still be awaited.
    const put = async (request: () => unknown): Promise<unknown> => request();
    let isAccepted = false;
    try {
      // Sent together and undone if the length is wrong, since a call waits for this and each round trip counts.
      const [before] = await Promise.all([
        heads.get([key, id]),
        replace && batches.delete(under(key, id)),
        events.length && put(() => batches.put(text, [key, id, replace ? 0 : expected])),
        put(() => heads.put(head, [key, id])),
      ]);
      const isExpected = (before?.events ?? 0) === expected;
      if (isExpected && before && keep?.some((field) => before[field] !== head[field]))
        await heads.put(headAfter(write, before), [key, id]);
      isAccepted = isExpected;
    } finally {
      if (!isAccepted && !transaction.error) transaction.abort();
    }
    const failure = await committed;
    if (isAccepted && failure) throw failure.error;
    return isAccepted;
  },

  async delete(id) {
    const transaction = (await database()).transaction(['heads', 'batches'], 'readwrite');
    await Promise.all([
      transaction.objectStore('heads').delete([key, id]),
      transaction.objectStore('batches').delete(under(key, id)),
      transaction.done,
    ]);
  },
});
