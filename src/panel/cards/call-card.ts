import { html, nothing, type TemplateResult } from 'lit';
import type { CallPart } from '../../session/call-part.js';
import { CALL_LOOKS, undoProblemText } from '../../ui/call-status.js';
import { icon } from '../../ui/icons.js';
import { fit, MODEL_LIMIT } from '../../util/fit.js';
import { isObject } from '../../util/json.js';
import type { RowContext } from '../transcript/row-context.js';
import { approvalView } from './approval-view.js';
import { actionTitle, callTitle, explanationOf, targetTitle, wordingOf } from './call-words.js';
import { changesView } from './changes-view.js';
import { hostCard } from './host-card.js';
import { brief, fieldList, fieldsView, type Wording } from './values.js';

const LINES_SHOWN = 5;
const LINES_IN_DETAILS = 50;

/** The button that was pressed is about to go, and focus must not fall back to the page's start. */
const inCard = (act: () => unknown) => (event: Event) => {
  (event.target as Element).closest<HTMLElement>('.row')?.focus({ preventScroll: true });
  act();
};

/** What a bulk call shows in place of a host's card, and its own word for its status. */
export interface CardContent {
  body: unknown;
  label?: string;
}

export function callCard(call: CallPart, context: RowContext, content?: CardContent): TemplateResult {
  const { t, session } = context;
  const { id, status, subject, input, receipt, reason, progress, question: approval, undo, undoable } = call;
  if (status === 'done' && (subject.op === 'list' || subject.op === 'inspect')) {
    return html`<p class="row note" part="note">
      ${icon('eye')}${t(subject.op, { target: targetTitle(subject, t) })}
    </p>`;
  }
  const own = content?.body ?? ownCard(call, context);
  if (status === 'done' && call.effect === 'read' && own === nothing && !undoable) {
    return html`<p class="row note" part="note card card-done" data-status=${status}>
      ${icon('eye')}<bdi>${call.summary ?? callTitle(subject, t)}</bdi>
    </p>`;
  }
  const wording = wordingOf(subject, t);

  // While a batch asks, its first card speaks for all of it.
  const head = approval?.batch
    ? { ...subject, title: t('batch', { count: approval.batch.length }), target: undefined }
    : subject;
  const target = targetTitle(head, t);
  // A question, a summary and a list of changes each name the record themselves.
  const namesRecord =
    call.subjectName && !approval && !call.changes.some(({ rows }) => rows) && (!call.summary || status === 'undone');
  const title = approval?.why === 'undo' ? t('undoOf', { action: actionTitle(head, t) }) : actionTitle(head, t);
  const underWay = CALL_LOOKS[status].icon === 'spinner';
  const label =
    content?.label || (underWay && progress) || (status === 'done' && subject.doneLabel) || t(`call.${status}`);
  const explanation = receipt && explanationOf({ receipt, reason }, t);
  const undoLabel = undoable > 1 ? t('undoBatch', { count: undoable }) : t('undo');
  const canUndo = undoable > 0;
  const details = [
    fieldsView(input, t('input'), wording),
    fieldsView(call.result && fit(call.result, MODEL_LIMIT), t('result'), wording),
    call.changes.length > LINES_SHOWN
      ? changesView(call.changes.slice(LINES_SHOWN), wording, LINES_IN_DETAILS)
      : nothing,
    call.otherChanges.length
      ? html`<p class="muted">${t('otherChanges')}</p>
          ${changesView(call.otherChanges, wording, LINES_IN_DETAILS)}`
      : nothing,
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
      <span class="card-title"><b>${title}</b>${target ? html` · <bdi>${target}</bdi>` : nothing}</span>
      <span class="card-status" part="card-status">${label}</span>
    </div>
    ${namesRecord ? html`<div class="record" dir="auto">${call.subjectName}</div>` : nothing}
    ${explanation ? html`<p class="explanation" dir="auto">${explanation}</p>` : nothing}
    ${receipt?.fields ? fieldList(Object.entries(receipt.fields), wording) : nothing}
    ${effectView(call, wording, own !== nothing)}
    ${
      undo && undo.receipt.status !== 'done'
        ? html`<p class="explanation undo-problem">
            ${undoProblemText(undo.receipt.status, t)} ${explanationOf(undo, t)}
          </p>`
        : nothing
    }
    ${own}
    ${approval ? approvalView(approval, t, (approved, event) => inCard(() => session.answer(approval.id, approved))(event)) : nothing}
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

/** What the call did: its summary, or what it changed. Where the state does not show that, what it was asked to do. */
function effectView(
  { summary, changes, inferred, status, input, subjectName, effect, question }: CallPart,
  wording: Wording,
  hasOwnCard: boolean,
): unknown {
  if (summary && status !== 'undone') return html`<p class="summary" dir="auto">${summary}</p>`;
  if (changes.length) {
    const caption = inferred ? html`<p class="muted">${wording.t('inferredChanges')}</p>` : nothing;
    return [caption, changesView(changes, wording, LINES_SHOWN, 'changes')];
  }
  if (question || hasOwnCard || effect === 'read') return nothing;
  const showsInput = isObject(input) && ['done', 'pending', 'unknown'].includes(status);
  const fields = Object.entries(showsInput ? input : {}).filter(
    ([name]) => !(subjectName && /^(id|key)s?$/.test(name)),
  );
  return fields.length ? fieldList(fields.slice(0, LINES_SHOWN), wording, brief) : nothing;
}

function ownCard({ id, status, subject, input, result, receipt }: CallPart, { panel }: RowContext): unknown {
  const key = subject.target ? `${subject.target.name}.${subject.name}` : subject.name;
  const renderer = panel.cards && Object.hasOwn(panel.cards, key) && panel.cards[key];
  return renderer ? hostCard(panel, renderer, { id, status, input, result, receipt }) : nothing;
}
