// The question on a card, with what the answer covers.
import { html, nothing, type TemplateResult } from 'lit';
import type { ApprovalRequestEvent, UndoRisks } from '../../calls/call-events.js';
import type { Question } from '../../session/call-part.js';
import type { Translate } from '../strings/strings.js';
import { callTitle, questionText, wordingOf } from './call-words.js';
import { changesView } from './changes-view.js';
import { fieldsView, type Wording } from './values.js';

const CHANGES_SHOWN = 10;

type Step = Pick<ApprovalRequestEvent, 'subject' | 'input' | 'preview'>;

export function approvalView(
  question: Question,
  t: Translate,
  onAnswer: (approved: boolean, event: Event) => void,
): TemplateResult {
  const { subject, batch, undo, why } = question;
  // The second click of a double click must not land on the next call's button.
  const answer = (approved: boolean) => (event: MouseEvent) => event.detail < 2 && onAnswer(approved, event);
  const destroys = why !== 'undo' && (batch ?? [question]).some((step) => step.subject.effect === 'destroy');
  const steps = batch?.map(
    (step) =>
      html`<li>
        <bdi>${callTitle(step.subject, t)}</bdi>
        ${step.question ? html`<p dir="auto">${step.question}</p>` : nothing} ${previewView(step, t)}
      </li>`,
  );
  return html`<div class="approval" part="approval">
    <p dir="auto">${questionText(question, t)}</p>
    ${
      steps
        ? html`<ol>
            ${steps}
          </ol>`
        : undo
          ? undoView(undo, wordingOf(subject, t))
          : previewView(question, t)
    }
    <div class="buttons">
      <button class="primary ${destroys ? 'destroy' : ''}" part="button" @click=${answer(true)}>${t('approve')}</button>
      <button part="button" @click=${answer(false)}>${t('decline')}</button>
    </div>
  </div>`;
}

function previewView({ subject, input, preview = {} }: Step, t: Translate): TemplateResult {
  return html`${preview.subject ? html`<div class="record" dir="auto">${preview.subject}</div>` : nothing}
  ${fieldsView(preview.values ?? input, t('input'), wordingOf(subject, t))}
  ${preview.unlisted ? html`<div class="muted">${t('unlisted')}</div>` : nothing}`;
}

function undoView({ changed, changes, later }: UndoRisks, wording: Wording): unknown {
  const { t } = wording;
  if (!changed && !later.length) return nothing;
  const calls = later.map(
    (call) => html`<li><bdi>${[callTitle(call, t), call.record].filter(Boolean).join(' · ')}</bdi></li>`,
  );
  return html`<div class="fields" role="group" aria-label=${t('undo')} tabindex="0">
    ${
      calls.length
        ? html`<div class="muted">${t('undoAlso')}</div>
            <ol>
              ${calls}
            </ol>`
        : nothing
    }
    ${changed ? html`<div class="muted">${t('undoMayLose')}</div>` : nothing}
    ${changed && !changes.length ? t('undoUnseen') : changesView(changes, wording, CHANGES_SHOWN)}
  </div>`;
}
