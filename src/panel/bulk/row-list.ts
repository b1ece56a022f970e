// The rows of a bulk call, a page at a time: all of them as a table, or those with a problem as a list.
import { html, nothing, type TemplateResult } from 'lit';
import { AsyncDirective, directive } from 'lit/async-directive.js';
import { keyed } from 'lit/directives/keyed.js';
import { isProblem } from '../../calls/bulk/row-receipts.js';
import type { BulkRow, RowReceipt } from '../../calls/call-events.js';
import type { BulkRows } from '../../session/call-part.js';
import { fieldsOfRows } from '../../session/problem-rows.js';
import { icon } from '../../ui/icons.js';
import { isObject } from '../../util/json.js';
import { valueView, withChoiceLabels, type Wording } from '../cards/values.js';
import { problemText } from './row-words.js';

const PAGE_SIZE = 20;

type Filter = 'all' | 'problems';
type Line = BulkRow & { receipt: RowReceipt | null };

function tableView(lines: Line[], wording: Wording): TemplateResult {
  const { t, name } = wording;
  const fields = fieldsOfRows(lines);
  const valuesOf = ({ input }: Line): unknown[] => (isObject(input) ? Object.values(input) : []);
  const hasNames = lines.some((line) => line.name && !valuesOf(line).includes(line.name));
  const hasReceipts = lines.some(({ receipt }) => receipt);
  const hasQuestions = new Set(lines.map(({ question }) => question)).size > 1;
  const headers = [t('bulk.row'), hasReceipts && t('bulk.status'), hasNames && t('bulk.record'), ...fields.map(name)];
  if (hasQuestions) headers.push(t('details'));
  const rowView = ({ row, name, input, question, receipt }: Line): TemplateResult =>
    html`<tr>
      <th scope="row">${row}</th>
      ${hasReceipts ? html`<td data-row-status=${receipt?.status ?? nothing}>${receipt && t(`call.${receipt.status}`)}</td>` : nothing}
      ${hasNames ? html`<td dir="auto">${name}</td>` : nothing}
      ${fields.map((field) => html`<td dir="auto">${valueView(withChoiceLabels(field, (isObject(input) ? input[field] : null) ?? null, wording), wording)}</td>`)}
      ${hasQuestions ? html`<td dir="auto">${question}</td>` : nothing}
    </tr>`;
  return html`<table>
    <thead>
      <tr>
        ${headers.map((header) => (header === false ? nothing : html`<th scope="col">${header}</th>`))}
      </tr>
    </thead>
    <tbody>
      ${lines.map(rowView)}
    </tbody>
  </table>`;
}

function problemsView(lines: Line[], wording: Wording): TemplateResult {
  const { t } = wording;
  return html`<ul>
    ${lines.map(
      ({ row, name, receipt }) =>
        html`<li>
          <span
            ><b>${t('bulk.rowNumber', { number: `${row}` })}</b>${name ? html` · <bdi>${name}</bdi>` : nothing}</span
          >
          <span data-row-status=${receipt!.status}>${t(`call.${receipt!.status}`)}</span>
          <div dir="auto" .textContent=${problemText(receipt!, wording)}></div>
        </li>`,
    )}
  </ul>`;
}

class RowList extends AsyncDirective {
  #filter?: Filter;
  #page = 0;

  /** `first` is the filter until the user chooses one. */
  render(bulk: BulkRows, first: Filter, wording: Wording): TemplateResult {
    const { t } = wording;
    const all = [...bulk.rows.keys()];
    const problems = all.filter((index) => isProblem(bulk.receipts[index] ?? null));
    const filter = problems.length ? (this.#filter ?? first) : 'all';
    const listed = filter === 'all' ? all : problems;
    const lastPage = Math.ceil(listed.length / PAGE_SIZE) - 1;
    const page = Math.min(this.#page, lastPage);
    const lines = listed
      .slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE)
      .map((index) => ({ ...bulk.rows[index]!, receipt: bulk.receipts[index] ?? null }));

    const show = (chosen: Filter, number: number) => (): void => {
      [this.#filter, this.#page] = [chosen, Math.max(0, number)];
      this.setValue(this.render(bulk, first, wording));
    };
    const tab = (choice: Filter): TemplateResult =>
      html`<button class="quiet" part="button" aria-pressed=${choice === filter} @click=${show(choice, 0)}>
        ${t(`bulk.${choice}`)}
      </button>`;
    // A disabled button would lose the focus at the last page.
    const turn = (to: 'previous' | 'next', number: number): TemplateResult =>
      html`<button
        class="quiet ${to}"
        part="button"
        aria-label=${t(`bulk.${to}`)}
        aria-disabled=${number < 0 || number > lastPage}
        @click=${show(filter, number)}
      >
        ${icon('chevron')}
      </button>`;
    const range = { from: page * PAGE_SIZE + 1, to: page * PAGE_SIZE + lines.length, total: listed.length };

    return html`<div class="bulk-tools">
        ${problems.length ? [tab('problems'), tab('all')] : nothing}
        ${lastPage > 0 ? html`<span class="pager"><span>${t('bulk.range', range)}</span>${turn('previous', page - 1)}${turn('next', page + 1)}</span>` : nothing}
      </div>
      ${keyed(
        `${filter} ${page}`,
        html`<div class="bulk-rows" part="rows" role="group" aria-label=${t('bulk.list')} tabindex="0">
          ${(filter === 'all' ? tableView : problemsView)(lines, wording)}
        </div>`,
      )}`;
  }
}

export const rowList = directive(RowList);
