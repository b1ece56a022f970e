import { signal } from '@lit-labs/signals';
import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { ref } from 'lit/directives/ref.js';
import { repeat } from 'lit/directives/repeat.js';
import type { ThreadEvent } from '../../agent/events.js';
import { announcementOf } from './announcement.js';
import { announce } from './announcer.js';
import type { Session } from '../../session/session.js';
import type { Message } from '../../session/state.js';
import { features, loadedCards, withFeature } from './features.js';
import { FollowScroll } from './follow-scroll.js';
import { icon } from '../../ui/icons.js';
import { markdownStyles } from '../markdown/markdown-view.js';
import { adoptStyles } from '../../ui/adopt-styles.js';
import { watchMarkRuns } from '../../ui/mark-runs.js';
import { sentences } from '../strings/own-words.js';
import { activityView } from './activity.js';
import type { QuestionMarker } from './question-marker.js';
import { buttonRowOf, rowsOf, rowView, type TranscriptRow } from './rows.js';
import type { RowContext } from './row-context.js';
import { addStrings } from '../strings/language.js';
import { CHAT_STRINGS } from '../strings/strings.chat.js';
import type { Translate } from '../strings/strings.js';
import { transcriptStyles } from './transcript.styles.js';

export { warmUp } from '../markdown/warm-up.js';
export { loadCards } from './features.js';

addStrings({ en: CHAT_STRINGS });

/** Only the newest rows are drawn, so a long thread costs what a short one does. */
const FIRST_PAGE = 12;
const PAGE = 20;
const MOST_WHILE_FOLLOWING = 120;
/** Scrolling up to within this many pixels of the top brings earlier rows. */
const NEAR_TOP = 300;

/** Draws a session's messages as rows, and owns their scrolling. */
export class TranscriptView {
  readonly #session: Session;
  readonly #scrolled = signal({});
  readonly #scroll = new FollowScroll(() => this.#scrolled.set({}));
  #marker?: QuestionMarker;
  /** Whether the next message has been waiting for its turn. */
  #isNextQueued = false;
  /** The user's messages that are being edited, by id. Opening one editor must not lose what was typed in another. */
  readonly #editing = signal<Record<string, boolean>>({});
  /** The index of the first message drawn. */
  #from?: number;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Brings an event of the thread on show to the user's eyes and ears. */
  onEvent(event: ThreadEvent, root: ParentNode, t: Translate): void {
    // The view goes to a message that was sent just now. The user may be reading when a queued one gets its turn.
    const isJustSent =
      event.type === 'message'
        ? !this.#isNextQueued
        : event.type === 'approval' && (event.by === 'message' || 'answer' in event);
    if (isJustSent) this.#scroll.toEnd();
    this.#isNextQueued = this.#session.state.queue.length > 0;
    // "Undo all" stands below its cards, perhaps far below.
    if (event.type === 'approval-request' && event.why === 'undo') {
      requestAnimationFrame(() => root.querySelector('.approval')?.scrollIntoView({ block: 'nearest' }));
    }
    const words = announcementOf(event, t) ?? loadedCards()?.callAnnouncementOf(event, this.#session.state.messages, t);
    announce(root.querySelector('.live'), words);
  }

  render(given: Omit<RowContext, 'session'>): TemplateResult {
    const session = this.#session;
    const { messages, activity, busy, question, followUps } = session.state;
    const { t, panel } = given;
    const context = { ...given, session };
    const scroll = this.#scroll;
    this.#scrolled.get();
    const cards = loadedCards();
    // Other features build on the styles of cards, which therefore come first.
    for (const { styleSheet } of [markdownStyles, transcriptStyles, ...(cards ? [cards.styles] : [])])
      adoptStyles(panel.renderRoot as ShadowRoot, styleSheet!);
    watchMarkRuns(panel.renderRoot);
    const marker = (this.#marker ??= cards && new cards.QuestionMarker());
    if (question || marker?.isWatching) queueMicrotask(() => marker?.watch(panel.renderRoot));

    if (this.#from === undefined || this.#from >= messages.length) this.#from = pageStart(messages, FIRST_PAGE);
    if (scroll.following && this.#from < pageStart(messages, MOST_WHILE_FOLLOWING))
      this.#from = pageStart(messages, MOST_WHILE_FOLLOWING / 2);
    const rows = messages.slice(this.#from).flatMap(rowsOf);
    // Only the end of the last run offers a way to go on.
    const last = rows.findLast((row) => 'role' in row || row.type === 'end');
    const replies = new Map<unknown, Message>(messages.slice(this.#from).map((reply) => [buttonRowOf(reply), reply]));
    const setEditing = (id: string, isEditing: boolean): void =>
      this.#editing.set({ ...this.#editing.get(), [id]: isEditing });
    const view = (row: TranscriptRow): unknown => {
      const reply = replies.get(row);
      const canRegenerate = !busy && reply === messages.at(-1);
      const isEditing = 'role' in row && Boolean(this.#editing.get()[row.id]);
      const place = { isLast: row === last, reply, canRegenerate, isEditing, setEditing };
      const hasButtons = 'role' in row || row.type === 'call' || row.type === 'end';
      const own = hasButtons ? [busy, panel.cards, panel.endpoint, sentences.get(), row === last] : [];
      const shared = [t, panel.imageOrigins, panel.fences, panel.heading, panel.feedback, features.get()];
      return guard([row, ...shared, ...own, reply, canRegenerate, isEditing], () => rowView(row, place, context));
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
          ${this.#from > 0 ? html`<button class="quiet earlier" part="button" @click=${() => this.#showEarlier()}>${t('earlier')}</button>` : nothing}
          ${repeat(rows, (row) => row.id, view)} ${activityView(activity, t)}
          ${question?.type === 'rewind' ? withFeature('rewind', context, ({ rewindView }) => rewindView(question, context)) : nothing}
          ${panel.followUps && followUps.length && !busy ? withFeature('followUps', context, ({ followUpList }) => followUpList(followUps, context)) : nothing}
        </div>
        <div class="strut"></div>
      </div>
      ${marker?.render(t(question?.type === 'approval' ? 'call.approval' : 'questionWaits'))}
      ${
        scroll.following || marker?.side === 'below'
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

  #showEarlier(): void {
    this.#scroll.holdFirst();
    this.#from = pageStart(this.#session.state.messages, PAGE, this.#from);
    this.#scrolled.set({});
  }
}

/** The index of the message from which there are at least `rows` rows before the message at `end`. */
function pageStart(messages: readonly Message[], rows: number, end = messages.length): number {
  while (end > 0 && rows > 0) rows -= rowsOf(messages[--end]!).length;
  return end;
}
