import { html, nothing, type TemplateResult } from 'lit';
import type { ApprovalRequestEvent } from '../../calls/call-events.js';
import type { CallPart, Question } from '../../session/call-part.js';
import { CALL_LOOKS, undoProblemText } from '../../ui/call-status.js';
import { icon } from '../../ui/icons.js';
import { fit, MODEL_LIMIT } from '../../util/fit.js';
import type { RowContext } from '../transcript/row-context.js';
import { actionTitle, callTitle, explanationOf, questionText } from './call-words.js';
import { hostCard } from './host-card.js';
import { changesView, fieldsView } from './values.js';

/** The button that was pressed is about to go, and focus must not fall back to the page's start. */
const inCard = (act: () => unknown) => (event: Event) => {
  (event.target as Element).closest<HTMLElement>('.row')?.focus({ preventScroll: true });
  act();
};

export function callCard(call: CallPart, context: RowContext): TemplateResult {
  const { t, session } = context;
  const { id, status, subject, input, receipt, reason, progress, question: approval, undo, undoable } = call;
  if (status === 'done' && (subject.op === 'list' || subject.op === 'inspect')) {
    return html`<p class="row note" part="note">
      ${icon('eye')}${t(subject.op, { target: subject.target?.title ?? '' })}
    </p>`;
  }

  // While a batch asks, its first card speaks for all of it.
  const head = approval?.batch
    ? { ...subject, title: t('batch', { count: approval.batch.length }), target: undefined }
    : subject;
  const underWay = CALL_LOOKS[status].icon === 'spinner';
  const label = (underWay && progress) || (status === 'done' && subject.doneLabel) || t(`call.${status}`);
  const explanation = receipt && explanationOf({ receipt, reason }, t);
  const undoLabel = undoable > 1 ? t('undoBatch', { count: undoable }) : t('undo');
  const canUndo = undoable > 0;
  const details = [
    fieldsView(input, t('input')),
    fieldsView(receipt?.result && fit(receipt.result, MODEL_LIMIT), t('result')),
  ];

  return html`<div
    class="row card"
    part="card card-${status}"
    data-status=${status}
    role="group"
    aria-label=${callTitle(head, t)}
    tabindex="-1"
  >
    <div class="card-head">
      <span class="badge">${icon(CALL_LOOKS[status].icon)}</span>
      <span class="card-title"
        ><b>${actionTitle(head, t)}</b>${head.target ? html` · <bdi>${head.target.title}</bdi>` : nothing}</span
      >
      <span class="card-status" part="card-status">${label}</span>
    </div>
    ${explanation ? html`<p class="explanation" dir="auto">${explanation}</p>` : nothing} ${changesView(call, t)}
    ${
      undo && undo.receipt.status !== 'done'
        ? html`<p class="explanation undo-problem">
            ${undoProblemText(undo.receipt.status, t)} ${explanationOf(undo, t)}
          </p>`
        : nothing
    }
    ${ownCard(call, context)} ${approval ? approvalView(approval, context) : nothing}
    ${
      !approval && (canUndo || details.some((view) => view !== nothing))
        ? html`<div class="card-foot">
            ${
              details.some((view) => view !== nothing)
                ? html`<details>
                    <summary>${icon('chevron')}${t('details')}</summary>
                    ${details}
                  </details>`
                : nothing
            }
            ${
              canUndo
                ? html`<button
                    class="quiet undo"
                    part="button"
                    ?disabled=${session.state.busy}
                    aria-label="${undoLabel}: ${callTitle(subject, t)}"
                    @click=${inCard(() => session.undo(id))}
                  >
                    ${icon('undo')}${undoLabel}
                  </button>`
                : nothing
            }
          </div>`
        : nothing
    }
  </div>`;
}

function approvalView(approval: Question, { t, session }: RowContext): TemplateResult {
  // The second click of a double click must not land on the next call's button.
  const answer = (approved: boolean) => (event: MouseEvent) =>
    event.detail < 2 && inCard(() => session.answer(approval.id, approved))(event);
  return html`<div class="approval" part="approval">
    <p dir="auto">${questionText(approval, t)}</p>
    ${approval.batch ? batchView(approval.batch, t) : fieldsView(approval.input, t('input'))}
    <div class="buttons">
      <button class="primary" part="button" @click=${answer(true)}>${t('approve')}</button>
      <button part="button" @click=${answer(false)}>${t('decline')}</button>
    </div>
  </div>`;
}

function batchView(batch: NonNullable<ApprovalRequestEvent['batch']>, t: RowContext['t']): TemplateResult {
  return html`<ol>
    ${batch.map(
      ({ subject, input, question }) =>
        html`<li>
          <bdi>${callTitle(subject, t)}</bdi>
          ${question ? html`<p dir="auto">${question}</p>` : nothing} ${fieldsView(input, t('input'))}
        </li>`,
    )}
  </ol>`;
}

function ownCard({ id, status, subject, input, result, receipt }: CallPart, { panel }: RowContext): unknown {
  const key = subject.target ? `${subject.target.name}.${subject.name}` : subject.name;
  const renderer = panel.cards && Object.hasOwn(panel.cards, key) && panel.cards[key];
  return renderer ? hostCard(panel, renderer, { id, status, input, result, receipt }) : nothing;
}
