import type { PropertyValues, TemplateResult } from 'lit';
import type { RunResult } from '../agent/run.js';
import type { PlainMessage } from '../agent/thread.js';
import { Session } from '../session/session.js';
import type { ThreadSummary } from '../storage/thread-store.js';
import type { Trace } from '../storage/trace.js';
import type { Json } from '../util/json.js';
import { loadWebMcp } from './chunks.js';
import { Frame } from './frame/frame.js';
import { panelStyles } from './frame/frame.styles.js';
import { SignalFollower } from './frame/signal-follower.js';
import { PanelOptions } from './options.js';

/**
 * A chat with an agent that drives the page through its ports. It stays usable above the page's modal dialogs, and F6
 * moves the focus between the page and the panel.
 *
 * @tag agent-panel
 *
 * @attr {string} lang - `en` or `zh`. Default: the page's.
 *
 * @fires agent-message - A user's message has entered the thread.
 * @fires agent-run-start - A run begins.
 * @fires agent-digest - The page digest of the next request.
 * @fires agent-trim - Messages have left the context window.
 * @fires agent-window-notice - A provider refused a part of the conversation, or a server cut the prompt.
 * @fires agent-request - A model request goes out: `step`, the number of `messages`, the token `budget`.
 * @fires agent-retry - A request failed and will be made again after `delay` ms.
 * @fires agent-reply - A request has ended: `step`, `kind`, `text`, `calls`, `usage`, `duration`.
 * @fires agent-direct-call - A call from the inspector or through WebMCP.
 * @fires agent-approval-request - A call waits for the user. With `form`, it asks for a value.
 * @fires agent-approval - The `decision` on it, and a form's `answer`.
 * @fires agent-batch - The `calls` of a batch are to be applied, all or none.
 * @fires agent-batch-end - A batch has ended: `status`.
 * @fires agent-bulk-check - A bulk call has begun to check its rows.
 * @fires agent-bulk - The checked `rows` of a bulk call.
 * @fires agent-rows - The `receipts` of some of those rows.
 * @fires agent-call-start - A call is about to run.
 * @fires agent-receipt - A call has ended: `subject`, `input`, `duration`, `receipt`.
 * @fires agent-late-end - The real end of a call that was `pending` or `unknown`.
 * @fires agent-undo-start - An undo is about to run.
 * @fires agent-undo - An undo has ended, with its `receipt`.
 * @fires agent-run-end - A run has ended: `status`, `error`.
 * @fires agent-node - A node of the server's graph has started.
 * @fires agent-remote - An AG-UI server has sent something that it expects back in later requests.
 * @fires agent-shared-state - The host has set the shared state, or an AG-UI run has changed it: `value`, `by`.
 * @fires agent-rewind - Edit or Regenerate has dropped the events from the index `from` on. `remaining` are its calls that were not undone.
 * @fires agent-feedback - The user has rated a reply: its `message` id, its `text`, and a `rating` of `up`, `down` or `null`.
 * @fires agent-copy - The thread goes on under a new id, because another tab or device has added to it too.
 * @fires agent-thread - The panel shows another thread.
 * @fires agent-link - A reply's link to the page's own origin was clicked: `href`, `path`. Cancel it to use your router.
 * @fires agent-toggle - The floating window or the side bar has opened or closed: `open`.
 *
 * @slot heading - Replaces the mark and the title.
 * @slot actions - The host's own buttons in the header.
 * @slot welcome - Replaces the text of an empty thread.
 * @slot footer - Below the composer.
 * @slot launcher - Replaces the launcher's icon.
 *
 * @csspart window - The whole panel.
 * @csspart launcher - The button that opens the floating window or the side bar.
 * @csspart sign - The launcher's badge. It is also `sign-question` or `sign-reply`.
 * @csspart resizer - The edge of the side bar.
 * @csspart handle - Lowers and raises the sheet on a phone.
 * @csspart header - The title bar.
 * @csspart notice - A problem with storage or loading.
 * @csspart welcome - An empty thread.
 * @csspart suggestion - A suggested prompt or follow-up.
 * @csspart transcript - The scrolling list of messages.
 * @csspart message - Any message. Each is also `user-message` or `reply`.
 * @csspart reasoning - A reply's folded reasoning.
 * @csspart activity - What the agent is doing now.
 * @csspart note - A line of the panel's own in the transcript.
 * @csspart error - The end of a failed run.
 * @csspart card - A call. Each is also `card-` and its status, such as `card-failed`.
 * @csspart card-status - A call's status, in words.
 * @csspart changes - A call's before and after.
 * @csspart approval - A call's question and its buttons.
 * @csspart question - A question with choices or a form.
 * @csspart editor - A sent message that is being edited.
 * @csspart rewind - The list of what Edit or Regenerate will undo.
 * @csspart rows - The rows of a bulk call. Its bar is `progress`.
 * @csspart files - The tables and text files of a message.
 * @csspart threads - The list of threads.
 * @csspart search - The field in the list of threads.
 * @csspart thumbnail - An attached image.
 * @csspart viewer - An image at full size.
 * @csspart marker - The button that leads to a question out of sight.
 * @csspart queue - Messages that wait their turn.
 * @csspart composer - The box around the text field. The field is `input`.
 * @csspart button - Any button. Two are also `send` and `stop`.
 * @csspart inspector - The inspector's dock.
 *
 * @cssprop --agent-accent - Main buttons, links and focus rings.
 * @cssprop --agent-on-accent - Text on the accent.
 * @cssprop --agent-background - The panel's background.
 * @cssprop --agent-surface - The user's messages, code and other raised areas.
 * @cssprop --agent-text - Text.
 * @cssprop --agent-muted - Secondary text.
 * @cssprop --agent-border - Lines.
 * @cssprop --agent-radius - Corners. Default: 12px.
 * @cssprop --agent-font - The font family. Default: the system's.
 * @cssprop --agent-panel-docked-width - Set by the docked layout on the root element: the room that it takes, or `0px`.
 */
