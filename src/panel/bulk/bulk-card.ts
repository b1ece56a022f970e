// The card of a bulk call: its rows before the approval, its progress, and what became of each row.
import { html, nothing, type TemplateResult } from 'lit';
import { countRows, isProblem } from '../../calls/bulk/row-receipts.js';
import type { BulkRows, CallPart } from '../../session/call-part.js';
import { problemRowsCsv } from '../../session/problem-rows.js';
import { download } from '../../ui/download.js';
import { icon } from '../../ui/icons.js';
import { callCard } from '../cards/call-card.js';
import { wordingOf } from '../cards/call-words.js';
import { addStrings } from '../strings/language.js';
import { BULK_STRINGS } from '../strings/strings.bulk.js';
import type { RowContext } from '../transcript/row-context.js';
import { rowList } from './row-list.js';
import { problemText, rowCount } from './row-words.js';

export { styles } from './bulk.styles.js';

addStrings(BULK_STRINGS);

const TOLD = ['done', 'pending', 'undone', 'failed', 'unknown', 'refused'] as const;

async function downloadProblems(call: CallPart, { t, session }: RowContext): Promise<void> {
  const wording = wordingOf(call.subject, t);
  const csv = await problemRowsCsv(call, session.events, {
    headers: [t('bulk.row'), t('bulk.status'), t('bulk.problem')],
    describe: (receipt) => [t(`call.${receipt.status}`), problemText(receipt, wording)],
  });
  download(new Blob([csv], { type: 'text/csv' }), `${t('bulk.fileName')}.csv`);
}

function countsView({ rows, receipts }: BulkRows, isAsking: boolean, { t }: RowContext): TemplateResult {
  const counts = countRows(receipts);
  const { refused = 0 } = counts;
  const told: [status: string, count: number | undefined, words: (typeof TOLD)[number] | 'ready' | 'invalid'][] =
    isAsking
      ? [
          ['ready', rows.length - refused, 'ready'],
          ['failed', refused, 'invalid'],
        ]
      : TOLD.map((status) => [status, counts[status], status]);
  return html`<div class="bulk-counts">
    ${told.map(([status, count, words]) => (count ? html`<span data-row-status=${status}>${t(`bulk.${words}`, { count })}</span>` : nothing))}
  </div>`;
}

export function bulkCard(call: CallPart, context: RowContext): TemplateResult {
  const { t, session } = context;
  const { status, subject, question, receipt } = call;
  const bulk = call.bulk!;
  const wording = wordingOf(subject, t);
  const total = bulk.rows.length;
  const counts = countRows(bulk.receipts);
  const isAsking = question?.count !== undefined;
  const isMoving = status === 'running' || status === 'undoing';
  const hasProblems = bulk.receipts.some(isProblem);
  const [count, goal] =
    status === 'undoing'
      ? [counts.undone ?? 0, (counts.undone ?? 0) + (counts.done ?? 0)]
      : [bulk.receipts.filter(Boolean).length, total];
  const progress = t('bulk.progress', { count, total: goal });
  const stop = ({ target }: Event): void => {
    (target as Element).closest<HTMLElement>('.row')?.focus({ preventScroll: true });
    session.stop();
  };

  const downloadButton = html`<button
    class="bulk-download"
    part="button"
    @click=${() => downloadProblems(call, context)}
  >
    ${icon('export')}${t('bulk.download')}
  </button>`;
  const rows = isMoving
    ? html`<div class="bulk-progress">
        <progress part="progress" aria-label=${t(`call.${status}`)} max=${goal} value=${count}></progress>
        <button part="button" @click=${stop}>${t('stop')}</button>
      </div>`
    : isAsking
      ? html`<div>${rowList(bulk, 'all', wording)}</div>`
      : hasProblems
        ? html`${rowList(bulk, 'problems', wording)}${downloadButton}`
        : html`<details>
            <summary>${icon('chevron')}${rowCount(total, t)}</summary>
            ${rowList(bulk, 'all', wording)}
          </details>`;
  const body = html`${countsView(bulk, isAsking, context)}
  ${bulk.header ? html`<p class="muted">${t('bulk.header', { cells: bulk.header })}</p>` : nothing}
  ${bulk.leftOut ? html`<p class="muted">${t('bulk.leftOut', { rows: rowCount(bulk.leftOut, t) })}</p>` : nothing}
  ${counts.unknown && !isMoving ? html`<p>${t('bulk.check')}</p>` : nothing} ${rows}`;

  const ask = t(subject.effect === 'destroy' ? 'bulk.askDestroy' : 'bulk.ask', {
    rows: rowCount(question?.count ?? 0, t),
  });
  const shown: CallPart = {
    ...call,
    // The counts and the rows take the place of these.
    input: undefined,
    result: undefined,
    subjectName: undefined,
    receipt: status === 'refused' ? receipt : undefined,
    progress,
    undoable: call.undoable && Math.max(1, counts.done ?? 0),
    question: isAsking ? { ...question, question: [question.question, ask].filter(Boolean).join(' ') } : question,
  };
  const label = status === 'failed' && receipt?.code === 'partial' ? t('bulk.partial') : undefined;
  return callCard(shown, context, { body, label });
}
