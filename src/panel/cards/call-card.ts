import { html, nothing, type TemplateResult } from 'lit';
import { openApproval, outcomeOf, type CallRecord } from '../../agent/call-records.js';
import type { ApprovalRequestEvent, Subject } from '../../calls/call-events.js';
import { fit, MODEL_LIMIT } from '../../util/fit.js';
import { actionTitle, callTitle, explanationOf, questionOf, statusOf } from './call-words.js';
import { hostCard, type CardStatus } from './host-card.js';
import { icon, type IconName } from '../../ui/icons.js';
import type { RowContext } from '../transcript/rows.js';
import type { CallRow } from '../transcript.js';
import { changesView, fieldsView } from './values.js';

const ICONS: Record<CardStatus, IconName> = {
  approval: 'question',
  running: 'spinner',
  pending: 'spinner',
  undoing: 'spinner',
  done: 'check',
  undone: 'undo',
  failed: 'alert',
  unknown: 'question',
  refused: 'barred',
};

/** The button that was pressed is about to go, and focus must not fall back to the page's start. */
const inCard = (act: () => unknown) => (event: Event) => {
  (event.target as Element).closest<HTMLElement>('.row')?.focus({ preventScroll: true });
  act();
};

export function callCard({ record, progress }: CallRow, context: RowContext): TemplateResult | typeof nothing {
  const { t, agent } = context;
  const { subject, request, start, end, lateEnd, undo } = record;
  if (!subject) return nothing;
  const status = statusOf(record);
  if (status === 'done' && (subject.op === 'list' || subject.op === 'inspect')) {
    return html`<p class="row note" part="note">
      ${icon('eye')}${t(subject.op, { target: subject.target?.title ?? '' })}
    </p>`;
  }

  const outcome = outcomeOf(record);
  const approval = openApproval(record);
  // While a batch asks, its first card speaks for all of it.
  const head = approval?.batch
    ? { ...subject, title: t('batch', { count: approval.batch.length }), target: undefined }
    : subject;
  const underWay = ICONS[status] === 'spinner';
  const label = (underWay && progress) || (status === 'done' && subject.doneLabel) || t(`call.${status}`);
  const explanation = outcome && explanationOf(outcome, t);
  // A batch has one button, on its last card.
  const undoable = (record.batch ?? [request.id]).filter((id) => agent.canUndo(id));
  const undoLabel = undoable.length > 1 ? t('undoBatch', { count: undoable.length }) : t('undo');
  const canUndo = undoable.at(-1) === request.id && status !== 'undoing' && !approval;
  const input = end?.input ?? start?.input;
  const details = [
    fieldsView(input, t('input')),
    fieldsView(outcome?.receipt.result && fit(outcome.receipt.result, MODEL_LIMIT), t('result')),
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
      <span class="badge">${icon(ICONS[status])}</span>
      <span class="card-title"
        ><b>${actionTitle(head, t)}</b>${head.target ? html` · <bdi>${head.target.title}</bdi>` : nothing}</span
      >
      <span class="card-status" part="card-status">${label}</span>
    </div>
    ${explanation ? html`<p class="explanation" dir="auto">${explanation}</p>` : nothing}
    ${subject.write && status !== 'undone' ? changesView({ before: start?.before, after: lateEnd ? lateEnd.state : end?.data.state, input }, t) : nothing}
    ${
      undo && undo.receipt.status !== 'done'
        ? html`<p class="explanation undo-problem">
            ${t('undoProblem', { status: t(`call.${undo.receipt.status}`) })} ${explanationOf(undo, t)}
          </p>`
        : nothing
    }
    ${ownCard(record, subject, status, context)} ${approval ? approvalView(approval, context) : nothing}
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
                    ?disabled=${agent.busy}
                    aria-label="${undoLabel}: ${callTitle(subject, t)}"
                    @click=${inCard(() => agent.undo([request.id]))}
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

function approvalView(approval: ApprovalRequestEvent, { t, agent }: RowContext): TemplateResult {
  // The second click of a double click must not land on the next call's button.
  const answer = (approved: boolean) => (event: MouseEvent) =>
    event.detail < 2 && inCard(() => agent.answer(approval.call, approved))(event);
  return html`<div class="approval" part="approval">
    <p dir="auto">${questionOf(approval, t)}</p>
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

function ownCard(record: CallRecord, { name, target }: Subject, status: CardStatus, { panel }: RowContext): unknown {
  const key = target ? `${target.name}.${name}` : name;
  const renderer = panel.cards && Object.hasOwn(panel.cards, key) && panel.cards[key];
  if (!renderer) return nothing;
  const receipt = outcomeOf(record)?.receipt;
  const input = (record.end ?? record.start ?? record.asked)?.input;
  const result = receipt?.result ?? record.end?.receipt.result;
  return hostCard(panel, renderer, { id: record.request.id, status, input, result, receipt });
}
