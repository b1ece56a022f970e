import type { StandardSchema } from '../../port/types.js';
import { shapeOf, type Values } from '../records.js';
import { currentValue, write, type Cell } from '../source.js';
import type { FormAdapter } from './adapter.js';

/** A form that is only values in a store. Its fields are those of `schema`. */
export function valuesForm(values: Cell<Values>, schema?: StandardSchema): FormAdapter {
  const { properties, required } = shapeOf(schema);
  return {
    fields: () =>
      Object.keys(properties ?? currentValue(values)).map((name) => ({
        name,
        value: currentValue(values)[name],
        required: required?.includes(name),
        readOnly: name === 'id',
      })),
    values: () => currentValue(values),
    set: (name, value) => write(values, { ...currentValue(values), [name]: value }),
  };
}
