import type { Port } from '../../port/types.js';
import type { Values } from '../records.js';
import type { Cell } from '../source.js';
import { adaptedFormPort, type FormOptions } from './adapted-form.js';
import { nativeForm } from './native-form.js';
import { valuesForm } from './values-form.js';

/** A form is either a `<form>`, or the `values` of a draft in a store with a `schema` that names its fields. */
export type FormPortOptions = FormOptions &
  ({ form: HTMLFormElement } | ({ values: Cell<object> } & Required<Pick<FormOptions, 'schema'>>));

/**
 * Returns a port with the actions `fill`, `validate`, `reset` and, given a handler, `submit`.
 * @example
 * registerPort(form, formPort({ name: 'customer', form, submit: (values) => api.saveCustomer(values) }));
 */
export function formPort(options: FormPortOptions): Port {
  if (!('form' in options)) return adaptedFormPort(valuesForm(options.values as Cell<Values>, options.schema), options);
  // A script may have filled the form, so its initial values are those that it has when the user first enters it.
  const form = nativeForm(options.form);
  const port = adaptedFormPort({ ...form, defaults: undefined }, options);
  options.form.addEventListener('focusin', port.revision!);
  // A dialog may close, and open for another record, while no panel reads the port.
  new ResizeObserver(() => form.shown!() || port.revision!()).observe(options.form);
  return port;
}
