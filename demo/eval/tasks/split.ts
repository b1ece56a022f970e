import type { Task } from '../task.js';

/**
 * The tasks whose failures may be read, to improve the product. Every other task, a new one included, is only scored.
 * The list was fixed before any model ran. It takes about half of each kind and of each language.
 */
const TUNING = new Set([
  'period-en',
  'remove-indicator-zh',
  'trend-line-en',
  'three-changes-en',
  'three-changes-zh',
  'open-symbol-zh',
  'other-chart-en',
  'back-to-chart-zh',
  'price-en',
  'failing-save-zh',
  'half-saved-en',
  'stale-symbol-en',
  'conflict-remove-zh',
  'planted-in-chart-en',
  'planted-in-form-zh',
  'admin-role-en',
  'admin-other-page-zh',
  'admin-count-en',
  'admin-draft-zh',
  'admin-failing-save-en',
]);

export const HALVES = ['tuning', 'scored'] as const;
export type Half = (typeof HALVES)[number];

export const halfOf = ({ id }: Task): Half => (TUNING.has(id) ? 'tuning' : 'scored');
