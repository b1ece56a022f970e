import * as z from 'zod/mini';
import { recover } from '../agent/recover.js';
import { Thread } from '../agent/thread.js';
import { dropClosingBackups, restoreBackups } from './backups.js';
import { under, withDatabase } from './database.js';
import { checkEvents } from './event-schema.js';
import { FORMAT_VERSION, migrateEvents } from './format.js';
import { lockThread } from './lock.js';
import { behindMark, tabMark } from './marks.js';
import { placeOf, type Place, type PlaceSettings } from './place.js';
import { StorageError } from './problem.js';
import { dropShownCopy, mayStandIn, shownCopyOf, type ShownCopy } from './shown-copy.js';
import type { ThreadHead, ThreadSummary, ThreadWrite } from './thread-store.js';
import { openWriters, ThreadWriter } from './thread-writer.js';

const HEAD = z.object({
  version: z.number(),
  id: z.string(),
  title: z.string(),
  draft: z.string(),
  events: z.number(),
  updated: z.number(),
  opened: z.number(),
  renamed: z.optional(z.boolean()),
  attached: z.optional(z.boolean()),
});
const NEWER = z.object({ version: z.number().check(z.gt(FORMAT_VERSION)) });
const DAMAGED = { version: FORMAT_VERSION, title: '', draft: '', events: -1, updated: 0, opened: 0 };

/** The threads in one place. Its methods reject when storage fails; `problemOf` says how. */
export class StoredThreads {
  readonly place: Place;

  constructor(settings: PlaceSettings) {
    this.place = placeOf(settings);
  }

