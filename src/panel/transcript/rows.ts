// One template for each kind of row in the transcript.
import { html, nothing, type TemplateResult } from 'lit';
import type { EndPart, Message, Part, TextPart } from '../../session/state.js';
import { copyText } from '../../ui/clipboard.js';
import { icon } from '../../ui/icons.js';
import { replyText } from './reply-text.js';
import { ownWords } from '../strings/own-words.js';
import type { Translate } from '../strings/strings.js';
import { withFeature } from './features.js';
import type { RowContext } from './row-context.js';

const COPIED_MS = 2000;

/** A user's whole message, or one part of an answer. */
export type TranscriptRow = Message | Part;

type View = TemplateResult | typeof nothing;

export const rowsOf = (message: Message): readonly TranscriptRow[] =>
  message.role === 'user' ? [message] : message.parts;

/** What a row shows because of where it stands. */
export interface RowPlace {
  /** It is the last end of a run, and no message follows. */
  isLast: boolean;
  /** The reply whose buttons it carries. */
  reply?: Message;
  canRegenerate: boolean;
  isEditing: boolean;
  setEditing(id: string, isEditing: boolean): void;
}

/** The row of a reply that carries its buttons: its last words, or else its end. None until it has ended. */
export function buttonRowOf({ parts }: Message): Part | undefined {
  const end = parts.findLastIndex(({ type }) => type === 'end');
  const last = parts[end - 1];
  return last?.type === 'text' ? last : parts[end];
}

export function rowView(row: TranscriptRow, place: RowPlace, context: RowContext): unknown {
  if ('role' in row) return userView(row, place, context);
  switch (row.type) {
    case 'text':
      return replyView(row, place, context);
    case 'image':
      return withFeature('thumbnail', context, ({ thumbnail }) => thumbnail(row.url, context.t));
    case 'file':
      return nothing;
    case 'call':
      return row.bulk
        ? html`${withFeature('bulk', context, ({ bulkCard }) => bulkCard(row, context))}`
        : withFeature('cards', context, ({ callCard }) => callCard(row, context));
    case 'end':
      return [endView(row, place.isLast, context), replyButtons('', place, context, 'row')];
    case 'question':
      return withFeature('question', context, ({ questionCard }) => questionCard(row, context));
    case 'rewind':
      return html`<p class="row note" part="note">${icon('alert')}${context.t('rewind.note')}</p>`;
    case 'trim':
      return html`<p class="row note" part="note">
        ${icon('clock')}${context.t(row.cause ? `trim.${row.cause}` : 'trim', { tokens: row.tokens ?? 0 })}
      </p>`;
  }
}

function copyButton(text: string, t: Translate): TemplateResult {
  async function copy({ currentTarget }: Event): Promise<void> {
    const button = currentTarget as HTMLElement;
    if (await copyText(text, button)) {
      button.classList.add('copied');
      setTimeout(() => button.classList.remove('copied'), COPIED_MS);
    } else {
      // The browser refused. Selected, the text is one key away from being copied.
      getSelection()?.selectAllChildren(button.closest('.row')!.querySelector('.text')!);
    }
  }
  return html`<button
    class="quiet square action copy"
    part="button"
    aria-label=${t('copyMessage')}
    title=${t('copy')}
    @click=${copy}
  >
    ${icon('copy')}${icon('check')}
  </button>`;
}

function actionButton(name: 'edit' | 'regenerate', t: Translate, act: () => unknown): TemplateResult {
  return html`<button
    class="quiet square action ${name}"
    part="button"
    aria-label=${t(name)}
    title=${t(name)}
    @click=${act}
  >
    ${icon(name === 'edit' ? name : 'again')}
  </button>`;
}

function replyButtons(text: string, { reply, canRegenerate }: RowPlace, context: RowContext, className = ''): View {
  const { t, panel, session, thenCompose } = context;
  const isRated = reply && panel.feedback;
  if (!text && !canRegenerate && !isRated) return nothing;
  return html`<div class="actions ${className} ${canRegenerate ? 'newest' : ''}">
    ${text ? copyButton(text, t) : nothing}
    ${canRegenerate ? actionButton('regenerate', t, () => thenCompose(() => session.regenerate(reply!.id))) : nothing}
    ${isRated ? withFeature('feedback', context, ({ feedbackButtons }) => feedbackButtons(reply, context)) : nothing}
  </div>`;
}

