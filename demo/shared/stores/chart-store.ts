import {
  DEFAULT_SETTINGS,
  indicatorLabel,
  type ChartSettings,
  type Drawing,
  type Indicator,
  type Line,
} from '../domain/chart-settings.js';
import type { Ticker, Timeframe } from '../domain/market.js';
import type { MarketStore } from './market-store.js';
import type { SettingsStore } from './settings-store.js';

export type ChartStore = ReturnType<typeof createChartStore>;

/**
 * Everything that can be done to the chart: buttons and the port both call these. A change to indicators or drawings
 * applies to the symbol on show when it is asked for, and resolves, once saved, with the settings as they were.
 */
export function createChartStore(market: MarketStore, settings: SettingsStore) {
  function change<Key extends keyof ChartSettings>(key: Key, edit: (list: ChartSettings[Key]) => ChartSettings[Key]) {
    return settings.save(market.state.get().symbol, (current) => ({ ...current, [key]: edit(current[key]) }));
  }
  const same = (a: Indicator, b: Indicator): boolean => indicatorLabel(a) === indicatorLabel(b);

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
    removeIndicator: (removed: Indicator) => change('indicators', (list) => list.filter((one) => !same(one, removed))),
    setPeriod: (changed: Indicator, period: number) =>
      change('indicators', (list) => list.map((one) => (same(one, changed) ? { ...one, period } : one))),

    draw: (line: Line, id: string = crypto.randomUUID()) => change('drawings', (list) => [...list, { ...line, id }]),
    removeDrawing: (id: string) => change('drawings', (list) => list.filter((drawing) => drawing.id !== id)),
    clearDrawings: () => change('drawings', () => []),
    /** Puts drawings back, and keeps any made since. */
    restoreDrawings: (drawings: Drawing[]) =>
      change('drawings', (list) => [...drawings, ...list.filter(({ id }) => !drawings.some((old) => old.id === id))]),
  };
}
