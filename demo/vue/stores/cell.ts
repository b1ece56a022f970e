import type { Ref } from 'vue';
import type { Cell } from '../../shared/stores/cell.js';

/** Lets the logic that every workbench shares keep its state in a ref. */
export const cellOf = <State>(ref: Ref<State>): Cell<State> => ({
  get: () => ref.value,
  set: (state) => (ref.value = state),
});
