// Writes that have not reached their store are kept in the browser, and made up for later.
import { randomId } from '../util/ids.js';
import { parseJson } from '../util/json.js';
import { under, withDatabase } from './database.js';
import { FORMAT_VERSION } from './format.js';
import type { Mark } from './mark.js';
import { closingMark, unsavedMark } from './marks.js';
import type { Place } from './place.js';
import { headAfter, type StoredThread, type ThreadWrite } from './thread-store.js';

/** A write that appends. Its head has the format's version. */
export interface Backup extends Omit<ThreadWrite, 'replace'> {
  /** Whoever made it. Some of its events may have been stored under that name. */
  writer: string;
  /** The store's `owner` at the time. */
  owner?: string;
}

/** A new thread of an unknown user could never be restored, so it is not left in the browser. */
export const isRestorable = ({ isKeyed }: Place, { expected, owner }: Backup): boolean =>
  isKeyed || expected > 0 || owner !== undefined;

/** After a failed write. */
export async function saveBackup(place: Place, backup: Backup): Promise<void> {
  if (!isRestorable(place, backup)) return;
  await withDatabase((db) => db.put('backups', JSON.stringify(backup), [place.key, backup.head.id, backup.writer]));
}

export const dropBackup = ({ key }: Place, id: string, writer: string): Promise<unknown> =>
  withDatabase((db) => db.delete('backups', [key, id, writer]));

const CLOSING_MARKS = [unsavedMark, closingMark];

const backupsIn = (mark: Mark, { key }: Place): Record<string, Backup> => Object(parseJson(mark.get(key) ?? '{}'));

function setIn(mark: Mark, place: Place, id: string, backup?: Backup): void {
  const text = JSON.stringify({ ...backupsIn(mark, place), [id]: backup });
  mark.set(place.key, text === '{}' ? undefined : text);
}

/** As the page closes, when IndexedDB can no longer be written. What is `unsaved` outlasts the tab. */
export function saveClosingBackup(place: Place, backup: Backup, unsaved: boolean): void {
  const { id, writer } = backup.head;
  if (!isRestorable(place, backup)) return;
  if (unsaved) setIn(unsavedMark, place, id, backup);
  setIn(closingMark, place, id, backupsIn(unsavedMark, place)[id]?.head.writer === writer ? undefined : backup);
}

/** Removes those of one thread, or of all. */
export function dropClosingBackups(place: Place, id?: string): void {
  for (const mark of CLOSING_MARKS) {
    if (id) setIn(mark, place, id);
    else mark.set(place.key, undefined);
  }
}

/**
 * Writes the backups of this place to its store, except those of threads that are open in this page. It rejects if the
 * store cannot be read, or does not take a backup of the thread that is `opening`. False if it does not take another's.
 */
export async function restoreBackups(
  place: Place,
  isOpen: (id: string) => boolean,
  opening?: string,
): Promise<boolean> {
  let isAllTaken = true;
  async function isRestored(backup: Backup): Promise<boolean> {
    const { id, version } = backup.head;
    if (isOpen(id) || version > FORMAT_VERSION) return false;
    // A write that is always refused, such as one past a gateway's body limit, must not lock the other threads away.
    return restore(place, backup, await place.store.read(id)).catch((error) =>
      id === opening ? Promise.reject(error) : (isAllTaken = false),
    );
  }
  for (const mark of CLOSING_MARKS) {
    for (const [id, backup] of Object.entries(backupsIn(mark, place))) {
      if (!(await isRestored(backup))) continue;
      // It held all that its writer had backed up before.
      await dropBackup(place, id, backup.writer);
      setIn(mark, place, id);
    }
  }
  const texts = place.isRemote ? await withDatabase((db) => db.getAll('backups', under(place.key))) : [];
  for (const backup of (texts ?? []).map((text): Backup => JSON.parse(text))) {
    if (await isRestored(backup)) await dropBackup(place, backup.head.id, backup.writer);
  }
  return isAllTaken;
}

/** False if the backup must be kept for another try. */
async function restore({ store, isKeyed }: Place, backup: Backup, stored?: StoredThread): Promise<boolean> {
  const { head, events, expected, writer, owner } = backup;
  if (!stored) {
    // Somebody else may be signed in by now. Only a thread that the store already has shows that they are not.
    if (owner === undefined ? !isKeyed : owner !== store.owner) return false;
    return expected > 0 || store.write({ head, events, expected });
  }

  const length = stored.head.events;
  const append = (added: unknown[], fields: Partial<StoredThread['head']>): Promise<boolean> =>
    store.write({
      head: { ...stored.head, ...fields, version: stored.head.version, events: length + added.length },
      events: added,
      expected: length,
    });
  if (length === expected || stored.head.writer === writer)
    return append(events.slice(length - expected), headAfter(backup, stored.head));
  if (!events.length) return !head.draft || append([], { draft: head.draft });
  if (stored.head.writer === head.writer) return true;
  // Another tab or device has gone on with the thread, so this side of it becomes a thread of its own.
  const log = [...stored.events.slice(0, expected), ...events, { type: 'copy', at: head.updated }];
  const copy = { ...head, id: randomId(), version: stored.head.version, events: log.length };
  return store.write({ head: copy, events: log, expected: 0 });
}