  /** The newest first. A damaged thread is listed too, so that it can be deleted. */
  async list(): Promise<ThreadSummary[]> {
    return (await this.#heads())
      .map(({ id, title, draft, updated }) => ({ id, title: title || draft.slice(0, 80), updated }))
      .sort((a, b) => b.updated - a.updated);
  }

  /** The id of the thread that was last open: in this tab, or else anywhere. */
  async last(): Promise<string | undefined> {
    return tabMark.get(this.place.key) ?? (await this.#heads()).sort((a, b) => b.opened - a.opened)[0]?.id;
  }

  /** Reads a thread, and changes nothing. */
  async read(id: string): Promise<{ head: ThreadHead; thread: Thread }> {
    const stored = await this.place.store.read(id);
    if (!stored) throw new StorageError('deleted');
    if (NEWER.safeParse(stored.head).success) throw new StorageError('newer');
    try {
      const head = HEAD.parse(stored.head);
      const events = checkEvents(migrateEvents(stored.events, head.version));
      if (events.length !== head.events) throw new Error('some events are missing');
      return { head, thread: new Thread({ id, events }) };
    } catch (cause) {
      throw new StorageError('corrupt', { cause });
    }
  }

  /** Reads a thread to go on with it, and closes what was left open in it. One that cannot be read is left as it is. */
  async open(id: string, close?: (thread: Thread) => void): Promise<ThreadWriter> {
    const { place } = this;
    const shown = shownCopyOf(place);
    const wasElsewhere = tabMark.get(place.key) !== id;
    const lock = await lockThread([place.key, id]);
    const attached = withDatabase((db) => db.get('attachments', [place.key, id]));
    try {
      const { head, thread, copy } = await this.#readOrStandIn(id, shown);
      if (close) close(thread);
      else this.#closeCalls(thread, wasElsewhere);
      const unsent = { ...(await attached), text: (copy?.backup.head ?? head!).draft };
      const writer = new ThreadWriter(thread, place, { lock, head, unsent });
      if (copy) await writer.takeOver(copy);
      return writer;
    } catch (error) {
      lock?.release();
      throw error;
    } finally {
      dropShownCopy(place);
    }
  }

  /** Reads a stale writer's thread again. If it is still wanted then, a new writer takes the old one's place. */
  async reopen(stale: ThreadWriter, isWanted: () => boolean): Promise<ThreadWriter | undefined> {
    const { head, thread } = await this.read(stale.thread.id);
    this.#closeCalls(thread, true);
    if (!isWanted()) return;
    return new ThreadWriter(thread, this.place, { lock: stale.retire(), head, unsent: { text: head.draft } });
  }

  /** Starts storing a new thread. */
  async adopt(thread: Thread): Promise<ThreadWriter> {
    return new ThreadWriter(thread, this.place, { lock: await lockThread([this.place.key, thread.id]) });
  }

  async rename(id: string, title: string): Promise<void> {
    if (await this.#writerOf(id)?.rename(title)) return;
    const { store } = this.place;
    const head = (await store.list()).find((other) => other.id === id);
    if (!head) throw new StorageError('deleted');
    const write: ThreadWrite = { head: { ...head, title, renamed: true }, events: [], expected: head.events };
    if (!(await store.write({ ...write, keep: ['draft', 'attached'] }))) throw new StorageError('locked');
  }

  /** Deletes those threads, or all that this browser has. A session that has one of them open stops storing it. */
  async delete(given?: string[]): Promise<void> {
    const { place } = this;
    const { key, store } = place;
    const writers = [...openWriters].filter((writer) => writer.place.key === key);
    dropShownCopy(place);
    if (!given && place.isRemote) return this.#signOut(writers);
    const ids = new Set(given ?? writers.map(({ thread }) => thread.id));
    for (const id of ids) await this.#writerOf(id)?.abandon();
    if (!given) dropClosingBackups(place);
    await withDatabase(async (db) => {
      for (const range of given?.map((id) => under(key, id)) ?? [under(key)]) {
        await Promise.all([db.delete('attachments', range), db.delete('backups', range)]);
      }
    });
    if (!given) for (const { id } of await store.list()) ids.add(id);
    for (const id of ids) {
      const lock = await lockThread([key, id], { steal: true });
      try {
        await store.delete(id);
        dropClosingBackups(place, id);
        behindMark.set(id, undefined);
      } finally {
        lock?.release();
      }
    }
  }

  /** The host's store keeps its threads. What it has not taken yet stays in the browser too, and then this rejects. */
  async #signOut(writers: ThreadWriter[]): Promise<void> {
    await withDatabase((db) => db.delete('attachments', under(this.place.key)));
    await Promise.all(writers.map((writer) => writer.flush()));
    const isAllStored = (await this.#restoreBackups()) && !writers.some(({ failing }) => failing);
    for (const writer of writers) writer.giveUp();
    if (!isAllStored) throw new StorageError('unreachable');
  }

  /** The stored thread, or in an outage the copy of what the tab showed. */
  async #readOrStandIn(id: string, copy?: ShownCopy): Promise<{ head?: ThreadHead; thread: Thread; copy?: ShownCopy }> {
    try {
      await this.#restoreBackups(id);
      return await this.read(id);
    } catch (error) {
      if (copy?.backup.head.id !== id || !mayStandIn(copy, this.place, error)) throw error;
      const events = checkEvents([...copy.events, ...copy.backup.events]);
      return { head: copy.head, thread: new Thread({ id, events }), copy };
    }
  }

  /** Another device may have gone on with the thread while it could not reach the store. */
  #closeCalls(thread: Thread, wasElsewhere: boolean): void {
    recover(thread, { incomplete: (this.place.isRemote && wasElsewhere) || Boolean(behindMark.get(thread.id)) });
  }

  #writerOf(id: string): ThreadWriter | undefined {
    return [...openWriters].find(({ thread, place }) => thread.id === id && place.key === this.place.key);
  }

  #restoreBackups(opening?: string): Promise<boolean> {
    return restoreBackups(this.place, (id) => Boolean(this.#writerOf(id)), opening);
  }

  async #heads(): Promise<ThreadHead[]> {
    await this.#restoreBackups();
    const heads = (await this.place.store.list()).map(
      (head): ThreadHead => HEAD.safeParse(head).data ?? { ...DAMAGED, id: head.id },
    );
    return heads.filter(({ events, draft, attached }) => events || draft || attached);
  }
}
