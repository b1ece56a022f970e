import { signal } from '@lit-labs/signals';
import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { ref } from 'lit/directives/ref.js';
import { repeat } from 'lit/directives/repeat.js';
import type { ThreadEvent } from '../../agent/events.js';
import { announcementOf } from './announcement.js';
import { announce } from './announcer.js';
import type { Chat } from '../chat.js';
import { FollowScroll } from './follow-scroll.js';
import { icon } from '../../ui/icons.js';
import { markdownStyles } from '../markdown/markdown-view.js';
import { activityView, rowView, type RowContext } from './rows.js';
import type { Translate } from '../strings/strings.js';
import { transcriptStyles } from './transcript.styles.js';
import type { Row } from '../transcript.js';

/** Only the newest rows are drawn, so a long thread costs what a short one does. */
const FIRST_PAGE = 12;
const PAGE = 20;
const MOST_WHILE_FOLLOWING = 120;
/** Scrolling up to within this many pixels of the top brings earlier rows. */
const NEAR_TOP = 300;

/** Draws a chat's rows, and owns their scrolling. */
export class TranscriptView {
  readonly #chat: Chat;
  readonly #scrolled = signal({});
  readonly #scroll = new FollowScroll(() => this.#scrolled.set({}));
  /** The index of the first row drawn. */
  #from?: number;

  constructor(chat: Chat) {
    this.#chat = chat;
  }

  /** Brings an event of the thread on show to the user's eyes and ears. */
  onEvent(event: ThreadEvent, root: ParentNode, t: Translate): void {
    if (event.type === 'message') this.#scroll.toEnd();
    // "Undo all" stands below its cards, perhaps far below.
    if (event.type === 'approval-request' && event.why === 'undo') {
      requestAnimationFrame(() => root.querySelector('.approval')?.scrollIntoView({ block: 'nearest' }));
    }
    announce(root.querySelector('.live'), announcementOf(event, this.#chat.agent.thread.calls, t));
  }

  render(given: Omit<RowContext, 'agent'>): TemplateResult {
    const { agent, transcript } = this.#chat;
    const { rows, activity } = transcript;
    const { t, panel } = given;
    const context = { ...given, agent };
    const scroll = this.#scroll;
    this.#scrolled.get();
    adoptStyles(panel.renderRoot as ShadowRoot);

    this.#from ??= Math.max(0, rows.length - FIRST_PAGE);
    if (scroll.following && rows.length - this.#from > MOST_WHILE_FOLLOWING)
      this.#from = rows.length - MOST_WHILE_FOLLOWING / 2;
    // Only the end of the last run offers a way to go on.
    const last = rows.findLast(({ kind }) => kind === 'end' || kind === 'user');
    const view = (row: Row): unknown => {
      const shared = [row.version, t, panel.imageOrigins, panel.heading];
      const own = row.kind === 'call' || row.kind === 'end' ? [agent.busy, panel.cards, row === last] : [];
      return guard([...shared, ...own], () => rowView(row, row === last, context));
    };

    return html`<div
        class="transcript"
        part="transcript"
        role="log"
        aria-live="off"
        aria-label=${t('transcript')}
        tabindex="0"
        @scroll=${this.#onScroll}
        @click=${scroll.onClick}
        ${ref(scroll.attach)}
      >
        <div class="rows">
          ${this.#from > 0 ? html`<button class="quiet earlier" part="button" @click=${this.#onEarlier}>${t('earlier')}</button>` : nothing}
          ${repeat(rows.slice(this.#from), (row) => row, view)} ${activityView(activity, t)}
        </div>
        <div class="strut"></div>
      </div>
      ${
        scroll.following
          ? nothing
          : html`<button
              class="square latest"
              part="button"
              aria-label=${t('latest')}
              title=${t('latest')}
              @click=${() => given.thenCompose(() => scroll.toEnd())}
            >
              ${icon('down')}
            </button>`
      }`;
  }

  readonly #onScroll = ({ target }: Event): void => {
    this.#scroll.onScroll();
    if (this.#from && !this.#scroll.following && (target as Element).scrollTop < NEAR_TOP) this.#showEarlier();
  };

  readonly #onEarlier = ({ target }: Event): void => {
    if (this.#from! <= PAGE) (target as Element).closest<HTMLElement>('.transcript')!.focus();
    this.#showEarlier();
  };

  #showEarlier(): void {
    this.#scroll.holdFirst();
    this.#from = Math.max(0, this.#from! - PAGE);
    this.#scrolled.set({});
  }
}

/** These styles come with this chunk, after the element's own. */
function adoptStyles(root: ShadowRoot): void {
  const sheets = [markdownStyles, transcriptStyles].map(({ styleSheet }) => styleSheet!);
  if (!root.adoptedStyleSheets.includes(sheets[0]!)) root.adoptedStyleSheets = [...root.adoptedStyleSheets, ...sheets];
}
