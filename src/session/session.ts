import type { DirectCall, UserMessage } from '../agent/agent.js';
import type { ThreadEvent } from '../agent/events.js';
import { messageFault } from '../agent/limits.js';
import type { RunResult } from '../agent/run.js';
import type { PlainMessage, Thread } from '../agent/thread.js';
import type { ReceiptEvent } from '../calls/call-events.js';
import type { Issue } from '../calls/parse-call.js';
import type { Receipt } from '../calls/receipt.js';
import type { Attachment } from '../files/attachment.js';
import type { Tool } from '../port/types.js';
import type { ThreadSummary } from '../storage/thread-store.js';
import { traceOf, type Trace } from '../storage/trace.js';
import { frozen } from '../util/frozen.js';
import type { Json } from '../util/json.js';
import { Listeners } from '../util/listeners.js';
import { Absence } from './absence.js';
import { chunk } from './chunk.js';
import { loadFileReader, loadRewind, loadServerThreads } from './chunks.js';
import type { ExportedThread } from './export-thread.js';
import type { ThreadMatch } from './search-threads.js';
import type { OpenThreadOwner } from './open-thread.js';
import { joinMessages, Outbox } from './outbox.js';
import { Page } from './page.js';
import { preloadExtras } from './preload.js';
import { apiOf, toolsOf, type SessionSettings } from './settings.js';
import type { SessionState } from './state.js';
import { placeSettingsOf } from './storage-settings.js';
import { Subscribers } from './subscribers.js';
import { ThreadSwitcher } from './thread-switcher.js';

/** What an element adds to the session that it draws. */
export interface SessionView {
  /** Where the session stands in the document. */
  element?: Element & { open?: boolean };
  /** Loads what draws messages, together with the loop's own code. */
  loadView?(): Promise<unknown>;
  /** Loads what draws calls, together with the code that runs them. */
  loadCallView?(): Promise<unknown>;
  /** Is called in the instant that another thread is open. */
  onSwitch?(thread: string): void;
}

const loadSearch = chunk(() => import('./search-threads.js'));
const loadExport = chunk(() => import('./export-thread.js'));

const NO_MESSAGES: never[] = [];

const notLoaded = (): RunResult => ({
  status: 'failed',
  text: '',
  error: { kind: 'chunk_failed', message: "The panel's code failed to load." },
});

/** The whole product with no UI: threads, the loop, approvals, undo and storage. */
export class Session {
  /** @internal */
  readonly page: Page;
  readonly #settings: () => SessionSettings;
  readonly #subscribers = new Subscribers();
  readonly #eventListeners = new Listeners<[event: ThreadEvent, thread: string]>();
  readonly #absence = new Absence();
  readonly #outbox: Outbox;
  readonly #switcher: ThreadSwitcher;
  #state?: SessionState;

