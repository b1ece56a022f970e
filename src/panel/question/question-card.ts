// A question that asks for a value: its form while it is open, and then its answer.
import { html, nothing, type TemplateResult } from 'lit';
import type { QuestionPart } from '../../session/state.js';
import { icon } from '../../ui/icons.js';
import { isObject, type Json } from '../../util/json.js';
import { isSecret } from '../../util/secrets.js';
import { inWords } from '../cards/field-names.js';
import type { RowContext } from '../transcript/row-context.js';
import type { Translate } from '../strings/strings.js';
import { answerOf, fieldsOf, type QuestionField } from './fields.js';

export { questionStyles as styles } from './question.styles.js';

/** A field of a form that has more options than this is a drop-down list. */
const MOST_RADIOS = 5;

const labelOf = ({ name, title }: QuestionField, t: Translate): string =>
  title || (name === undefined || title === '' ? t('question.answer') : inWords(name));

/** Half a date would count as an empty field, and a number with too many digits would be rounded. */
const isUnreadable = ({ type, validity, valueAsNumber }: HTMLInputElement): boolean =>
  validity.badInput || (type === 'number' && Math.abs(valueAsNumber) > Number.MAX_SAFE_INTEGER);

export function questionCard(part: QuestionPart, context: RowContext): TemplateResult {
  const { t } = context;
  const { text, status, schema, answer } = part;
  const fields = fieldsOf(schema);
  const question = text || t('serverQuestion');
  return html`<div
    class="row card question"
    part="question"
    data-status=${status === 'open' ? 'approval' : status}
    role="group"
    aria-label=${question}
    tabindex="-1"
  >
    <div class="question-head">
      <span class="badge">${icon('question')}</span>
      <p dir="auto" .textContent=${question}></p>
    </div>
    ${status === 'open' ? formView(part, fields, context) : nothing}
    ${status === 'answered' ? answerView(answer!, fields, t) : nothing}
    ${status === 'skipped' || status === 'cancelled' ? html`<p class="muted">${t(`question.${status}`)}</p>` : nothing}
  </div>`;
}

