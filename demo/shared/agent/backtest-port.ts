import { definePort } from 'agent-panel/port';
import * as z from 'zod';
import { validateForm, type Field } from '../domain/backtest.js';
import { SYMBOLS } from '../domain/market.js';
import type { FormStore } from '../stores/form-store.js';

// Only what the form's controls could hold. Whether the values make sense is for the form to say, as when typing.
const date = z.string().regex(/^\d{4}-\d\d-\d\d$/, 'Write the date as YYYY-MM-DD.');
const valuesSchema = z
  .strictObject({
    symbol: z.enum(SYMBOLS),
    fastPeriod: z.number(),
    slowPeriod: z.number(),
    capital: z.number(),
    from: date,
    to: date,
  })
  .partial();

export function createBacktestPort(form: FormStore) {
  return definePort({
    name: 'backtest',
    description: 'The form for a moving-average crossover backtest. It is a draft: submitBacktest runs it.',
    title: 'Backtest form',
    revision: () => JSON.stringify(form.state.get()),
    inspect() {
      const { params, errors } = validateForm(form.state.get());
      return { values: params ?? form.state.get(), errors };
    },
    actions: {
      setFormValues: {
        title: 'Fill in the form',
        description: 'Type into the given fields, and leave the others as they are. Periods are in days.',
        input: valuesSchema,
        run(values, call) {
          const fields = Object.keys(values) as Field[];
          const before = form.state.get();
          const earlierErrors = validateForm(before).errors;
          const errors = form.setValues(Object.fromEntries(fields.map((field) => [field, String(values[field])])));
          call.undo(() => form.setValues(Object.fromEntries(fields.map((field) => [field, before[field]]))));

          // A field that the user had left wrong is not this call's failure.
          const caused = (Object.keys(errors) as Field[]).filter((field) => field in values || !earlierErrors[field]);
          if (caused.length > 0) throw new Error(caused.map((field) => errors[field]).join(' '));
        },
      },
    },
  });
}
