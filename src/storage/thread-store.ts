import * as z from 'zod/mini';
import { recover } from '../agent/recover.js';
import { Thread } from '../agent/thread.js';
import { database, under, type ThreadHead } from './database.js';
import { checkEvents } from './event-schema.js';
import { FORMAT_VERSION, migrateEvents } from './format.js';
import { ThreadWriter } from './thread-writer.js';
import { lockThread } from './lock.js';
import { behindMark, tabMark } from './marks.js';
import { StorageError } from './problem.js';

const HEAD = z.object({
  version: z.number(),
  id: z.string(),
  title: z.string(),
  draft: z.string(),
  events: z.number(),
  updated: z.number(),
  opened: z.number(),
});

/** A stored thread, as a list shows it. */
export interface ThreadSummary {
  id: string;
  title: string;
  /** Milliseconds since the epoch. */
  updated: number;
}

function readThread(head: unknown, batches: string[]): { head: ThreadHead; thread: Thread } {
  if (z.object({ version: z.number().check(z.gt(FORMAT_VERSION)) }).safeParse(head).success) {
    throw new StorageError('newer');
  }
  try {
    const checked = HEAD.parse(head);
    const events = checkEvents(
      migrateEvents(
        batches.flatMap((batch) => JSON.parse(batch)),
        checked.version,
      ),
    );
    if (events.length !== checked.events) throw new Error('some events are missing');
    return { head: checked, thread: new Thread({ id: checked.id, events }) };
  } catch (cause) {
    throw new StorageError('corrupt', { cause });
  }
}

/** The threads under one storage key. Its methods reject when storage fails; `problemOf` says how. */
export class ThreadStore {
  constructor(readonly key: string) {}

  /** The newest first. A damaged thread is listed too, so that it can be deleted. */
  async list(): Promise<ThreadSummary[]> {
    return (await this.#heads())
      .map(({ id, title, draft, updated }) => ({ id, title: title || draft.slice(0, 80), updated }))
      .sort((a, b) => b.updated - a.updated);
  }

  /** The id of the thread that was last on show: in this tab, or else in any. */
  async last(): Promise<string | undefined> {
    return tabMark.get(this.key) ?? (await this.#heads()).sort((a, b) => b.opened - a.opened)[0]?.id;
  }

  /** Locks and reads a thread, and closes what a reload left open in it. A thread that cannot be read is left as it is. */
  async open(id: string): Promise<ThreadWriter> {
    const { key } = this;
    const lock = await lockThread([key, id]);
    try {
      const transaction = (await database()).transaction(['heads', 'batches']);
      const [stored, batches] = await Promise.all([
        transaction.objectStore('heads').get([key, id]),
        transaction.objectStore('batches').getAll(under(key, id)),
      ]);
      if (stored === undefined) throw new StorageError('deleted');
      const { head, thread } = readThread(stored, batches);
      const writer = new ThreadWriter(thread, { key, lock, head });
      recover(thread, { incomplete: Boolean(behindMark.get(id)) });
      behindMark.set(id, undefined);
      return writer;
    } catch (error) {
      lock.release();
      throw error;
    }
  }

  /** Starts storing a new thread. */
  async adopt(thread: Thread): Promise<ThreadWriter> {
    return new ThreadWriter(thread, { key: this.key, lock: await lockThread([this.key, thread.id]) });
  }

  /** A panel that has one of them open stops storing it. */
  async delete(ids: string[]): Promise<void> {
    // With no locks nothing was stored, and a sign-out must not fail.
    if (!navigator.locks) return;
    for (const id of ids) {
      const lock = await lockThread([this.key, id], { steal: true });
      try {
        const transaction = (await database()).transaction(['heads', 'batches'], 'readwrite');
        await Promise.all([
          transaction.objectStore('heads').delete([this.key, id]),
          transaction.objectStore('batches').delete(under(this.key, id)),
          transaction.done,
        ]);
        behindMark.set(id, undefined);
      } finally {
        lock.release();
      }
    }
  }

  async #heads(): Promise<ThreadHead[]> {
    const { store } = (await database()).transaction('heads');
    const [addresses, heads] = await Promise.all([store.getAllKeys(under(this.key)), store.getAll(under(this.key))]);
    const damaged = { version: FORMAT_VERSION, title: '', draft: '', events: -1, updated: 0, opened: 0 };
    return addresses.map(([, id], index) => ({ ...(HEAD.safeParse(heads[index]).data ?? damaged), id }));
  }
}
