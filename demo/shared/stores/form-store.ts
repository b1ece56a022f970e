import { validateForm, type FormErrors, type FormValues } from '../domain/backtest.js';
import { patch, type Cell } from './cell.js';

export type FormStore = ReturnType<typeof createFormStore>;

/** The backtest form: a draft that lives in the page until it is submitted. */
export function createFormStore(state: Cell<FormValues>) {
  return {
    state,

    /** What typing calls. A wrong value stays in its field; the result is what is wrong with the form now. */
    setValues(values: Partial<FormValues>): FormErrors {
      patch(state, values);
      return validateForm(state.get()).errors;
    },
  };
}