function formView(
  { call, freeText }: QuestionPart,
  fields: QuestionField[],
  { t, session }: RowContext,
): TemplateResult {
  function showWrong(card: Element, wrong: QuestionField[]): void {
    const names = wrong.map((field) => labelOf(field, t)).join(', ');
    card.querySelector('.form-problem')!.textContent = t('question.invalid', { fields: names });
    card.querySelector<HTMLElement>(`[name="${fields.indexOf(wrong[0]!)}"]`)?.focus();
  }
  async function answer(control: Element, value: Json): Promise<void> {
    const card = control.closest<HTMLElement>('.question')!;
    // The form is about to go, and focus must not fall back to the page's start.
    card.focus({ preventScroll: true });
    const issues = await session.answer(call, value);
    const isMissing = ({ name, required }: QuestionField): boolean =>
      required && !Object.hasOwn(Object(value), name ?? '');
    const isNamed = ({ name }: QuestionField): boolean => issues.some(({ path }) => path.split(/[.[]/)[1] === name);
    const wrong = fields.filter((field) => isMissing(field) || isNamed(field));
    if (issues.length) showWrong(card, wrong.length ? wrong : fields);
  }
  // The second click of a double click must not answer the next question.
  const onClick = (value: Json) => (event: MouseEvent) => event.detail < 2 && answer(event.target as Element, value);
  const onSubmit = (event: Event): void => {
    const form = event.target as HTMLFormElement;
    event.preventDefault();
    const unreadable = [...form.querySelectorAll('input')]
      .filter(isUnreadable)
      .map(({ name }) => fields[Number(name)]!);
    if (unreadable.length) showWrong(form, unreadable);
    else void answer(form, answerOf(fields, new FormData(form)));
  };
  function onInput({ currentTarget }: Event): void {
    const form = new FormData(currentTarget as HTMLFormElement);
    const lines = fields.flatMap((field, index) => {
      const values = form.getAll(`${index}`).map((value) => field.options[Number(value || NaN)]?.label ?? value);
      const text = field.kind === 'boolean' && values.length ? t('question.yes') : values.join(', ');
      return text && !isSecret(field.name ?? '') ? `${labelOf(field, t)}: ${text}` : [];
    });
    session.noteTyped(call, lines.join('\n'));
  }
  const [first] = fields;
  const isOneClick = fields.length === 1 && first!.kind === 'choice' && !first!.description;
  const optionButton = ({ value, label }: QuestionField['options'][number]): TemplateResult =>
    html`<button
      type="button"
      class="option"
      part="button"
      dir="auto"
      @click=${onClick(first!.name === undefined ? value : { [first!.name]: value })}
    >
      ${label}
    </button>`;

  return html`<form novalidate @submit=${onSubmit} @input=${onInput}>
    ${isOneClick ? first!.options.map(optionButton) : fields.map((field, index) => fieldView(field, `${index}`, t))}
    <p class="form-problem" role="alert"></p>
    <div class="buttons">
      ${isOneClick ? nothing : html`<button class="primary" part="button">${t('question.submit')}</button>`}
      <button type="button" part="button" @click=${onClick(false)}>${t('question.skip')}</button>
      ${freeText ? html`<span class="muted">${t('question.orType')}</span>` : nothing}
    </div>
  </form>`;
}

function fieldView(field: QuestionField, name: string, t: Translate): TemplateResult {
  const { kind, options, required, initial, description } = field;
  const label = labelOf(field, t);
  const isNamed = field.name !== undefined && field.title !== '';
  const caption = html`<span class="caption" dir="auto" ?hidden=${!isNamed && !description}
    >${isNamed ? label : nothing}${isNamed && !required && kind !== 'boolean' ? html` <small>${t('question.optional')}</small>` : nothing}
    ${description ? html`<small class="description">${description}</small>` : nothing}</span
  >`;
  const isInitial = (value: Json): boolean => [initial].flat().includes(value);

  if (kind === 'boolean') {
    return html`<label class="tick"
      ><input type="checkbox" name=${name} ?checked=${initial === true} />${caption}</label
    >`;
  }
  if (kind === 'choice' && options.length > MOST_RADIOS) {
    return html`<label
      >${caption}<select name=${name} aria-label=${label} ?required=${required}>
        <option></option>
        ${options.map((option, index) => html`<option value=${index} ?selected=${isInitial(option.value)}>${option.label}</option>`)}
      </select></label
    >`;
  }
  if (options.length) {
    return html`<div class="ticks" role=${kind === 'choice' ? 'radiogroup' : 'group'} aria-label=${label}>
      ${caption}
      ${options.map((option, index) => html`<label class="tick"><input type=${kind === 'choice' ? 'radio' : 'checkbox'} name=${name} value=${index} ?checked=${isInitial(option.value)} /><bdi>${option.label}</bdi></label>`)}
    </div>`;
  }
  return html`<label
    >${caption}<input
      name=${name}
      type=${kind === 'number' || kind === 'integer' ? 'number' : kind === 'date' ? 'date' : isSecret(field.name ?? '') ? 'password' : 'text'}
      step=${kind === 'number' ? 'any' : nothing}
      dir="auto"
      autocomplete="off"
      aria-label=${label}
      placeholder=${kind === 'json' ? 'JSON' : nothing}
      value=${initial == null ? nothing : typeof initial === 'string' ? initial : JSON.stringify(initial)}
      ?required=${required}
  /></label>`;
}

function answerView(answer: Json, fields: QuestionField[], t: Translate): TemplateResult {
  const words = (value: Json, field?: QuestionField): string => {
    if (Array.isArray(value)) return value.map((item) => words(item, field)).join(', ');
    if (typeof value === 'boolean') return t(value ? 'question.yes' : 'question.no');
    const label = field?.options.find((option) => option.value === value)?.label;
    return label ?? (typeof value === 'string' ? value : JSON.stringify(value));
  };
  if (!isObject(answer)) return html`<p class="answer" dir="auto" .textContent=${words(answer, fields[0])}></p>`;
  return html`<dl class="answer">
    ${Object.entries(answer).map(([name, value]) => {
      const field = fields.find((field) => field.name === name);
      return html`<dt>${field ? labelOf(field, t) : inWords(name)}</dt>
        <dd dir="auto">${words(value, field)}</dd>`;
    })}
  </dl>`;
}
