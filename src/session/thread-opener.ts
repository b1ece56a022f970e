// The root of the code that loads with a store: it turns stored threads into open ones, and keeps those up to date.
import { FaultError } from '../models/model.js';
import type { PlaceSettings } from '../storage/place.js';
import { problemOf } from '../storage/problem.js';
import { StoredThreads } from '../storage/stored-threads.js';
import type { Arrival } from './arrive.js';
import type { Ticket } from './hand-over-ticket.js';
import { lingering, OpenThread, type OpenThreadOwner } from './open-thread.js';
import type { Outbox } from './outbox.js';

/** What an opener needs from the switcher that it works for. */
export interface Switching {
  owner: OpenThreadOwner;
  outbox: Outbox;
  current(): OpenThread;
  /** Puts a thread in place of the current one. */
  show(next: OpenThread, keepDraft: boolean): void;
  /** Follows the writer that the current thread has just been given. */
  watch(open: OpenThread): void;
  /** Undefined unless a call of the tab's last page loaded this one. */
  arrivalOf(ticket?: Ticket): Promise<Arrival | undefined>;
  onFailure(error: unknown): void;
}

/** Gives `owner` a lingering thread, with its undo offers and its lock. */
function reclaimLingering(key: string, id: string, owner: OpenThreadOwner): OpenThread | undefined {
  const { open, onWanted } = lingering.get(id) ?? {};
  if (!open?.writer || open.writer.closed || open.writer.place.key !== key) return;
  onWanted?.();
  // A panel that is away does not let go of a thread that it could not store.
  if (lingering.get(id)?.onWanted) return;
  lingering.delete(id);
  return Object.assign(open, { owner });
}

/** Opens the threads of one place for one session. Its methods reject as those of its `store` do. */
export class ThreadOpener {
  readonly store: StoredThreads;
  readonly #switching: Switching;

  constructor(place: PlaceSettings, switching: Switching) {
    this.store = new StoredThreads(place);
    this.#switching = switching;
  }

  /** Opens the place's last thread in place of the blank one, or else stores the blank one. */
  async restore(blank: OpenThread, ticket?: Ticket): Promise<void> {
    const { current, arrivalOf, onFailure } = this.#switching;
    const isWanted = (): boolean => current() === blank;
    let isLastKnown = true;
    try {
      const arrival = await arrivalOf(ticket);
      const id = arrival ? ticket!.thread : await this.store.last();
      // What the user typed while it was loading belongs to it.
      if (id) await this.open(id, isWanted, { keepDraft: true, arrival });
    } catch (error) {
      // The last thread may have been empty, and so never written.
      isLastKnown = problemOf(error) === 'deleted';
      // A thread whose code fails to load has already taken the blank one's place.
      if (!isLastKnown && (isWanted() || error instanceof FaultError)) onFailure(error);
    }
    await this.adopt(blank, isLastKnown);
  }

  async open(
    id: string,
    isWanted: () => boolean,
    { keepDraft = false, arrival }: { keepDraft?: boolean; arrival?: Arrival } = {},
  ): Promise<void> {
    const { owner, current, show } = this.#switching;
    if (!isWanted() || id === current().thread.id) return;
    const reclaim = (): OpenThread | undefined => reclaimLingering(this.store.place.key, id, owner);
    const next: OpenThread =
      reclaim() ??
      (await this.store.open(id, arrival?.settle).then(
        (writer) => new OpenThread(writer.thread, owner, writer),
        // A panel that this one replaces offers its thread only a moment after it has left.
        (error) => reclaim() ?? Promise.reject<OpenThread>(error),
      ));
    // The user may have moved on while it was being read.
    if (!isWanted()) return void next.leave();
    show(next, keepDraft);
    if (!next.thread.events.length) return;
    const agent = await next.load();
    arrival?.resume(agent);
  }

  /** Puts the thread as it is stored now in place of a stale one. No device's draft is lost, unless it was sent. */
  async readAgain(stale: OpenThread): Promise<void> {
    const { owner, outbox, current, show } = this.#switching;
    const { length } = stale.thread.events;
    const isWanted = (): boolean => current() === stale && !stale.isWorking && stale.thread.events.length === length;
    if (!isWanted()) return;
    const writer = await this.store.reopen(stale.writer!, isWanted);
    if (!writer) return;
    const next = new OpenThread(writer.thread, owner, writer);
    const { storedDraft } = stale.writer!;
    if (writer.unsent.text === storedDraft) writer.unsent = { text: '' };
    const sent = writer.thread.events.slice(length).flatMap((event) => (event.type === 'message' ? event : []));
    const wasTakenUp = [writer.unsent, ...sent].some(({ text }) => text.trim().startsWith(storedDraft.trim()));
    if (wasTakenUp && outbox.draft.text === storedDraft) outbox.setDraft({ text: '' });
    show(next, true);
    await next.load();
  }

  /** Starts to store a thread. Unless `isLast`, a reload opens the tab's earlier one, while this one has no message. */
  async adopt(open: OpenThread, isLast = true): Promise<void> {
    const { current, watch } = this.#switching;
    if (open.writer || current() !== open) return;
    const writer = await this.store.adopt(open.thread);
    if (current() !== open) return writer.close();
    open.writer = writer;
    watch(open);
    if (isLast) writer.touch();
  }
}
