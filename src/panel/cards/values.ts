// JSON, as people read it.
import { html, nothing, type TemplateResult } from 'lit';
import type { ChoiceLabels } from '../../util/choice-labels.js';
import { isObject, type Json } from '../../util/json.js';
import { SECRET } from '../../util/secrets.js';
import type { Translate } from '../strings/strings.js';
import type { NameField } from './field-names.js';

/** The words that a card is written in. */
export interface Wording {
  t: Translate;
  name: NameField;
  choices?: ChoiceLabels;
}

/** A field's value, with the label of each choice in its place. */
export function withChoiceLabels(field: string, value: Json, wording: Wording): Json {
  if (Array.isArray(value)) return value.map((item) => withChoiceLabels(field, item, wording));
  const labels = new Map(Object.entries(wording.choices?.[field] ?? {}));
  return (!isObject(value) && labels.get(`${value}`)) || value;
}

const BRIEF_LENGTH = 120;
/** A larger value is shown as JSON text, since each of its fields would otherwise be an element. */
const LARGEST_LIST = 20_000;

function plainText(value: Exclude<Json, object>, t: Translate): string {
  if (value === null || value === '') return '—';
  if (typeof value === 'boolean') return t(value ? 'yes' : 'no');
  return value === SECRET ? '••••••' : String(value);
}

function lineOf(value: Json, wording: Wording, nested = false): string {
  if (value === null || typeof value !== 'object') return plainText(value, wording.t);
  const parts = Array.isArray(value)
    ? value.map((item) => lineOf(item, wording, true))
    : Object.entries(value)
        .filter(([key, field]) => !/^(id$|key$|[_$])/.test(key) && field !== null && field !== '')
        .map(([key, field]) => `${wording.name(key)} ${lineOf(withChoiceLabels(key, field, wording), wording, true)}`);
  const text = parts.join(', ') || '—';
  return nested && parts.length > 1 ? `(${text})` : text;
}

/** A value in one short line, without its ids and private fields. */
export function brief(value: Json, wording: Wording): string {
  const text = lineOf(value, wording);
  return text.length > BRIEF_LENGTH ? `${text.slice(0, BRIEF_LENGTH)}…` : text;
}

export function valueView(value: Json, wording: Wording): unknown {
  if (value === null || typeof value !== 'object') return plainText(value, wording.t);
  if (!Object.keys(value).length) return '—';
  if (!Array.isArray(value)) return fieldList(Object.entries(value), wording);
  // A comma inside an item must not look like the end of it.
  const isInline = value.every((item) => typeof item !== 'object' && !String(item).includes(','));
  return isInline
    ? lineOf(value, wording)
    : html`<ol>
        ${value.map((item) => html`<li>${valueView(item, wording)}</li>`)}
      </ol>`;
}

export const fieldList = (fields: [string, Json][], wording: Wording, view = valueView): TemplateResult =>
  html`<dl>
    ${fields.map(
      ([key, field]) =>
        html`<dt>${wording.name(key)}</dt>
          <dd dir="auto">${view(withChoiceLabels(key, field, wording), wording)}</dd>`,
    )}
  </dl>`;

/** All of a value, uncut, since the user may be approving it. */
export function fieldsView(value: Json | undefined, label: string, wording: Wording): TemplateResult | typeof nothing {
  const fields = isObject(value)
    ? Object.entries(value)
    : value === undefined
      ? []
      : [[label, value] as [string, Json]];
  if (!fields.length) return nothing;
  const asText = (field: Json): string => (typeof field === 'string' ? field : JSON.stringify(field));
  const isLarge = JSON.stringify(value).length > LARGEST_LIST;
  return html`<div class="fields" role="group" aria-label=${label} tabindex="0">
    ${fieldList(fields, wording, isLarge ? asText : valueView)}
  </div>`;
}
