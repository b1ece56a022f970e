import type { WritableSignal } from '@angular/core';
import type { Cell } from '../../shared/stores/cell.js';

/** Lets the logic that every workbench shares keep its state in a signal. */
export const cellOf = <State>(signal: WritableSignal<State>): Cell<State> => ({ get: signal, set: signal.set });
