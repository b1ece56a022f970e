import type { PropertyValues, TemplateResult } from 'lit';
import { LINK, type PanelLink } from '../agent/panel-link.js';
import type { RunResult } from '../agent/run.js';
import type { PlainMessage } from '../agent/thread.js';
import type { ThreadSummary } from '../storage/thread-store.js';
import { traceOf, type Trace } from '../storage/trace.js';
import { registryOf } from '../targets/registry.js';
import type { Targets } from '../targets/target.js';
import { panelStyles } from './frame/frame.styles.js';
import { loadWebMcp } from './chunks.js';
import { Frame } from './frame/frame.js';
import { linkTo } from './link.js';
import { PanelOptions } from './options.js';
import { scopedTargets } from './scope.js';
import { Session } from './session.js';
import { SignalFollower } from './frame/signal-follower.js';

/**
 * A chat with an agent that drives the page through its ports.
 *
 * @tag agent-panel
 *
 * @attr {string} lang - `en` or `zh`. Default: the page's.
 *
 * @fires agent-message - A user's message has entered the thread.
 * @fires agent-run-start - A run begins.
 * @fires agent-digest - The page digest of the next request.
 * @fires agent-trim - Messages have left the context window.
 * @fires agent-request - A model request goes out: `step`, the number of `messages`, the token `budget`.
 * @fires agent-retry - A request failed and will be made again after `delay` ms.
 * @fires agent-reply - A request has ended: `step`, `kind`, `text`, `calls`, `usage`, `duration`.
 * @fires agent-direct-call - A call from the inspector or through WebMCP.
 * @fires agent-approval-request - A call waits for the user.
 * @fires agent-approval - The `decision` on it.
 * @fires agent-call-start - A call is about to run.
 * @fires agent-receipt - A call has ended: `subject`, `input`, `duration`, `receipt`.
 * @fires agent-late-end - The real end of a call that was `pending` or `unknown`.
 * @fires agent-undo-start - An undo is about to run.
 * @fires agent-undo - An undo has ended, with its `receipt`.
 * @fires agent-run-end - A run has ended: `status`, `error`.
 * @fires agent-thread - The panel shows another thread.
 * @fires agent-toggle - The floating window has opened or closed: `open`.
 *
 * @slot heading - Replaces the mark and the title.
 * @slot actions - The host's own buttons in the header.
 * @slot welcome - Replaces the text of an empty thread.
 * @slot footer - Below the composer.
 * @slot launcher - Replaces the launcher's icon.
 *
 * @csspart window - The whole panel.
 * @csspart launcher - The button of the floating layout.
 * @csspart header - The title bar.
 * @csspart notice - A problem with storage or loading.
 * @csspart welcome - An empty thread.
 * @csspart suggestion - A suggested prompt.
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
 * @csspart threads - The list of threads.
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
 */
export class AgentPanel extends PanelOptions {
  static override styles = panelStyles;

  readonly #signals = new SignalFollower(this);
  readonly #targets: Targets = scopedTargets(this);
  readonly #session: Session = new Session(
    {
      panel: this,
      targets: this.#targets,
      onEvent: (event, thread) => {
        if (thread === this.#session.current.get().thread) this.#frame.onEvent(event);
        // A copy, so that no listener can change the log.
        this.#fire(event.type, { ...JSON.parse(JSON.stringify(event)), thread: thread.id });
      },
    },
    (thread) => {
      this.#frame.onSwitch();
      this.#fire('thread', { thread: thread.id });
    },
  );
  readonly #frame: Frame = new Frame(this, this.#session);

  /** @internal */
  readonly [LINK]: PanelLink = linkTo(this, this.#session, this.#targets);

  /** What the user and the model have said in this thread, as `{role, content}`. */
  get messages(): PlainMessage[] {
    return this.#keyed.thread.messages;
  }

  /**
   * Sends a message, after any run under way. Resolves to `{status, text, error?}`, and does not reject for a fault of
   * the model, the network or an action.
   */
  async send(text: string): Promise<RunResult> {
    if (typeof text !== 'string') throw new TypeError('send(text): "text" must be a string.');
    return this.#keyed.send({ text });
  }

  /** Ends the run at once. Messages that were waiting go back to the composer. */
  stop(): void {
    this.#session.stop();
  }

  /** Repeats the model request that failed. No call runs again. */
  retry(): Promise<RunResult> {
    return this.#keyed.retry();
  }

  /** Starts another thread, optionally seeded with an array of `{role, content}`. A run under way ends. */
  newThread(messages?: readonly PlainMessage[]): Promise<void> {
    return this.#keyed.newThread(messages);
  }

  /** The threads under `storage-key`, as `{id, title, updated}`, newest first. */
  listThreads(): Promise<ThreadSummary[]> {
    return this.#keyed.listThreads();
  }

  /** Shows a stored thread. One that cannot be opened gives a notice in the panel. */
  openThread(id: string): Promise<void> {
    return this.#keyed.openThread(id);
  }

  /** Deletes all threads under `storage-key`, or those given, and rejects if storage fails. */
  async deleteThreads(ids?: string[]): Promise<void> {
    if (ids && !Array.isArray(ids)) throw new TypeError('deleteThreads(ids): "ids" must be an array.');
    if (!(await this.#keyed.deleteThreads(ids))) throw new Error('The threads could not be deleted.');
  }

  /** This thread's log as a trace, after `redact`. */
  exportTrace(): Trace {
    return traceOf(this.#keyed.thread, this.redact);
  }

  /** Puts the caret in the composer. */
  override focus(options?: FocusOptions): void {
    this.#frame.composer.focus(options);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    registryOf(this.ownerDocument).discover();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // A panel that is only being moved is back before this.
    setTimeout(() => this.isConnected || this.#session.suspend());
  }

  protected override performUpdate(): void {
    if (this.isUpdatePending) this.#signals.follow(() => super.performUpdate());
  }

  protected override willUpdate(): void {
    if (this.isConnected) this.#keyed.resume();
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

  /** The session, in step with a `storage-key` that was set a moment ago. */
  get #keyed(): Session {
    this.#session.useKey(this.storageKey);
    return this.#session;
  }

  #fire(type: string, detail: object): void {
    this.dispatchEvent(new CustomEvent(`agent-${type}`, { detail, bubbles: true, composed: true }));
  }
}