export class AgentPanel extends PanelOptions {
  static override styles = panelStyles;

  /** The session that this panel draws. It has the panel's methods, and `state`, `subscribe`, `answer` and `undo`. */
  readonly session: Session = new Session(() => this, {
    element: this,
    loadView: () => this.#frame.loadTranscript(),
    loadCallView: () => this.#frame.loadCards(),
    onSwitch: (thread) => {
      this.#frame.onSwitch();
      this.#fire('thread', { thread });
    },
  });
  readonly #signals = new SignalFollower(this);
  readonly #frame: Frame = new Frame(this, this.session);
  /** Lit's idea of whether the panel is in the page. It stays true through a move. */
  #isMounted = false;

  constructor() {
    super();
    this.session.subscribe(() => this.requestUpdate());
    this.session.onEvent((event, thread) => {
      if (thread === this.session.state.thread) this.#frame.onEvent(event);
      // A copy, so that no listener can change the log.
      this.#fire(event.type, { ...JSON.parse(JSON.stringify(event)), thread });
    });
  }

  /** What the user and the model have said in this thread, as `{role, content}`. */
  get messages(): PlainMessage[] {
    return this.session.messages;
  }

  /**
   * Sends a message, after any run under way. Resolves to `{status, text, error?}`, and does not reject for a fault of
   * the model, the network or an action.
   * @example
   * const { status, text } = await panel.send('Switch to weekly');
   */
  send(text: string): Promise<RunResult> {
    return this.session.send(text);
  }

  /**
   * Ends the run at once. Messages that were waiting go back to the composer.
   * @example
   * stopButton.onclick = () => panel.stop();
   */
  stop(): void {
    this.session.stop();
  }

  /**
   * Repeats the model request that failed. No call runs again.
   * @example
   * if (status === 'failed') await panel.retry();
   */
  retry(): Promise<RunResult> {
    return this.session.retry();
  }

  /**
   * Replaces the user's message that has this id in `session.state.messages`, and drops all that followed it. It undoes
   * what the dropped turns did, after asking the user. Resolves as `send` does.
   * @example
   * await panel.edit(panel.session.state.messages[0].id, 'Switch to monthly');
   */
  edit(id: string, text: string): Promise<RunResult> {
    return this.session.edit(id, text);
  }