function userView(message: Message, place: RowPlace, context: RowContext): View {
  const { id, parts } = message;
  const { t, session } = context;
  const text = parts.find((part) => part.type === 'text')?.text ?? '';
  const files = parts.filter((part) => part.type === 'file');
  const images = parts.flatMap((part) => (part.type === 'image' ? part.url : []));
  const editor = place.isEditing
    ? withFeature('rewind', context, ({ editorView }) =>
        editorView(message, context, () => place.setEditing(id, false)),
      )
    : nothing;
  const sent = html`<div class="bubble" part="message user-message">
      ${images.length ? withFeature('thumbnail', context, ({ thumbnail }) => html`<div class="thumbnails">${images.map((url) => thumbnail(url, t, images))}</div>`) : nothing}
      ${files.length ? withFeature('files', context, ({ fileChips }) => fileChips(files, t)) : nothing}
      <div class="text" dir="auto" .textContent=${text}></div>
    </div>
    <div class="actions">
      ${text ? copyButton(text, t) : nothing}
      ${session.state.busy ? nothing : actionButton('edit', t, () => place.setEditing(id, true))}
    </div>`;
  return html`<div class="row user" role="article" aria-label=${t('you')}>${editor === nothing ? sent : editor}</div>`;
}

function replyView({ text, reasoning, streaming, flaw }: TextPart, place: RowPlace, context: RowContext): View {
  const { t, panel } = context;
  return html`<div class="row reply" part="message reply" role="article" aria-label=${panel.heading || t('heading')}>
    ${
      reasoning
        ? html`<details class="reasoning" part="reasoning">
            <summary>${icon('chevron')}${t(streaming && !text ? 'thinking' : 'reasoning')}</summary>
            <div dir="auto">${reasoning.trimStart()}</div>
          </details>`
        : nothing
    }
    <div class="text markdown" ${replyText({ text, done: !streaming, t, panel })}></div>
    ${flaw ? html`<p class="note" part="note">${icon('alert')}${t(`reply.${flaw}`)}</p>` : nothing}
    ${replyButtons(text.trim() && !streaming ? text : '', place, context)}
  </div>`;
}

function endView(end: EndPart, isLast: boolean, { t, session, panel, thenCompose }: RowContext): View {
  const { status, interrupted, undoable } = end;
  // An error tells the user what to do, which is wrong once the chat has gone on or its cause has.
  const hasPassed = !isLast || (end.error?.kind === 'no_endpoint' && panel.endpoint);
  const error = hasPassed ? undefined : end.error;
  const { busy } = session.state;
  if (status === 'done' && undoable.length < 2) return nothing;
  const canGoOn = isLast && !busy;
  const button = (label: string, act: () => unknown): TemplateResult =>
    html`<button part="button" ?disabled=${busy} @click=${() => thenCompose(act)}>${label}</button>`;

  return html`<div class="row end ${hasPassed && end.error ? 'passed' : status}" part=${error ? 'error' : 'note'}>
    ${
      error
        ? html`${icon('alert')}
            <div>
              <p>${t(`fault.${error.kind}`)}</p>
              <p class="detail" dir="auto">${error.status ? `${error.status} · ` : ''}${ownWords(error.message, t)}</p>
            </div>`
        : nothing
    }
    ${status !== 'done' && !error ? html`<p>${t(interrupted ? 'run.interrupted' : `run.${status}`)}</p>` : nothing}
    <div class="buttons">
      ${[
        canGoOn && status === 'failed' ? button(t('retry'), () => session.retry()) : nothing,
        canGoOn && status !== 'failed' && status !== 'done'
          ? button(t('continue'), () => session.send(t('continue')))
          : nothing,
        undoable.length > 1 ? button(t('undoRun'), () => session.undo(undoable)) : nothing,
      ]}
    </div>
  </div>`;
}
