import { indicatorLabel, type ChartSettings } from './chart-settings.js';

/** What one edit did to a chart's settings. */
export interface Difference {
  from: ChartSettings;
  to: ChartSettings;
}

function applyToList<Item>(list: Item[], from: Item[], to: Item[], keyOf: (item: Item) => string): Item[] {
  if (String(list.map(keyOf)) === String(from.map(keyOf))) return to;
  const has = (items: Item[], item: Item): boolean => items.some((other) => keyOf(other) === keyOf(item));
  const result = list.filter((item) => has(to, item) || !has(from, item));
  for (const [index, item] of to.entries()) if (!has(from, item) && !has(result, item)) result.splice(index, 0, item);
  return result;
}

/** Adds what the edit added and removes what it removed. Whatever else `settings` holds stays. */
export const applyDifference = (settings: ChartSettings, { from, to }: Difference): ChartSettings => ({
  indicators: applyToList(settings.indicators, from.indicators, to.indicators, indicatorLabel),
  drawings: applyToList(settings.drawings, from.drawings, to.drawings, ({ id }) => id),
});
