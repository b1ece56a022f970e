import type { Agent, UserMessage } from '../agent/agent.js';
import { seedEvents, Thread, type PlainMessage } from '../agent/thread.js';
import { FaultError } from '../models/model.js';
import type { PlaceSettings } from '../storage/place.js';
import { problemOf } from '../storage/problem.js';
import type { ThreadSummary } from '../storage/thread-store.js';
import type { Arrival } from './arrive.js';
import { chunk } from './chunk.js';
import { loadArrive } from './chunks.js';
import { takeTicket, type Ticket } from './hand-over-ticket.js';
import type { Departing } from './hand-over.js';
import { KeptThreads } from './kept-threads.js';
import { OpenThread, type OpenThreadOwner } from './open-thread.js';
import { joinMessages, type Outbox } from './outbox.js';
import type { Notice } from './state.js';
import { isSamePlace } from './storage-settings.js';
import type { Switching, ThreadOpener } from './thread-opener.js';

const loadStore = chunk(() => import('./thread-opener.js'));

const noticeOf = (error: unknown): Notice => (error instanceof FaultError ? 'chunk_failed' : problemOf(error));

/** Decides which thread a session has open, and keeps that in step with the settings and the store. */
export class ThreadSwitcher {
  current: OpenThread;
  notice?: Notice;

  readonly #owner: OpenThreadOwner;
  readonly #outbox: Outbox;
  readonly #onSwitch: (thread: Thread) => void;
  readonly #kept = new KeptThreads();
  /** Where threads are stored, if anywhere. */
  #place?: PlaceSettings & { opener?: ThreadOpener };
  /** Counts the requests for another thread. Only the latest is followed. */
  #moves = 0;
  /** While the session is closed and holds no stored thread: the one that it had. */
  #left?: Thread;
  #hasOpened = false;
  /** Whether the panel is out of the document. */
  #isAway = false;
  /** Storage work, one piece after another. Never rejects. */
  #ready: Promise<unknown> = Promise.resolve();

  constructor(owner: OpenThreadOwner, outbox: Outbox, onSwitch: (thread: Thread) => void) {
    this.#owner = owner;
    this.#outbox = outbox;
    this.#onSwitch = onSwitch;
    this.current = new OpenThread(new Thread(), owner);
  }

  /** The thread that the host reads. */
  get thread(): Thread {
    return this.#left ?? this.current.thread;
  }

