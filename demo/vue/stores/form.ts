import { defineStore } from 'pinia';
import { computed, shallowRef } from 'vue';
import { DEFAULT_FORM, validateForm } from '../../shared/domain/backtest.js';
import { createFormStore } from '../../shared/stores/form-store.js';
import { cellOf } from './cell.js';

export const useFormStore = defineStore('form', () => {
  const values = shallowRef(DEFAULT_FORM);
  const checked = computed(() => validateForm(values.value));

  return {
    values,
    errors: computed(() => checked.value.errors),
    params: computed(() => checked.value.params),
    ...createFormStore(cellOf(values)),
  };
});
