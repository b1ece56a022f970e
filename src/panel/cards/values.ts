// JSON, as people read it.
import { html, nothing, type TemplateResult } from 'lit';
import type { Change } from '../../util/diff.js';
import { isObject, type Json } from '../../util/json.js';
import type { Translate } from '../strings/strings.js';

const CHANGES_SHOWN = 5;
const VALUE_LENGTH = 120;

/** `setTimeframe` and `fast_period` become "Set timeframe" and "Fast period". */
export function inWords(name: string): string {
  const words = name
    .replace(/([a-z\d])([A-Z])(?=[a-z])/g, (_, a: string, b: string) => `${a} ${b.toLowerCase()}`)
    .replace(/[_-]+/g, ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function readable(value: Json, nested = false): string {
  if (value === null || value === '') return '—';
  if (typeof value !== 'object') return String(value);
  const parts = Array.isArray(value)
    ? value.map((item) => readable(item, true))
    : Object.entries(value).map(([key, field]) => `${key} ${readable(field, true)}`);
  const text = parts.join(', ') || '—';
  return nested && parts.length > 1 ? `(${text})` : text;
}

function brief(value: Json): string {
  const text = readable(value);
  return text.length > VALUE_LENGTH ? `${text.slice(0, VALUE_LENGTH)}…` : text;
}

/** All of a value, uncut, since the user may be approving it. Nested values keep their JSON, which hides nothing. */
export function fieldsView(value: Json | undefined, label: string): TemplateResult | typeof nothing {
  const fields = isObject(value) ? Object.entries(value) : value === undefined ? [] : [[label, value] as const];
  if (!fields.length) return nothing;
  const text = (field: Json): string =>
    typeof field === 'string' && field ? field : JSON.stringify(field, null, 1).replace(/\n\s*/g, ' ');
  return html`<div class="fields" role="group" aria-label=${label} tabindex="0">
    <dl>
      ${fields.map(
        ([key, field]) =>
          html`<dt>${inWords(key)}</dt>
            <dd dir="auto">${text(field)}</dd>`,
      )}
    </dl>
  </div>`;
}

function changeView({ path, before, after }: Change, t: Translate): TemplateResult {
  const label = path
    .filter((part) => typeof part === 'string')
    .map(inWords)
    .join(' › ');
  const word = t(before === undefined ? 'added' : after === undefined ? 'removed' : 'changedTo');
  const old = before === undefined ? nothing : html`<del dir="auto">${brief(before)}</del>`;
  const sign = html`<span class="sign" role="img" aria-label=${word}
    >${before === undefined ? '+' : after === undefined ? '−' : html`<span class="arrow">→</span>`}</span
  >`;
  const now = after === undefined ? nothing : html`<ins dir="auto">${brief(after)}</ins>`;
  return html`<dt>${label}</dt>
    <dd>${after === undefined ? [sign, old] : [old, sign, now]}</dd>`;
}

/**
 * What a call changed in its target's state. Where some changes are to fields that the input names, those are what the
 * user asked for, and the rest follow from them and are only counted.
 */
export function changesView(
  { changes: all, input }: { changes: readonly Change[]; input?: Json },
  t: Translate,
): TemplateResult | typeof nothing {
  if (!all.length) return nothing;
  const named = (part: string | number): boolean => isObject(input) && Object.hasOwn(input, part);
  const asked = all.flatMap((change) => {
    const from = change.path.findIndex(named);
    return from < 0 ? [] : [{ ...change, path: change.path.slice(from) }];
  });
  const shown = (asked.length ? asked : all).slice(0, CHANGES_SHOWN);
  const count = all.length - shown.length;
  return html`<dl part="changes">${shown.map((change) => changeView(change, t))}</dl>
    ${count ? html`<p class="muted">${t('moreChanges', { count })}</p>` : nothing}`;
}