  constructor(settings: () => SessionSettings, { element, loadView, loadCallView, onSwitch }: SessionView = {}) {
    const onChange = (streamed?: boolean): void => {
      this.#state = undefined;
      if (!streamed) this.#switcher.saveUnsent();
      this.#subscribers.announce(streamed);
    };
    const onEvent = (event: ThreadEvent, thread: Thread): void => {
      onChange();
      this.#eventListeners.notify(event, thread.id);
    };
    this.#settings = settings;
    this.page = new Page(settings, element);
    this.#outbox = new Outbox(onChange);
    const owner: OpenThreadOwner = {
      ...{ page: this.page, absence: this.#absence, settings, onChange, onEvent, loadView, loadCallView },
      departing: () => this.#switcher.departing(element?.open),
      onArrived: ({ open }) => element && open && (element.open = true),
    };
    this.#switcher = new ThreadSwitcher(owner, this.#outbox, ({ id }) => onSwitch?.(id));
  }

  /** All that a chat draws. It is the same object until something changes. */
  get state(): SessionState {
    const { current, notice, hasThreads } = this.#switcher;
    const { thread, writer, agent, list } = current;
    const { draft, waiting } = this.#outbox;
    return (this.#state ??= frozen({
      thread: thread.id,
      stored: Boolean(writer),
      hasThreads,
      loading: !list && thread.events.length > 0,
      messages: list?.messages ?? NO_MESSAGES,
      busy: Boolean(agent?.busy) || waiting.length > 0,
      activity: list?.activity,
      question: list?.question ?? agent?.rewindQuestion,
      followUps: list?.followUps ?? NO_MESSAGES,
      queue: [...(agent?.queue ?? []), ...waiting],
      draft,
      notice,
      sharedState: thread.sharedState,
    }));
  }

  /** The open thread's log. It is the same array while that thread is open, and grows. Do not change it. */
  get events(): readonly ThreadEvent[] {
    return this.#switcher.thread.events;
  }

  /** What the user and the model have said in this thread, as `{role, content}`. */
  get messages(): PlainMessage[] {
    return this.#threads.thread.messages;
  }

  /**
   * Calls `listener` after `state` has changed. Returns the function that stops this.
   * @example
   * const state = useSyncExternalStore(session.subscribe, () => session.state);
   */
  readonly subscribe = (listener: () => void): (() => void) => this.#subscribers.add(listener);

  /**
   * Calls `listener` with each event as it enters a log, also that of a thread which was left while a call was running.
   * @example
   * const stop = session.onEvent((event) => event.type === 'receipt' && audit(event));
   */
  onEvent(listener: (event: ThreadEvent, thread: string) => void): () => void {
    return this.#eventListeners.add(listener);
  }

  /**
   * Sends a message, after any run in progress, or answers a question of type `input` with it. It does not reject for a fault of the model, the network or an action.
   * @example
   * const { status, text, error } = await session.send('Switch to weekly');
   */
  async send(given: string | UserMessage): Promise<RunResult> {
    const { text, images = [], attachments = [] } = typeof given === 'object' && given ? given : { text: given };
    if (typeof text !== 'string') throw new TypeError('send(text): "text" must be a string.');
    const error = messageFault(text, [...images, ...attachments]);
    if (error) return { status: 'failed', text: '', error };

    const message = joinMessages([{ text, images, attachments }]);
    const threads = this.#threads;
    const { notice } = threads;
    this.#outbox.add(message);
    if (!threads.current.agent) this.preload();
    const agent = await threads.agent();
    if (!this.#outbox.remove(message)) return { status: 'stopped', text: '' };
    if (!agent) {
      this.#outbox.giveBack([message]);
      return notLoaded();
    }
    const result = await this.#absence.resultOf(agent.send(message));
    // A host may navigate away as soon as this resolves.
    await agent.thread.writer?.flush();
    threads.clearPassed(notice);
    return result;
  }

  /**
   * Ends the run at once. Messages that were queued go back to the draft.
   * @example
   * stopButton.onclick = () => session.stop();
   */
  stop(): void {
    this.#switcher.stop();
  }

  /**
   * Repeats the model request that failed. No call runs again.
   * @example
   * if (result.status === 'failed') await session.retry();
   */
  async retry(): Promise<RunResult> {
    const agent = await this.#threads.agent();
    return agent ? this.#absence.resultOf(agent.retry()) : notLoaded();
  }

  /**
   * Answers the open question. Only `true` approves. A question of type `input` takes a value, or `false` to skip it. If
   * the value does not fit its schema, the question stays open and this resolves to what is wrong. An answer with the id
   * of any other question is ignored.
   * @example
   * await session.answer(session.state.question.id, true);
   */
  async answer(id: string, answer: Json): Promise<Issue[]> {
    return this.#switcher.current.agent?.answer(id, answer) ?? [];
  }

  /**
   * Replaces a message of the user's, and drops all that followed it. If the dropped turns changed anything, it first asks
   * through `state.question`, and then undoes what it can. It is `stopped` if the user says no. Its images and
   * attachments stay, unless others are given.
   * @example
   * await session.edit(session.state.messages[0].id, 'Switch to monthly');
   */
  async edit(id: string, message: string | UserMessage): Promise<RunResult> {
    const changes = typeof message === 'string' ? { text: message } : message;
    if (typeof changes?.text !== 'string') throw new TypeError('edit(id, text): "text" must be a string.');
    return this.#rewind(id, changes);
  }

  /**
   * Does the same as `edit` with an unchanged message, for the reply with this id. Default: the last reply.
   * @example
   * regenerateButton.onclick = () => session.regenerate();
   */
  regenerate(id?: string): Promise<RunResult> {
    return this.#rewind(id);
  }

  async #rewind(id?: string, changes?: UserMessage): Promise<RunResult> {
    const [agent, code] = await Promise.all([this.#threads.agent(), loadRewind().catch(() => {})]);
    if (!agent || !code) return notLoaded();
    if (agent !== this.#switcher.current.agent) return { status: 'stopped', text: '' };
    const result = await this.#absence.resultOf(code.rewind(agent, id, changes));
    await agent.thread.writer?.flush();
    return result;
  }

  /**
   * Rates a reply, or with `null` withdraws its rating. That adds a `feedback` event to the log, which the model never sees.
   * @example
   * session.rate(session.state.messages.at(-1).id, 'up');
   */
  rate(id: string, rating: 'up' | 'down' | null): void {
    const reply = this.state.messages.find((message) => message.id === id && message.role === 'assistant');
    if (!reply) throw new TypeError(`rate(id, rating): no reply has the id "${id}".`);
    if (!['up', 'down', null].includes(rating))
      throw new TypeError('rate(id, rating): "rating" must be "up", "down" or null.');
    const text = reply.parts.flatMap((part) => (part.type === 'text' && part.text) || []).join('\n\n');
    if (rating !== (reply.rating ?? null))
      this.#switcher.thread.append({ type: 'feedback', message: id, rating, text });
  }

  /**
   * Undoes calls, newest first, once no run is in progress. Resolves to the receipts of those that it tried.
   * @example
   * if (part.type === 'call' && part.undoable) await session.undo(part.id);
   */
  async undo(calls: string | readonly string[]): Promise<Receipt[]> {
    this.#switcher.actWhileAway();
    return this.#switcher.current.agent?.undo([calls].flat()) ?? [];
  }

  /**
   * Sets the text, the images or the attachments of the message that is being written. It is stored with the thread.
   * @example
   * input.oninput = () => session.setDraft({ text: input.value });
   */
  setDraft(draft: Partial<UserMessage>): void {
    this.#outbox.setDraft(draft);
  }

  /**
   * Reads a CSV, TSV, Excel or text file for a message. A workbook gives one table for each sheet. The limits count what
   * the draft holds too. It rejects with an error that names the cause.
   * @example
   * await session.send({ text: 'Import these', attachments: await session.readFile(file) });
   */
  async readFile(file: File): Promise<Attachment[]> {
    return (await loadFileReader()).readForPage(file, this.page.targets.list(), this.#outbox.draft.attachments);
  }

  /**
   * Replaces the state that this thread shares with an AG-UI server. The next request carries it. It waits for a stored
   * thread to open, and rejects if the value is not JSON or the session's code cannot be loaded.
   * @example
   * await session.setSharedState({ ...session.state.sharedState, city: 'Paris' });
   */
  async setSharedState(state: Json): Promise<void> {
    const text = JSON.stringify(state);
    if (!text) throw new TypeError('setSharedState(state): "state" must be JSON.');
    const thread = (await this.#threads.agent())?.thread;
    if (!thread) throw new Error(notLoaded().error!.message);
    if (text === JSON.stringify(thread.sharedState)) return;
    thread.append({ type: 'shared-state', by: 'host', value: JSON.parse(text) });
  }

  /**
   * Starts another thread, optionally seeded with messages. A run in progress ends. Where no store holds the old thread,
   * `keep` leaves it in the list for as long as the page lasts, and leaves the draft in place.
   * @example
   * await session.newThread([{ role: 'assistant', content: 'Which order?' }]);
   */
  newThread(messages?: readonly PlainMessage[], { keep = false } = {}): Promise<void> {
    return this.#threads.newThread(messages, keep);
  }

  /**
   * The stored threads, newest first.
   * @example
   * for (const { id, title, updated } of await session.listThreads()) addRow(id, title, updated);
   */
  listThreads(): Promise<ThreadSummary[]> {
    return this.#threads.listThreads();
  }

  /**
   * The threads that have every word of `query` in their title or messages, newest first. Case, width and accents make
   * no difference. It rejects once `signal` aborts.
   * @example
   * for (const { id, title, excerpt } of await session.searchThreads('march invoice')) addRow(id, title, excerpt);
   */
  async searchThreads(query: string, { signal }: { signal?: AbortSignal } = {}): Promise<ThreadMatch[]> {
    return (await loadSearch()).searchThreads(this.#threads, query, signal);
  }

  /**
   * A thread's title and messages, as in `state`, without its secrets and after `redact`. Default: the open thread. It
   * opens nothing, and rejects if the thread cannot be read.
   * @example
   * const { title, messages } = await session.exportThread(id);
   */
  async exportThread(id = this.#threads.thread.id): Promise<ExportedThread> {
    return (await loadExport()).exportThread(this.#threads, id, this.redact);
  }

  /**
   * Opens a stored thread. If it cannot be opened, `state.notice` says why.
   * @example
   * await session.openThread(id);
   */
  openThread(id: string): Promise<void> {
    return this.#threads.openThread(id);
  }

  /**
   * Gives a thread a title of the user's choice. Rejects for a blank title, and if storage fails.
   * @example
   * await session.renameThread(session.state.thread, 'March invoices');
   */
  async renameThread(id: string, title: string): Promise<void> {
    if (!title?.trim?.()) throw new TypeError('renameThread(id, title): "title" must be a string that is not blank.');
    const renamed = await this.#threads.renameThread(id, title.trim().slice(0, 200));
    if (!renamed) throw new Error('The thread could not be renamed.');
  }

  /**
   * Deletes the given threads, wherever they are kept. With no ids, it deletes all that this browser holds, and nothing
   * on a server. Rejects if storage fails.
   * @example
   * await session.deleteThreads(); // at sign-out
   */
  async deleteThreads(ids?: string[]): Promise<void> {
    if (ids && !Array.isArray(ids)) throw new TypeError('deleteThreads(ids): "ids" must be an array.');
    if (ids && apiOf(this.#settings()) === 'ag-ui') await this.#deleteOnServer(ids);
    if (!(await this.#threads.deleteThreads(ids))) throw new Error('The threads could not be deleted.');
  }

  /**
   * This thread's log as a trace, after `redact`.
   * @example
   * await writeFile('bug.json', JSON.stringify(session.exportTrace()));
   */
  exportTrace(): Trace {
    return traceOf(this.#threads.thread, this.#settings().redact);
  }

  /** The host's `redact`, for whatever else takes a part of the log out of the page. @internal */
  get redact(): SessionSettings['redact'] {
    return this.#settings().redact;
  }

  /**
   * Fetches the code that a message will need, so that sending it does not wait. A failure is reported by `send`.
   * @example
   * input.onfocus = () => session.preload();
   */
  preload(): void {
    const open = this.#switcher.current;
    void Promise.allSettled([open.load(), preloadExtras(this.#settings(), this.page.targets, open)]);
  }

  /**
   * Clears `state.notice`. After `chunk_failed`, it tries to load the code again.
   * @example
   * dismissButton.onclick = () => session.dismissNotice();
   */
  dismissNotice(): void {
    if (this.#switcher.notice === 'chunk_failed') void this.#switcher.reload();
    else this.#switcher.setNotice(undefined);
  }

  /**
   * Opens the last thread of the current `storageKey`. Call it when that key has changed, or to go on after `close`.
   * @example
   * settings.storageKey = user.id;
   * session.open();
   */
  open(): void {
    this.#threads.resume();
    this.#switcher.comeBack();
  }

  /**
   * Ends the run and releases the stored thread. An action in progress is left to finish, and gets its real receipt.
   * @example
   * onUnmounted(() => session.close());
   */
  close(): void {
    this.#switcher.suspend();
  }

  /** @internal The panel has left the document. The run pauses until `open`. */
  goAway(): void {
    this.#switcher.goAway();
  }

  /** @internal Notes the text in a message's editor or a question's form. After a reload, it is in the draft. */
  noteTyped(id: string, text: string): void {
    this.#outbox.typed.set(id, text);
    this.#switcher.saveUnsent();
  }

  /** @internal The plain tools that are offered. */
  get tools(): Tool[] {
    return toolsOf(this.#settings());
  }

  /** @internal Makes one call with no model, through the usual checks. Undefined if Stop came before its turn. */
  async call(call: DirectCall): Promise<ReceiptEvent | undefined> {
    return (await this.#threads.agent())?.call(call);
  }

  async #deleteOnServer(ids: string[]): Promise<void> {
    const threads = this.#threads;
    try {
      await (await loadServerThreads()).deleteOnServer(ids, threads, this.#settings(), this.page);
      if (threads.notice === 'not_deleted') threads.setNotice(undefined);
    } catch (cause) {
      threads.setNotice('not_deleted');
      throw new Error('The server did not delete the thread.', { cause });
    }
  }

  /** The threads, in step with a key or a store that was set a moment ago. */
  get #threads(): ThreadSwitcher {
    this.#switcher.usePlace(placeSettingsOf(this.#settings, this.page.document?.baseURI));
    return this.#switcher;
  }
}

/**
 * Creates a session for a chat that you draw yourself. It needs no Lit, and runs in Node too. The settings are read at
 * each step, so you may change them, or pass a function that returns the current ones. It throws for a
 * malformed port.
 * @example
 * const session = createSession({ endpoint: '/v1', model: 'gpt-5', ports: [port] });
 * const stop = session.subscribe(() => draw(session.state));
 * await session.send('Switch to weekly');
 */
export function createSession(settings: SessionSettings | (() => SessionSettings) = {}): Session {
  const current = typeof settings === 'function' ? settings : () => settings;
  const session = new Session(current);
  if (current().ports) session.page.targets.list();
  // Server rendering has no browser storage to open.
  if (session.page.document || current().threadStore) session.open();
  return session;
}
