import { signal } from '@lit-labs/signals';
import { html, nothing, type ReactiveController, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import type { UserMessage } from '../../agent/agent.js';
import type { ThreadEvent } from '../../agent/events.js';
import { Composer } from '../composer/composer.js';
import { icon, iconButton } from '../../ui/icons.js';
import { Language } from '../strings/language.js';
import type { PanelOptions } from '../options.js';
import { DIALOG, placeDock, raise } from './overlays.js';
import type { Session } from '../../session/session.js';
import { loadTranscript } from '../chunks.js';
import { loadDialogs, loadEdges } from './chunks.js';
import type { Edges } from './edges/edges.js';
import { switchFocus } from './focus-switch.js';
import { isPhone, layoutOf, type Shape } from './shape.js';
import { ViewMemory } from './view-memory.js';
import type { Dialogs } from '../dialogs/dialogs.js';
import { isComposing, keepEventsIn } from '../../ui/own-events.js';
import type { TranscriptView } from '../transcript/transcript-view.js';
import { ThreadList } from './thread-list.js';

/** What the user sees of a panel around the transcript, and where focus goes in it. */
export class Frame implements ReactiveController {
  readonly composer: Composer;
  /** Settles once the code that the layout needs has arrived, or has failed to. */
  layoutLoaded?: Promise<void>;
  readonly #panel: PanelOptions;
  readonly #session: Session;
  readonly #language: Language;
  readonly #threads: ThreadList;
  readonly #inspecting = signal(false);
  #TranscriptView?: typeof TranscriptView;
  /** The open thread's view. Each thread gets a new one, which starts at its end. */
  #transcript?: TranscriptView;
  /** The page's width when the dock was placed. */
  #placedAt?: number;
  /** Null if its code failed to load. The docked layout is then drawn as the floating one. */
  #edges?: Edges | null;
  readonly #lowered = signal(false);
  /** Whether a run has ended since the window was closed. */
  #unread = false;
  #dialogs?: Dialogs;
  #memory?: ViewMemory;
  #connected?: AbortController;

  constructor(panel: PanelOptions, session: Session) {
    (this.#panel = panel).addController(this);
    this.#session = session;
    const language = (this.#language = new Language(panel));
    this.#threads = new ThreadList(session);
    this.composer = new Composer(panel, { session, language, onSend: this.#send });
    panel.addEventListener('agent-link', () => this.#lower(true));
  }

  get #shape(): Shape {
    const layout = this.#dialogs?.lift === 'floating' ? 'floating' : layoutOf(this.#panel);
    if (layout === 'inline') return layout;
    if (isPhone()) return this.#lowered.get() ? 'lowered' : 'sheet';
    return this.#edges === null ? 'floating' : layout;
  }

  /** Whether the panel is above the page, and can be closed to its launcher. */
  get #floats(): boolean {
    return this.#shape !== 'inline';
  }

  #find(selector: string): HTMLElement | null {
    return this.#panel.renderRoot?.querySelector(selector);
  }

  hostUpdate(): void {
    if (this.#panel.open) this.#unread = false;
    else this.#lowered.set(false);
    if (!this.#floats || this.#shape === 'floating') return;
    this.layoutLoaded ??= loadEdges()
      .then(({ Edges }) => new Edges(this.#panel, this.#lower))
      .catch(() => null)
      .then((edges) => {
        this.#edges = edges;
        this.#panel.requestUpdate();
      });
  }

  hostUpdated(): void {
    raise(this.#find('.frame'));
    if (this.#inspecting.get()) this.#placeDock();
  }

  hostConnected(): void {
    const panel = this.#panel;
    const root = panel.renderRoot as ShadowRoot;
    const { signal } = (this.#connected = new AbortController());
    this.#memory ??= new ViewMemory(root);
    keepEventsIn(root, this.#keepsKey, signal);
    const enter = (): void => {
      if (this.#floats) void this.#setOpen(true);
      else this.composer.focus();
    };
    switchFocus(panel, { enter, onLeave: () => this.#lower(true), modal: () => this.#dialogs?.modal }, signal);
    window.addEventListener('resize', () => panel.requestUpdate(), { signal });

    // A modal dialog takes the focus as it opens.
    const noticeDialog = (nodes: unknown[]): void => {
      if (!this.#dialogs && nodes.some((node) => (node as Element | null)?.matches?.(DIALOG))) void this.#loadDialogs();
    };
    window.addEventListener('focusin', (event) => noticeDialog(event.composedPath()), { capture: true, signal });
    noticeDialog([document.activeElement?.closest(DIALOG)]);
  }

  hostDisconnected(): void {
    this.#connected?.abort();
  }

  /** The panel is in the document again, after a move or an absence. */
  onReturn(): void {
    raise(this.#find('.frame'));
    this.#placeDock();
    this.#memory!.restore();
    this.#panel.requestUpdate();
  }

  async loadTranscript(): Promise<void> {
    const [{ TranscriptView }] = await Promise.all([loadTranscript(), this.#language.loadChatStrings()]);
    this.#TranscriptView = TranscriptView;
    this.#panel.requestUpdate();
  }

  /** A call may open a dialog at once, so the code for dialogs must be there before it too. */
  loadCards(): Promise<unknown> {
    return Promise.all([loadTranscript().then(({ loadCards }) => loadCards()), this.#loadDialogs()]);
  }

  /** If the code fails to load, the next dialog or call asks for it again. */
  async #loadDialogs(): Promise<void> {
    const module = await loadDialogs().catch(() => {});
    this.#dialogs ??= module ? new module.Dialogs(this.#panel, this.#session) : undefined;
  }

  get #view(): TranscriptView | undefined {
    return (this.#transcript ??= this.#TranscriptView && new this.#TranscriptView(this.#session));
  }

  onSwitch(): void {
    this.#transcript = undefined;
    this.#unread = false;
    this.#find('.live')?.replaceChildren();
    this.#threads.close();
  }

  /** An event of the thread on show. */
  onEvent(event: ThreadEvent): void {
    if (event.type === 'approval-request') {
      // Nothing moves until the user answers, so the question must be in sight. It does not take the focus: an Enter
      // meant for something else must not approve it.
      if (this.#floats) this.#panel.open = true;
      this.#lower(false);
      this.#threads.close();
    }
    if (event.type === 'request' && this.#session.page.targets.list().length) void this.#loadDialogs();
    if (event.type === 'run-end' && event.status !== 'stopped') this.#unread = !this.#panel.open;
    if (this.#panel.hasUpdated) this.#view?.onEvent(event, this.#panel.renderRoot, this.#language.t);
  }

  render(): TemplateResult {
    const { t, code } = this.#language;
    const panel = this.#panel;
    const shape = this.#shape;
    const floats = this.#floats;
    const isHidden = floats && (!panel.open || (shape === 'docked' && !this.#edges));
    const heading = panel.heading || t('heading');
    const { messages, loading, queue } = this.#session.state;
    const view = messages.length ? this.#view : undefined;
    const isBlank = !messages.length && !loading && !queue.length;
    const transcript = view ? html`${keyed(view, view.render({ t, panel, thenCompose: this.#thenCompose }))}` : nothing;

    return html`<div
      class="frame ${shape}"
      lang=${code ?? nothing}
      popover=${floats || this.#dialogs?.lift ? 'manual' : nothing}
      @keydown=${this.#shieldModal}
    >
      <div class="live" role="status" aria-live="polite" aria-atomic="false"></div>
      ${floats ? this.#launcher(heading) : nothing}
      <div
        class="window"
        part="window"
        role=${floats && shape !== 'docked' ? 'dialog' : 'region'}
        aria-label=${heading}
        ?hidden=${isHidden}
        @keydown=${(event: KeyboardEvent) => event.key === 'Escape' && !isComposing(event) && this.#escape()}
        @focusout=${this.#onFocusOut}
        @dragover=${this.composer.onDrag}
        @drop=${this.composer.onDrag}
      >
        ${this.#edges?.render(shape, t)} ${this.#header(heading)} ${this.#notice()}
        <div class="body">
          <div class="chat" ?inert=${this.#threads.isOpen}>${isBlank ? this.#welcome() : transcript}</div>
          ${this.#threads.render(this.#language, this.#thenCompose)}
        </div>
        ${this.composer.render()}
        <slot name="footer"></slot>
      </div>
      ${
        panel.debug && this.#inspecting.get()
          ? html`<div class="dock" part="inspector" popover="manual">
              <agent-inspector
                closable
                .panel=${panel}
                @agent-inspector-close=${this.#closeInspector}
              ></agent-inspector>
            </div>`
          : nothing
      }
    </div>`;
  }

  #launcher(heading: string): TemplateResult {
    const { t } = this.#language;
    const sign = this.#session.state.question ? 'question' : this.#unread && 'reply';
    const news = sign && t(`launcher.${sign}`);
    return html`<button
      class="primary launcher"
      part="launcher"
      aria-label=${t('launcher', { heading }) + (news ? ` (${news})` : '')}
      title=${news || nothing}
      aria-haspopup="dialog"
      ?hidden=${this.#panel.open}
      @click=${() => this.#setOpen(true)}
    >
      <slot name="launcher">${icon('spark')}</slot>
      ${sign ? html`<span class="sign" part="sign sign-${sign}">${sign === 'reply' ? 1 : '!'}</span>` : nothing}
    </button>`;
  }

  #header(heading: string): TemplateResult {
    const { t } = this.#language;
    const { debug } = this.#panel;
    const threads = this.#threads;
    const inspecting = this.#inspecting.get();
    return html`<div class="header" part="header">
      <slot name="heading"><span class="mark">${icon('spark')}</span><b>${heading}</b></slot>
      <span class="tools">
        <slot name="actions"></slot>
        <span class="inspect"
          >${debug ? iconButton('code', t('inspector'), () => this.#inspecting.set(!inspecting), inspecting) : nothing}</span
        >
        <span class="history"
          >${this.#session.state.hasThreads ? iconButton('clock', t('threads'), () => (threads.isOpen ? threads.close() : threads.open()), threads.isOpen) : nothing}</span
        >
        ${iconButton('plus', t('newThread'), () => this.#thenCompose(this.#newThread))}
        ${this.#floats ? iconButton('close', t('close'), () => this.#setOpen(false)) : nothing}
      </span>
    </div>`;
  }

  #notice(): TemplateResult | typeof nothing {
    const { t } = this.#language;
    const session = this.#session;
    const notice = session.state.notice;
    if (!notice) return nothing;
    const unloaded = notice === 'chunk_failed';
    return html`<div class="notice" part="notice" role="alert">
      <p>${t(unloaded ? 'fault.chunk_failed' : `storage.${notice}`)}</p>
      ${
        unloaded
          ? html`<button part="button" @click=${() => this.#thenCompose(() => session.dismissNotice())}>
              ${t('retry')}
            </button>`
          : iconButton('close', t('dismiss'), () => this.#thenCompose(() => session.dismissNotice()))
      }
    </div>`;
  }

  #welcome(): TemplateResult {
    const { welcome, suggestions } = this.#panel;
    const suggestion = (text: string): TemplateResult =>
      html`<button part="button suggestion" dir="auto" @click=${() => this.#thenCompose(() => this.#send({ text }))}>
        ${text}
      </button>`;
    return html`<div class="welcome" part="welcome">
      <slot name="welcome"
        ><span class="mark">${icon('spark')}</span>
        <p dir="auto">${welcome || this.#language.t('welcome')}</p></slot
      >
      <div class="suggestions" @pointerenter=${() => this.#session.preload()}>${suggestions?.map?.(suggestion)}</div>
    </div>`;
  }

  readonly #send = (message: UserMessage): void => {
    this.#threads.close();
    void this.#session.send(message);
  };

  readonly #newThread = (): unknown => this.#session.newThread([], { keep: true });

  /** On a touch screen, focus in the composer would bring up the keyboard over the answer. */
  readonly #thenCompose = (act: () => unknown): void => {
    act();
    if (!matchMedia('(pointer: coarse)').matches) this.composer.focus({ preventScroll: true });
  };

  readonly #escape = (): void => {
    if (this.#threads.isOpen) {
      this.#threads.close();
      this.#find('.history button')?.focus();
    } else if (this.#closesOnEscape) void this.#setOpen(false);
  };

  get #closesOnEscape(): boolean {
    return this.#floats && this.#shape !== 'docked';
  }

  /** Above a modal, Tab and Escape are the panel's. Otherwise the page has them, unless Escape closes something here. */
  readonly #keepsKey = (key: string): boolean =>
    Boolean(this.#dialogs?.modal) ||
    (key === 'Escape' && (this.#threads.isOpen || (this.#closesOnEscape && Boolean(this.#panel.open))));

  /** A native dialog closes at any Escape that is not cancelled. One of the panel's own should. */
  readonly #shieldModal = {
    capture: true,
    handleEvent: (event: KeyboardEvent): void => {
      if (event.key === 'Escape' && this.#dialogs?.modal && !this.#find('dialog[open]')) event.preventDefault();
    },
  };

  /** A window that fills the screen would hide whatever takes the focus behind it. */
  readonly #onFocusOut = ({ relatedTarget }: FocusEvent): void => {
    const panel = this.#panel;
    const next = relatedTarget as Node | null;
    if (next && !panel.contains(next) && !panel.renderRoot.contains(next)) this.#lower(true);
  };

  async #setOpen(open: boolean): Promise<void> {
    this.#panel.open = open;
    if (!open) this.#inspecting.set(false);
    await this.#panel.updateComplete;
    this.#find(open ? '.composer textarea' : '.launcher')?.focus();
  }

  readonly #lower = (lowered: boolean): void => {
    this.#lowered.set(lowered && isPhone() && Boolean(this.#edges));
  };

  readonly #placeDock = (): void => {
    const dock = this.#find('.dock');
    if (!dock || (dock.matches(':popover-open') && this.#placedAt === innerWidth)) return;
    this.#placedAt = innerWidth;
    placeDock(dock, this.#find('.window')!);
    raise(dock);
  };

  readonly #closeInspector = (): void => {
    this.#inspecting.set(false);
    this.#find('.inspect button')?.focus();
  };
}
