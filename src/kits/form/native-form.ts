import { stamp } from '../../util/json.js';
import type { FieldErrors } from '../records.js';
import type { Field, FormAdapter } from './adapter.js';

/** An input, a select or a text area. Each is asked only for what its `type` has. */
type Control = HTMLInputElement & Pick<HTMLSelectElement, 'options'>;

const FORMATS: Record<string, string> = { date: 'YYYY-MM-DD', time: 'HH:mm', 'datetime-local': 'YYYY-MM-DDTHH:mm' };

const isVisible = (element: Element): boolean => element.getClientRects().length > 0;
const isCheckable = ({ type }: Control): boolean => type === 'checkbox' || type === 'radio';
const isNumber = ({ type }: Control): boolean => type === 'number' || type === 'range';

/** A label's own words, without the options of a select inside it. */
function wordsOf(label?: Element | null): string | undefined {
  const copy = label?.cloneNode(true) as Element | undefined;
  copy?.querySelectorAll('select,textarea').forEach((control) => control.remove());
  return copy?.textContent.replace(/\s+/g, ' ').trim();
}

const labelOf = (control: Control): string => wordsOf(control.labels?.[0]) || control.ariaLabel || control.placeholder;

function fieldOf(group: Control[]): Field {
  const control = group[0]!;
  const { name, type, maxLength, minLength } = control;
  const field: Field = {
    name,
    value: valueOf(group),
    label: labelOf(control),
    hint: control.getAttribute('toolparamdescription') ?? FORMATS[type],
    required: control.required,
    readOnly: control.readOnly || group.every((one) => one.matches(':disabled')),
    secret: type === 'password' || /password|cc-(number|csc)|one-time/.test(control.autocomplete),
  };
  if (control.options) {
    const choices = [...control.options].filter((option) => !option.matches(':disabled'));
    return { ...field, multiple: control.multiple, choices: choices.map(({ value, label }) => [value, label]) };
  }
  if (type === 'checkbox' && !group[1]) return { ...field, schema: { type: 'boolean' } };
  if (isCheckable(control)) {
    const label = wordsOf(control.closest('fieldset')?.querySelector('legend'));
    const choices = group.filter((one) => !one.disabled);
    return { ...field, label, multiple: type === 'checkbox', choices: choices.map((one) => [one.value, labelOf(one)]) };
  }
  // A browser holds only what the user types to these lengths.
  const lengths = {
    ...(maxLength > 0 && { maxLength }),
    ...(minLength > 0 && { pattern: `^(|[\\s\\S]{${minLength},})$` }),
  };
  return { ...field, schema: isNumber(control) ? { type: ['number', 'null'] } : { type: 'string', ...lengths } };
}

function valueOf(group: Control[], served?: boolean): unknown {
  const control = group[0]!;
  const chosen = control.options
    ? [...control.options].filter((option) => (served ? option.defaultSelected : option.selected))
    : group.filter((one) => (served ? one.defaultChecked : one.checked));
  if (control.type === 'checkbox' && !group[1]) return chosen.length > 0;
  if (control.type === 'checkbox' || control.type === 'select-multiple') return chosen.map(({ value }) => value);
  if (control.options || isCheckable(control)) return (chosen[0] ?? control.options?.[0])?.value ?? null;
  const text = served ? control.defaultValue : control.value;
  return isNumber(control) ? (text ? Number(text) : null) : text;
}

function setValue(control: Control, value: unknown): void {
  const isChosen = (option: { value: string }): boolean => value === true || [value].flat().includes(option.value);
  if (isCheckable(control)) {
    // React listens for a click here, and a click also fires the other two events.
    if (control.checked !== isChosen(control)) control.click();
    if (value === null) control.checked = false;
    return;
  }
  if (control.options) for (const option of control.options) option.selected = isChosen(option);
  // React replaces the element's own setter, and ignores an event for a value that went through it.
  else Reflect.set(Object.getPrototypeOf(control), 'value', value ?? '', control);
  for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/** A `<form>`, read through its controls. Hidden controls, files and buttons are no fields. */
export function nativeForm(form: HTMLFormElement): FormAdapter {
  // A control named "elements" would hide the form's own property.
  const controls = (): Control[] => [...Reflect.get(Object.getPrototypeOf(form), 'elements', form)];

  /** The controls by name: those on the screen, or with `all` the hidden ones too. */
  function groups({ all = false } = {}): Map<string, Control[]> {
    const byName = new Map<string, Control[]>();
    for (const control of controls()) {
      const { name, type, labels } = control;
      if (!name || labels === undefined || /file|submit|reset|button|image|output/.test(type)) continue;
      // A styled checkbox or select is often hidden behind its label.
      if (all || (labels && [control, ...labels].some(isVisible)))
        byName.set(name, [...(byName.get(name) ?? []), control]);
    }
    return byName;
  }

  return {
    fields: () => [...groups().values()].map(fieldOf),
    hidden: () =>
      Object.fromEntries(
        [...groups({ all: true })].flatMap(([name, group]) => (group[0]!.disabled ? [] : [[name, valueOf(group)]])),
      ),
    set(name, value) {
      const group = groups().get(name) ?? [];
      for (const control of group[0] && isCheckable(group[0]) ? group : group.slice(0, 1)) setValue(control, value);
    },
    validate(names) {
      const errors: FieldErrors = {};
      // A control that is no field, such as a required file, blocks the submit as well.
      const isWhole = names.length === groups().size;
      for (const control of controls()) {
        if ((isWhole || names.includes(control.name)) && !control.checkValidity())
          errors[control.name] = control.validationMessage;
      }
      return errors;
    },
    shown: () => controls().some(isVisible),
    // A served form names its record in its address or in a hidden field.
    key: () =>
      stamp([
        form.getAttribute('action'),
        controls()
          .map(({ type, value }) => type === 'hidden' && value)
          .filter(Boolean),
      ]),
    defaults: () => Object.fromEntries([...groups()].map(([name, group]) => [name, valueOf(group, true)])),
  };
}
