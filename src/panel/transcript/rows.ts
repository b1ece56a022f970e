// One template for each kind of row in the transcript.
import { html, nothing, type TemplateResult } from 'lit';
import type { Agent } from '../../agent/agent.js';
import { callCard } from '../cards/call-card.js';
import { icon } from '../../ui/icons.js';
import type { PanelOptions } from '../options.js';
import { replyText } from './reply-text.js';
import type { Translate } from '../strings/strings.js';
import { thumbnail } from '../composer/thumbnail.js';
import type { Activity, EndRow, ReplyRow, Row, UserRow } from '../transcript.js';

const COPIED_MS = 2000;

export interface RowContext {
  t: Translate;
  agent: Agent;
  panel: PanelOptions;
  /** Runs `act` and puts the caret back in the composer. */
  thenCompose(act: () => unknown): void;
}

type View = TemplateResult | typeof nothing;

export function rowView(row: Row, isLast: boolean, context: RowContext): View {
  switch (row.kind) {
    case 'user':
      return userView(row, context);
    case 'reply':
      return replyView(row, context);
    case 'call':
      return callCard(row, context);
    case 'end':
      return endView(row, isLast, context);
    case 'trim':
      return html`<p class="row note" part="note">${icon('clock')}${context.t('trim')}</p>`;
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

function userView({ event: { text, images } }: UserRow, { t }: RowContext): View {
  return html`<div class="row user" role="article" aria-label=${t('you')}>
    <div class="bubble" part="message user-message">
      ${images ? html`<div class="thumbnails">${images.map((image) => thumbnail(image, t('image')))}</div>` : nothing}
      <div class="text" dir="auto" .textContent=${text}></div>
    </div>
    ${text ? copyButton(text, t) : nothing}
  </div>`;
}

function replyView({ text, reasoning, streaming, flaw }: ReplyRow, { t, panel }: RowContext): View {
  return html`<div class="row reply" part="message reply" role="article" aria-label=${panel.heading || t('heading')}>
    ${
      reasoning
        ? html`<details class="reasoning" part="reasoning">
            <summary>${icon('chevron')}${t(streaming && !text ? 'thinking' : 'reasoning')}</summary>
            <div dir="auto">${reasoning.trimStart()}</div>
          </details>`
        : nothing
    }
    <div
      class="text markdown"
      ${replyText({ text, done: !streaming, t, imageOrigins: panel.imageOrigins ?? '' })}
    ></div>
    ${flaw ? html`<p class="note" part="note">${icon('alert')}${t(`reply.${flaw}`)}</p>` : nothing}
    ${text.trim() && !streaming ? copyButton(text, t) : nothing}
  </div>`;
}

function endView({ event, calls }: EndRow, isLast: boolean, { t, agent, thenCompose }: RowContext): View {
  const { status, error, interrupted } = event;
  const undoable = calls.filter((call) => agent.canUndo(call));
  const steps = new Set(undoable.map((call) => agent.thread.calls.get(call)?.batch?.[0] ?? call)).size;
  if (status === 'done' && steps < 2) return nothing;
  const canGoOn = isLast && !agent.busy;
  const button = (label: string, act: () => unknown): TemplateResult =>
    html`<button part="button" ?disabled=${agent.busy} @click=${() => thenCompose(act)}>${label}</button>`;

  return html`<div class="row end ${status}" part=${error ? 'error' : 'note'}>
    ${
      error
        ? html`${icon('alert')}
            <div>
              <p>${t(`fault.${error.kind}`)}</p>
              <p class="detail" dir="auto">${error.status ? `${error.status} · ` : ''}${error.message}</p>
            </div>`
        : nothing
    }
    ${status === 'stopped' || status === 'step-limit' ? html`<p>${t(interrupted ? 'run.interrupted' : `run.${status}`)}</p>` : nothing}
    <div class="buttons">
      ${[
        canGoOn && status === 'failed' ? button(t('retry'), () => agent.retry()) : nothing,
        canGoOn && status !== 'failed' && status !== 'done'
          ? button(t('continue'), () => agent.send({ text: t('continue') }))
          : nothing,
        steps > 1 ? button(t('undoRun'), () => agent.undo(undoable)) : nothing,
      ]}
    </div>
  </div>`;
}

export function activityView(activity: Activity | undefined, t: Translate): View {
  if (!activity) return nothing;
  const text =
    typeof activity === 'string'
      ? t(activity)
      : t('retrying', { seconds: Math.ceil(activity.delay / 1000), cause: activity.fault.message });
  return html`<p class="note activity" part="activity">${icon('spinner')}${text}</p>`;
}
