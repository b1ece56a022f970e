import { translated } from '../language/translate.js';

/** The switches on the page. Each makes the server misbehave once, so that the receipts can be watched. */
export const FAULT_LABELS = translated({
  'slow-save': 'Slow next save',
  'fail-save': 'Fail next save',
  'slow-candles': 'Slow next candles',
  'fail-backtest': 'Fail next backtest',
});
export type Fault = keyof typeof FAULT_LABELS;
export const FAULTS = Object.keys(FAULT_LABELS) as Fault[];

/** A fault travels with its request, so one visitor's switch never touches another's save. */
export const FAULT_HEADER = 'x-demo-faults';

/** How long the agent waits for a save. A slow save takes longer, so it times out and then finishes. */
export const SAVE_TIMEOUT = 5000;
export const SLOW_DELAY = SAVE_TIMEOUT + 3000;