  /** Whether there can be other threads to list. */
  get hasThreads(): boolean {
    return Boolean(this.#place ?? this.#kept.size);
  }

  setNotice(notice: Notice | undefined): void {
    this.notice = notice;
    this.#owner.onChange();
  }

  /** Storage has just worked, so `notice` goes if it is still shown, unless the open thread is not being saved. */
  clearPassed(notice: Notice | undefined): void {
    const { writer } = this.current;
    if (notice && notice === this.notice && writer && !writer.failing && !writer.closed) this.setNotice(undefined);
  }

  /** A new place shows nothing of the old one's from this instant, and then opens its own last thread. */
  usePlace(place: PlaceSettings | undefined): void {
    if (isSamePlace(place, this.#place)) return;
    const fresh = !this.#place && !this.thread.events.length;
    this.#place = place;
    this.#kept.delete();
    this.#owner.onChange();
    if (!fresh) this.#start();
    if (!this.#left) this.#restore();
  }

  /** Gives the open thread's writer all that the user has written and not sent. */
  saveUnsent(): void {
    this.current.writer?.setUnsent(this.#unsent);
  }

  /** Ends the run, and lets other sessions have the thread. */
  suspend(): void {
    const { thread } = this;
    const { writer } = this.current;
    this.stop({ finishAction: true });
    // A thread that is not in storage stays in memory, where it is safe.
    if (!this.#place || (writer ? writer.failing : thread.events.length)) return;
    this.#start();
    this.#left = thread;
  }

  /** Opens the thread again after `suspend`. The first time, it takes over a thread that the last page handed over. */
  resume(): void {
    if (!this.#hasOpened && !this.#place) this.#takeOverUnstored();
    this.#hasOpened = true;
    if (!this.#left) return;
    this.#left = undefined;
    this.#owner.onChange();
    this.#restore();
  }

  /** Pauses the run, and lets other sessions have the thread. Unlike `suspend`, it keeps all that the user saw. */
  goAway(): void {
    this.#isAway = true;
    this.#owner.absence.begin();
    void this.current.rest(() => this.suspend());
  }

  /** Goes on where `goAway` paused, unless the tab or the thread has moved on. Then it opens the last thread. */
  comeBack(): void {
    if (!this.#isAway) return;
    const open = this.current;
    this.#isAway = false;
    open.stay();
    void this.#withStore(async () => {
      if (!open.writer || (await open.writer.wake()) || this.current !== open) return;
      open.writer.retire()?.release();
      this.#show(new OpenThread(new Thread(), this.#owner), false);
      this.#restore();
    }).then(() => (this.#isAway ? this.goAway() : this.#owner.absence.end()));
  }

  /** What a script asks of a panel that is away is done, unless a paused run would go on with it. */
  actWhileAway(): void {
    if (!this.current.agent?.busy && this.#isAway) this.#owner.absence.end();
  }

  /** What a call needs to hand the open thread over to the tab's next page. */
  departing(open?: boolean): Departing {
    const { thread, writer, agent } = this.current;
    const name = this.#ticketName;
    const unstored = (): Ticket['unstored'] =>
      this.#place ? undefined : { events: thread.events, draft: this.#unsent };
    const comeBack = (): void => {
      takeTicket(name);
      if (!this.#place) return;
      this.#start();
      this.#restore();
    };
    return {
      name,
      fields: () => ({ thread: thread.id, open, unstored: unstored() }),
      userInputs: this.#owner.page.registry.userInputs,
      onLeft() {
        writer?.retire()?.release();
        agent?.stop();
        // The back-forward cache may bring this page back, with a thread that has gone on elsewhere.
        addEventListener('pageshow', comeBack, { once: true });
      },
    };
  }

  stop(options?: { finishAction: boolean }): void {
    const { agent, list } = this.current;
    const answer = this.#outbox.takeTyped(list?.question?.id);
    this.#outbox.giveBack([...(agent?.stop(options) ?? []), ...this.#outbox.waiting, ...answer]);
  }

  /** With `keep`, what no store holds is not thrown away: the old thread stays in the list, and the draft in place. */
  async newThread(messages: readonly PlainMessage[] = [], keep = false): Promise<void> {
    const thread = new Thread({ events: seedEvents(messages) });
    if (!keep) this.#kept.delete();
    else if (this.#place) this.current.writer?.holdOn();
    else this.#kept.keep(this.current);
    const open = this.#start(thread, keep && !this.current.writer);
    await Promise.all([
      this.#withStore((opener) => opener.adopt(open)),
      messages.length && !this.#left && this.agent(),
    ]);
    if (this.#left) this.suspend();
  }

  async openThread(id: string): Promise<void> {
    this.resume();
    const move = this.#moveOn();
    const kept = this.#kept.get(id);
    if (kept && kept !== this.current) {
      this.#kept.keep(this.current);
      this.#show(kept, true);
    }
    await this.#withStore((opener) => opener.open(id, () => move === this.#moves));
  }

  async listThreads(): Promise<ThreadSummary[]> {
    if (this.#kept.size) this.#kept.keep(this.current);
    const list = async ({ store }: ThreadOpener): Promise<ThreadSummary[]> => {
      await this.current.writer?.flush();
      const threads = await store.list();
      if (this.notice === 'unreachable' || this.notice === 'blocked') this.clearPassed(this.notice);
      return threads;
    };
    return (await this.#withStore(list)) ?? this.#kept.list();
  }

  /** A thread to look at, without opening it. Undefined if it cannot be read, with a notice unless `quiet`. */
  async peek(id: string, { quiet = false } = {}): Promise<Thread | undefined> {
    if (id === this.thread.id) return this.thread;
    const read = async ({ store }: ThreadOpener): Promise<Thread> => (await store.read(id)).thread;
    return (
      this.#kept.get(id)?.thread ??
      this.#withStore((opener) => read(opener).catch((error) => (quiet ? undefined : Promise.reject(error))))
    );
  }

  /** False if storage failed. */
  async renameThread(id: string, title: string): Promise<boolean> {
    this.#kept.rename(id, title);
    return !this.#place || Boolean(await this.#withStore(({ store }) => store.rename(id, title).then(() => true)));
  }

  /** Deletes threads, by default all. False if storage failed. */
  async deleteThreads(ids?: string[]): Promise<boolean> {
    const isOpen = !ids || ids.includes(this.thread.id);
    const removed = this.#withStore(({ store }) => store.delete(ids).then(() => true));
    this.#kept.delete(ids);
    this.#owner.onChange();
    if (isOpen) {
      const open = this.#start();
      void this.#withStore((opener) => opener.adopt(open)).then(() => this.#left && this.suspend());
    }
    if (!this.#place || !(await removed)) return !this.#place;
    // Deleting makes room, and is the way to be rid of a damaged thread.
    if (this.notice === 'full') await this.current.writer?.flush();
    if (this.notice === 'full' || this.notice === 'corrupt') this.clearPassed(this.notice);
    return true;
  }

  /** The open thread's agent, once storage has settled. Undefined, with a notice, if its code failed to load. */
  async agent(): Promise<Agent | undefined> {
    this.resume();
    this.actWhileAway();
    try {
      // Loaded first, so that the download does not wait for storage.
      await this.current.load();
      await this.#ready;
      // Another tab or device may have gone on with the thread, which is then read again.
      if (!this.current.agent?.busy) await this.current.writer?.check();
      await this.#ready;
      const agent = await this.current.load();
      if (this.notice === 'chunk_failed' && (!this.#place || this.current.writer)) this.setNotice(undefined);
      return agent;
    } catch {
      this.setNotice('chunk_failed');
    }
  }

  /** Loads again whatever failed to load. */
  async reload(): Promise<void> {
    const open = this.current;
    if (!open.writer && !open.thread.events.length) this.#restore();
    else void this.#withStore((opener) => opener.adopt(open));
    await this.agent();
  }

  get #unsent(): UserMessage {
    const { waiting, draft } = this.#outbox;
    return joinMessages([...(this.current.agent?.queue ?? []), ...waiting, ...this.#typed, draft]);
  }

  /** The text in editors and forms that are still shown. */
  get #typed(): UserMessage[] {
    const { list } = this.current;
    const isShown = (id: string): unknown => list?.question?.id === id || list?.messages.some((each) => each.id === id);
    return [...this.#outbox.typed].flatMap(([id, text]) => (text && isShown(id) ? { text } : []));
  }

  /** Editors and forms close with their thread's view, so their text goes to the draft. */
  #giveBackTyped(): void {
    const typed = this.#typed;
    this.#outbox.typed.clear();
    this.#outbox.giveBack(typed);
  }

  get #ticketName(): string {
    return JSON.stringify([this.#owner.page.elementId, this.#place?.storageKey, this.#place?.http?.endpoint]);
  }

  /** Undefined unless a call of the tab's last page loaded this one. */
  async #arrivalOf(ticket?: Ticket): Promise<Arrival | undefined> {
    const arrival = ticket && (await (await loadArrive()).arrive(ticket));
    if (arrival) this.#owner.onArrived(ticket);
    return arrival;
  }

  #takeOverUnstored(): void {
    const ticket = takeTicket(this.#ticketName);
    const blank = this.current;
    if (!ticket?.unstored) return;
    const takeOver = async (arrival?: Arrival): Promise<void> => {
      if (!arrival?.thread || this.current !== blank || this.#place) return;
      this.#outbox.giveBack([ticket.unstored!.draft]);
      this.#show(new OpenThread(arrival.thread, this.#owner), true);
      arrival.resume(await this.current.load());
    };
    this.#ready = this.#arrivalOf(ticket)
      .then(takeOver)
      .catch(() => this.setNotice('chunk_failed'));
  }

  /** Messages that have not started were meant for the thread that is being left. */
  #moveOn(): number {
    this.#outbox.giveBack(this.#outbox.waiting);
    return ++this.#moves;
  }

  #start(thread = new Thread(), keepDraft = false): OpenThread {
    const open = new OpenThread(thread, this.#owner);
    this.#moveOn();
    this.#left &&= thread;
    this.#show(open, keepDraft);
    return open;
  }

  /** Opens the place's last thread in place of the blank one, or else stores the blank one. */
  #restore(): void {
    const blank = this.current;
    const ticket = takeTicket(this.#ticketName);
    void this.#withStore((opener) => opener.restore(blank, ticket));
  }

  #show(next: OpenThread, keepDraft: boolean): void {
    const outbox = this.#outbox;
    const previous = this.current;
    this.#giveBackTyped();
    outbox.giveBack(previous.agent?.stop({ finishAction: true }) ?? []);
    void previous.leave();
    const drafts = [...(next.writer ? [next.writer.unsent] : []), ...(keepDraft ? [outbox.draft] : [])];
    this.current = next;
    outbox.replaceDraft(drafts);
    this.setNotice(next.writer?.problem);
    this.#watch(next);
    next.writer?.touch();
    this.#onSwitch(next.thread);
  }

  #watch(open: OpenThread): void {
    if (!open.writer) return;
    if (this.#isAway) void open.rest(() => this.suspend());
    open.writer.watcher = {
      onProblem: (problem) => this.setNotice(problem),
      onStale: () => void this.#withStore((opener) => opener.readAgain(open)),
      isRunning: () => Boolean(open.agent?.busy),
      stopRun: () => this.stop({ finishAction: true }),
      onCopied: () => {
        open.writer!.touch();
        this.#giveBackTyped();
        this.setNotice('copied');
        this.#onSwitch(open.thread);
      },
      unloggedEvents: () => open.list?.unloggedEvents ?? [],
    };
    this.#owner.onChange();
  }

  get #switching(): Switching {
    return {
      owner: this.#owner,
      outbox: this.#outbox,
      current: () => this.current,
      show: (next, keepDraft) => this.#show(next, keepDraft),
      watch: (open) => this.#watch(open),
      arrivalOf: (ticket) => this.#arrivalOf(ticket),
      onFailure: (error) => this.setNotice(noticeOf(error)),
    };
  }

  /** Resolves to undefined with no store, and after a failure, which becomes the notice. */
  #withStore<T>(work: (opener: ThreadOpener) => Promise<T>): Promise<T | undefined> {
    const place = this.#place;
    if (!place) return Promise.resolve(undefined);
    const result = this.#ready
      .then(async () => work((place.opener ??= new (await loadStore()).ThreadOpener(place, this.#switching))))
      .catch((error) => void (place === this.#place && this.setNotice(noticeOf(error))));
    this.#ready = result;
    return result;
  }
}
