import {
  DEFAULT_SETTINGS,
  indicatorLabel,
  type ChartSettings,
  type Indicator,
  type Line,
} from '../domain/chart-settings.js';
import { applyDifference, type Difference } from '../domain/difference.js';
import type { Ticker, Timeframe } from '../domain/market.js';
import type { MarketStore } from './market-store.js';
import type { SettingsStore } from './settings-store.js';

export type ChartStore = ReturnType<typeof createChartStore>;

/**
 * Everything that can be done to the chart: buttons and the port both call these. A change to indicators or drawings
 * applies to the symbol on show when it is asked for, and resolves, once saved, with what it changed.
 */
export function createChartStore(market: MarketStore, settings: SettingsStore) {
  function change<Key extends keyof ChartSettings>(key: Key, edit: (list: ChartSettings[Key]) => ChartSettings[Key]) {
    return settings.save(market.state.get().symbol, (current) => ({ ...current, [key]: edit(current[key]) }));
  }
  const same = (a: Indicator, b: Indicator): boolean => indicatorLabel(a) === indicatorLabel(b);
  const firstIn = (list: Indicator[], forms: Indicator[]) =>
    forms.map((form) => list.find((one) => same(one, form))).find(Boolean);
  const periodChanges = new Set<{ symbol: Ticker; forms: Indicator[]; wanted: Indicator }>();

  /** An indicator as it is shown, and then as each unsaved change of its period would leave it. */
  function formsOf(shown: Indicator): Indicator[] {
    const earlier = [...periodChanges].filter(
      ({ symbol, forms }) => symbol === market.state.get().symbol && forms.some((form) => same(form, shown)),
    );
    return [shown, ...earlier.map(({ wanted }) => wanted)];
  }

  return {
    market: market.state,
    settings: settings.state,

    /** Shows a symbol, or loads the present one again. */
    async open(symbol: Ticker = market.state.get().symbol): Promise<void> {
      await Promise.all([market.show({ symbol }), settings.load(symbol)]);
    },
    setTimeframe: (timeframe: Timeframe) => market.show({ timeframe }),

    setIndicators: (indicators: Indicator[]) => change('indicators', () => indicators),
    resetIndicators: () => change('indicators', () => DEFAULT_SETTINGS.indicators),
    addIndicator: (added: Indicator) => change('indicators', (list) => [...list, added]),
    removeIndicator(shown: Indicator) {
      const forms = formsOf(shown);
      return change('indicators', (list) => list.filter((one) => one !== firstIn(list, forms)));
    },
    setPeriod(shown: Indicator, period: number) {
      const [forms, wanted] = [formsOf(shown), { ...shown, period }];
      const entry = { symbol: market.state.get().symbol, forms, wanted };
      periodChanges.add(entry);
      return change('indicators', (list) => {
        const found = firstIn(list, forms);
        // An earlier edit has removed it. This edit is the later one, so it wins.
        return found ? list.map((one) => (one === found ? wanted : one)) : [...list, wanted];
      }).finally(() => periodChanges.delete(entry));
    },

    draw: (line: Line, id: string = crypto.randomUUID()) => change('drawings', (list) => [...list, { ...line, id }]),
    removeDrawing: (id: string) => change('drawings', (list) => list.filter((drawing) => drawing.id !== id)),
    clearDrawings: () => change('drawings', () => []),

    /** Undoes one saved change, and keeps every other. */
    revert: ({ from, to }: Difference) =>
      settings.save(market.state.get().symbol, (current) => applyDifference(current, { from: to, to: from })),
  };
}
