import { computed, inject, Injectable } from '@angular/core';
import { toSignal } from '@angular/core/rxjs-interop';
import { NonNullableFormBuilder } from '@angular/forms';
import { map } from 'rxjs';
import { DEFAULT_FORM, validateForm, type FormValues } from '../../shared/domain/backtest.js';
import type { FormStore } from '../../shared/stores/form-store.js';

/** The reactive form is the draft: typing and the port both change it. It outlives the page that shows it. */
@Injectable({ providedIn: 'root' })
export class BacktestForm implements FormStore {
  readonly group = inject(NonNullableFormBuilder).group(DEFAULT_FORM);
  readonly #values = toSignal(this.group.valueChanges.pipe(map(() => this.group.getRawValue())), {
    initialValue: DEFAULT_FORM,
  });
  readonly #checked = computed(() => validateForm(this.#values()));

  readonly errors = computed(() => this.#checked().errors);
  readonly params = computed(() => this.#checked().params);
  readonly state = { get: this.#values, set: (values: FormValues) => this.group.setValue(values) };

  setValues(values: Partial<FormValues>): void {
    this.group.patchValue(values);
  }
}
