import { definePort } from 'agent-panel/port';
import * as z from 'zod';
import { validateForm, type Field, type FormValues } from '../domain/backtest.js';
import { SYMBOLS } from '../domain/market.js';
import { t, translated } from '../language/translate.js';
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

/** What the form would say to `typed`, less what it says already of fields that the user left wrong. */
function errorsCausedBy(typed: Partial<FormValues>, before: FormValues): string[] {
  const earlier = validateForm(before).errors;
  return Object.entries(validateForm({ ...before, ...typed }).errors)
    .filter(([field]) => field in typed || !(field in earlier))
    .map(([, message]) => message);
}

export function createBacktestPort(form: FormStore) {
  return definePort({
    name: 'backtest',
    description: 'The form for a moving-average crossover backtest. It is a draft: submitBacktest runs it.',
    title: t('Backtest form'),
    labels: translated({
      values: 'Values',
      errors: 'Errors',
      symbol: 'Symbol',
      fastPeriod: 'Fast period',
      slowPeriod: 'Slow period',
      capital: 'Capital (USD)',
      from: 'Start date',
      to: 'End date',
    }),
    revision: () => JSON.stringify(form.state.get()),
    inspect() {
      const { params, errors } = validateForm(form.state.get());
      return { values: params ?? form.state.get(), errors };
    },
    actions: {
      setFormValues: {
        title: t('Fill in the form'),
        description: 'Type into the given fields, and leave the others as they are. Periods are in days.',
        input: valuesSchema,
        run(values, call) {
          const fields = Object.keys(values) as Field[];
          const typed = Object.fromEntries(fields.map((field) => [field, String(values[field])]));
          const before = form.state.get();
          // Checked before it is typed: a call that fails has no undo, so it must not overwrite the user's values.
          const errors = errorsCausedBy(typed, before);
          if (errors.length > 0) throw new Error(`${errors.join(' ')} ${t('The form is unchanged.')}`);
          form.setValues(typed);
          call.undo(() => form.setValues(Object.fromEntries(fields.map((field) => [field, before[field]]))));
        },
      },
    },
  });
}