  /**
   * Does the same as `edit` with an unchanged message, for the reply with this id. Default: the last reply.
   * @example
   * await panel.regenerate();
   */
  regenerate(id?: string): Promise<RunResult> {
    return this.session.regenerate(id);
  }

  /**
   * Rates the reply with this id, as its thumbs do. `null` withdraws the rating.
   * @example
   * panel.rate(panel.session.state.messages.at(-1).id, 'up');
   */
  rate(id: string, rating: 'up' | 'down' | null): void {
    this.session.rate(id, rating);
  }

  /** The state that this thread shares with an AG-UI server. It is frozen. */
  get sharedState(): Json {
    return this.session.state.sharedState;
  }

  /**
   * Replaces the shared state. The next request carries it.
   * @example
   * await panel.setSharedState({ ...panel.sharedState, city: 'Paris' });
   */
  setSharedState(state: Json): Promise<void> {
    return this.session.setSharedState(state);
  }

  /**
   * Starts another thread, optionally seeded with an array of `{role, content}`. A run under way ends.
   * @example
   * await panel.newThread([{ role: 'assistant', content: 'Which order?' }]);
   */
  newThread(messages?: readonly PlainMessage[]): Promise<void> {
    return this.session.newThread(messages);
  }

  /**
   * The user's threads, as `{id, title, updated}`, newest first.
   * @example
   * const [latest] = await panel.listThreads();
   */
  listThreads(): Promise<ThreadSummary[]> {
    return this.session.listThreads();
  }

  /**
   * Shows a stored thread. One that cannot be opened gives a notice in the panel.
   * @example
   * await panel.openThread(latest.id);
   */
  openThread(id: string): Promise<void> {
    return this.session.openThread(id);
  }

  /**
   * Gives a thread a title, and rejects if storage fails.
   * @example
   * await panel.renameThread(latest.id, 'March invoices');
   */
  renameThread(id: string, title: string): Promise<void> {
    return this.session.renameThread(id, title);
  }

  /**
   * Deletes the given threads. With no ids, deletes this user's threads in the browser, and none on a server. Rejects if storage fails.
   * @example
   * await panel.deleteThreads(); // at sign-out
   */
  deleteThreads(ids?: string[]): Promise<void> {
    return this.session.deleteThreads(ids);
  }

  /**
   * This thread's log as a trace, after `redact`.
   * @example
   * const json = JSON.stringify(panel.exportTrace());
   */
  exportTrace(): Trace {
    return this.session.exportTrace();
  }

  /** Puts the caret in the composer. */
  override focus(options?: FocusOptions): void {
    this.#frame.composer.focus(options);
  }

  override connectedCallback(): void {
    if (!this.#isMounted) super.connectedCallback();
    this.#isMounted = true;
    if (this.hasUpdated) this.#frame.onReturn();
    this.session.page.registry.discover();
  }

  override disconnectedCallback(): void {
    // A panel that is only being moved is back before this, with its run and the host's cards untouched.
    setTimeout(() => {
      if (this.isConnected || !this.#isMounted) return;
      this.#isMounted = false;
      super.disconnectedCallback();
      this.session.goAway();
    });
  }

  protected override performUpdate(): void {
    if (this.isUpdatePending) this.#signals.follow(() => super.performUpdate());
  }

  /** The session announces a change in a microtask, so one that was just made is waited for too. */
  protected override async getUpdateComplete(): Promise<boolean> {
    await Promise.resolve();
    await super.getUpdateComplete();
    await this.#frame.layoutLoaded;
    return super.getUpdateComplete();
  }

  protected override willUpdate(): void {
    if (this.isConnected) this.session.open();
  }

  protected override render(): TemplateResult {
    return this.#frame.render();
  }

  protected override updated(changed: PropertyValues<this>): void {
    const open = Boolean(this.open);
    if (changed.has('open') && open !== Boolean(changed.get('open'))) this.#fire('toggle', { open });
    if (changed.has('webmcp') && this.webmcp && 'modelContext' in document) {
      loadWebMcp().then(({ publish }) => publish(this), reportError);
    }
  }

  #fire(type: string, detail: object): void {
    this.dispatchEvent(new CustomEvent(`agent-${type}`, { detail, bubbles: true, composed: true }));
  }
}
