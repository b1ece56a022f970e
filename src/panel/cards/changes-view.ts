// Differences between two states, as people read them.
import { html, nothing, type TemplateResult } from 'lit';
import type { Change, Row } from '../../util/diff.js';
import { isObject, type Json } from '../../util/json.js';
import { brief, withChoiceLabels, type Wording } from './values.js';

/** Names of where a state keeps things, which mean nothing to the user. */
const CONTAINER =
  /^(state|data|rows|records|list|items|tableData|draft|saved|values|form|formData|model|params|parameters)$/;

const rowName = ({ id, name }: Row): string => (name === id && /^\d+$/.test(id) ? `#${id}` : name);

interface Line {
  label: string;
  before?: string;
  after?: string;
}

/** One change in words. */
export function lineOf({ path, rows = [], before, after }: Change, wording: Wording): Line {
  const isItem = typeof path.at(-1) === 'number';
  const ownRow = isItem && isObject(before ?? after) ? rows.at(-1) : undefined;
  const within = ownRow ? rows.slice(0, -1) : rows;
  // Inside a row, its name says more than the name of its list.
  const inner = within.length
    ? path.slice(path.findLastIndex((part, at) => typeof part === 'number' && at < path.length - 1))
    : path;
  const fields = inner.filter((part) => typeof part === 'string');
  const telling = fields.filter((field, at) => !CONTAINER.test(field) || (!isItem && at === fields.length - 1));
  const label = [...within.map(rowName), ...telling.map(wording.name)].join(' › ');

  function text(value: Json | undefined): string | undefined {
    if (value === undefined) return;
    if (!ownRow || !isObject(value)) return brief(withChoiceLabels(fields.at(-1) ?? '', value, wording), wording);
    const rest = brief(Object.fromEntries(Object.entries(value).filter(([, field]) => field !== ownRow.name)), wording);
    if (rest === '—') return rowName(ownRow);
    return ownRow.name === ownRow.id && !/^\d+$/.test(ownRow.id)
      ? rest
      : before === undefined
        ? `${rowName(ownRow)} (${rest})`
        : rowName(ownRow);
  }
  const word = wording.t(before === undefined ? 'added' : after === undefined ? 'removed' : 'changedTo');
  return { label: label || word.charAt(0).toUpperCase() + word.slice(1), before: text(before), after: text(after) };
}

function lineView({ label, before, after }: Line, { t }: Wording): TemplateResult {
  const word = t(before === undefined ? 'added' : after === undefined ? 'removed' : 'changedTo');
  const old = before === undefined ? nothing : html`<del dir="auto">${before}</del>`;
  const sign = html`<span class="sign" role="img" aria-label=${word}
    >${before === undefined ? '+' : after === undefined ? '−' : html`<span class="arrow">→</span>`}</span
  >`;
  const now = after === undefined ? nothing : html`<ins dir="auto">${after}</ins>`;
  return html`<dt>${label}</dt>
    <dd>${after === undefined ? [sign, old] : [old, sign, now]}</dd>`;
}

/** Up to `limit` changes, and a count of the rest. A field that changed in both the draft and the saved record is one line. */
export function changesView(
  changes: readonly Change[],
  wording: Wording,
  limit: number,
  part?: string,
): TemplateResult | typeof nothing {
  if (!changes.length) return nothing;
  const lines = changes.slice(0, limit).map((change) => lineOf(change, wording));
  const distinct = [...new Map(lines.map((line) => [JSON.stringify(line), line])).values()];
  const count = changes.length - lines.length;
  return html`<dl part=${part ?? nothing}>${distinct.map((line) => lineView(line, wording))}</dl>
    ${count ? html`<p class="muted">${wording.t('moreChanges', { count })}</p>` : nothing}`;
}
