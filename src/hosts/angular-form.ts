// A reactive form of Angular. Its values and rules come from the controls, and its labels and choices from the view.
import type { Field, FormAdapter } from '../kits/form/adapter.js';
import { sleep, until } from '../kits/polling.js';
import { toDate, type FieldErrors, type Values } from '../kits/records.js';

/** What is used of an `AbstractControl`. It is described here so that `@angular/forms` stays optional. */
export interface Control {
  readonly value: unknown;
  readonly errors: Values | null;
  readonly disabled: boolean;
  readonly pending: boolean;
  readonly invalid: boolean;
  get(path: string): Control | null;
  getRawValue(): unknown;
  setValue(value: never): void;
  markAsDirty(): void;
  markAsTouched(): void;
}

/** What is used of an `NgControl`. Its accessor may be a `MatSelect`. */
export interface ControlDirective {
  readonly control: unknown;
  readonly valueAccessor: unknown;
}

interface Select {
  multiple?: boolean;
  options?: Iterable<{ value: unknown; viewValue: string; disabled: boolean }>;
}

const textOf = (element?: Element | null): string | undefined => element?.textContent.trim();

/** The paths of the controls in a group. An array of controls is one field. */
function pathsIn(group: Control, prefix = ''): string[] {
  const { controls } = group as { controls?: Record<string, Control> };
  if (!controls || Array.isArray(controls)) return [prefix.slice(0, -1)];
  return Object.entries(controls).flatMap(([name, control]) => pathsIn(control, `${prefix}${name}.`));
}

/** A validator's name and what it requires. The rest of an error may hold the value, which may be a secret. */
const describeErrors = (errors: Values): string =>
  Object.entries(errors)
    .map(([name, detail]) => {
      const { message, requiredLength, requiredPattern, min, max } = Object(detail);
      return typeof detail === 'string'
        ? detail
        : (message ?? `${name} ${requiredLength ?? requiredPattern ?? min ?? max ?? ''}`.trim());
    })
    .join('; ');

export function reactiveForm(
  group: () => Control,
  host: Element,
  directives: () => readonly ControlDirective[],
): FormAdapter {
  function elementsOf(path: string): HTMLInputElement[] {
    const keys = path.split('.');
    const selector = keys.map(
      (key, depth) => `[${depth < keys.length - 1 ? 'formGroupName' : 'formControlName'}="${CSS.escape(key)}"]`,
    );
    return [...host.querySelectorAll<HTMLInputElement>(selector.join(' '))];
  }
  const directiveOf = (path: string): ControlDirective | undefined =>
    directives().find(({ control }) => control === group().get(path));
  const boxOf = (path: string): Element | null | undefined => elementsOf(path)[0]?.closest('mat-form-field');
  const isDate = (path: string): boolean => Boolean(elementsOf(path)[0]?.matches('.mat-datepicker-input'));
  // A control that the view does not show, such as the record's id, is not the user's to change.
  const paths = (): string[] => pathsIn(group()).filter((path) => elementsOf(path)[0] ?? directiveOf(path));

  function kindOfValue(path: string): Partial<Field> {
    const elements = elementsOf(path);
    const [element] = elements;
    const { options, multiple } = (directiveOf(path)?.valueAccessor ?? {}) as Select;
    if (options)
      return {
        multiple,
        choices: [...options].flatMap(({ value, viewValue, disabled }) => (disabled ? [] : [[value, viewValue]])),
      };
    if (!element) return {};
    // Its options are not in the document until it opens.
    if (element.matches('mat-select')) return { readOnly: true };
    if (element.matches('mat-checkbox,mat-slide-toggle,[type=checkbox]'))
      return { schema: { type: 'boolean' }, label: textOf(element.labels?.[0] ?? element) };
    if (element.matches('[type=number],[type=range]')) return { schema: { type: ['number', 'null'] } };
    if (isDate(path)) return { hint: 'YYYY-MM-DD' };
    const choices =
      element.type === 'radio' ? elements : [...element.querySelectorAll<HTMLInputElement>('option,[type=radio]')];
    if (!choices[0]) return element.matches('input,textarea') ? { schema: { type: 'string' } } : {};
    // The document has each value only as a text. Angular writes "1: admin" for an `ngValue`.
    const isText = typeof (group().get(path)!.value ?? '') === 'string' && !/^\d+: /.test(choices.at(-1)!.value);
    return isText ? { choices: choices.map((one) => [one.value, textOf(one.labels?.[0] ?? one)]) } : { readOnly: true };
  }

  function fieldOf(name: string): Field {
    const control = group().get(name)!;
    const [element] = elementsOf(name);
    const kind = kindOfValue(name);
    return {
      name,
      value: control.getRawValue(),
      label: textOf(boxOf(name)?.querySelector('mat-label') ?? element?.labels?.[0]) ?? element?.ariaLabel ?? undefined,
      required: Boolean(element?.required || element?.ariaRequired === 'true' || control.errors?.required),
      secret: element?.type === 'password',
      ...kind,
      readOnly: kind.readOnly || control.disabled || element?.readOnly,
    };
  }

  return {
    fields: () => paths().map(fieldOf),
    values: () => group().getRawValue() as Values,
    shown: () => host.isConnected && paths().length > 0,
    set(name, value) {
      const control = group().get(name)!;
      control.markAsDirty();
      control.setValue((isDate(name) ? toDate(value) : value) as never);
    },
    async validate(names) {
      // An invalid group is not pending, though one of its controls may be.
      await until(() => !group().pending && !pathsIn(group()).some((path) => group().get(path)!.pending));
      const isWhole = names.length === paths().length;
      // A rule of a group, or of a control that is not shown, blocks the save as well.
      const groups = pathsIn(group()).map((path) => path.replace(/\.?[^.]*$/, ''));
      const checked = isWhole ? new Set([...pathsIn(group()), ...groups, '']) : names;
      const controlAt = (path: string): Control => (path ? group().get(path)! : group());
      const invalid = [...checked].filter(
        (path) => controlAt(path).errors || (Array.isArray(controlAt(path).value) && controlAt(path).invalid),
      );
      for (const path of invalid) controlAt(path).markAsTouched();
      // Angular Material draws the host's own message once the control is touched.
      await sleep(50);
      const errors: FieldErrors = {};
      for (const path of invalid) {
        errors[path] =
          (path && textOf(boxOf(path)?.querySelector('mat-error'))) ||
          describeErrors(controlAt(path).errors ?? { invalid: true });
      }
      return errors;
    },
  };
}
