// One template for each kind of row in the transcript.
import { html, nothing, type TemplateResult } from 'lit';
import type { EndPart, Message, Part, TextPart } from '../../session/state.js';
import { callCard } from '../cards/call-card.js';
import { icon } from '../../ui/icons.js';
import { replyText } from './reply-text.js';
import { ownWords } from '../strings/own-words.js';
import type { Translate } from '../strings/strings.js';
import { thumbnail } from '../composer/thumbnail.js';
import type { RowContext } from './row-context.js';

const COPIED_MS = 2000;

/** A user's whole message, or one part of an answer. */
export type TranscriptRow = Message | Part;

type View = TemplateResult | typeof nothing;

export const rowsOf = (message: Message): readonly TranscriptRow[] =>
  message.role === 'user' ? [message] : message.parts;

export function rowView(row: TranscriptRow, isLast: boolean, context: RowContext): View {
  if ('role' in row) return userView(row, context);
  switch (row.type) {
    case 'text':
      return replyView(row, context);
    case 'image':
      return thumbnail(row.url, context.t);
    case 'file':
      return nothing;
    case 'call':
      return callCard(row, context);
    case 'end':
      return endView(row, isLast, context);
    case 'trim':
      return html`<p class="row note" part="note">
        ${icon('clock')}${context.t(row.cause ? `trim.${row.cause}` : 'trim', { tokens: row.tokens ?? 0 })}
      </p>`;
  }
}

function copyButton(text: string, t: Translate): TemplateResult {
  async function copy({ currentTarget }: Event): Promise<void> {
    const button = currentTarget as HTMLElement;
    try {
      await navigator.clipboard.writeText(text);
      button.classList.add('copied');
      setTimeout(() => button.classList.remove('copied'), COPIED_MS);
    } catch {
      // A page on plain HTTP has no clipboard. Selected, the text is one key away from being copied.
      getSelection()?.selectAllChildren(button.closest('.row')!.querySelector('.text')!);
    }
  }
  return html`<button
    class="quiet square copy"
    part="button"
    aria-label=${t('copyMessage')}
    title=${t('copy')}
    @click=${copy}
  >
    ${icon('copy')}${icon('check')}
  </button>`;
}

function userView({ parts }: Message, { t }: RowContext): View {
  const text = parts.find((part) => part.type === 'text')?.text ?? '';
  const images = parts.flatMap((part) => (part.type === 'image' ? part.url : []));
  return html`<div class="row user" role="article" aria-label=${t('you')}>
    <div class="bubble" part="message user-message">
      ${images.length ? html`<div class="thumbnails">${images.map((url) => thumbnail(url, t, images))}</div>` : nothing}
      <div class="text" dir="auto" .textContent=${text}></div>
    </div>
    ${text ? copyButton(text, t) : nothing}
  </div>`;
}

function replyView({ text, reasoning, streaming, flaw }: TextPart, { t, panel }: RowContext): View {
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
    ${text.trim() && !streaming ? copyButton(text, t) : nothing}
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
