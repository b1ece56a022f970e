import type { FormValues } from '../domain/backtest.js';
import { patch, type Cell } from './cell.js';

export type FormStore = ReturnType<typeof createFormStore>;

/** The backtest form: a draft that lives in the page until it is submitted. */
export function createFormStore(state: Cell<FormValues>) {
  return {
    state,

    /** What typing calls. A wrong value stays in its field, and `validateForm` says what is wrong with it. */
    setValues: (values: Partial<FormValues>): void => patch(state, values),
  };
}
