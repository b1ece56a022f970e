import { definePort, type Call } from 'agent-panel/port';
import * as z from 'zod';
import {
  DEFAULT_SETTINGS,
  drawingLabel,
  indicatorLabel,
  indicatorSchema,
  indicatorsSchema,
  type Indicator,
  lineSchema,
  type ChartSettings,
} from '../domain/chart-settings.js';
import { SAVE_TIMEOUT } from '../domain/faults.js';
import { TIMEFRAME_LABELS, TIMEFRAMES, type Quote } from '../domain/market.js';
import { t, translated } from '../language/translate.js';
import type { ChartStore } from '../stores/chart-store.js';
import { draftOf, saveStatus } from '../stores/settings-store.js';

/** Enough for the model to place a line, without the candles themselves. */
const landmarks = ({ date, close, recentLow, recentHigh }: Quote) => ({
  last: { time: date, price: close },
  recentLow,
  recentHigh,
});

/** No action takes a drawing's id, so it would only be noise for the model and on the cards. */
const withoutIds = (settings?: ChartSettings) =>
  settings && { ...settings, drawings: settings.drawings.map(({ id, ...line }) => line) };

/** Without the reason for a failure, which the receipt gives. */
const SAVE_WORDS = {
  loading: 'Loading…',
  saving: 'Saving…',
  saved: 'Saved',
  failed: 'Not saved',
  unknown: 'Save not confirmed',
};

/** What every action that saves has in common. */
const SAVED = { timeout: SAVE_TIMEOUT, doneLabel: t('Saved') };

/** The save is not aborted with the call: it may have arrived, and its real end is worth reporting. */
function saving<T>(call: Call, save: Promise<T>): Promise<T> {
  call.progress(t('Saving…'));
  return save;
}

const indicatorsLine = (indicators: Indicator[]): string =>
  t(indicators.length > 0 ? `Indicators: ${indicators.map(indicatorLabel).join(', ')}` : 'No indicators.');

export function createChartPort(chart: ChartStore) {
  const symbol = () => chart.market.get().symbol;
  const saved = () => chart.settings.get().saved[symbol()]?.settings;
  const draft = () => draftOf(chart.settings.get(), symbol());
  const loaded = () => saved() !== undefined || t('The settings of this chart have not loaded.');

  function onChart(indicator: Indicator): Indicator {
    const label = indicatorLabel(indicator);
    if (draft().indicators.map(indicatorLabel).includes(label)) return indicator;
    throw Object.assign(new Error(t(`${label} is not on the chart.`)), { outcome: 'rejected' });
  }

  async function undoable(call: Call, save: ReturnType<ChartStore['setIndicators']>): Promise<void> {
    const change = await saving(call, save);
    call.undo(() => chart.revert(change));
  }

  return definePort({
    name: 'chart',
    description:
      'The price chart that the user is looking at. Its indicators and drawings are those saved on the server. The recent low and high are those of 100 trading days.',
    title: () => t(`${symbol()} chart`),
    key: symbol,
    labels: translated({
      timeframe: 'Candle period',
      indicators: 'Indicators',
      drawings: 'Drawings',
      candles: 'Candles',
      save: 'Save status',
      unsavedDraft: 'Not saved yet',
      type: 'Type',
      period: 'Period',
      price: 'Price',
      time: 'Date',
      from: 'From',
      to: 'To',
    }),
    // The content and not a counter, so that undoing a change gives the earlier revision back. It holds the draft,
    // since the user's edit has to win from the click, not from the end of its save.
    revision: () => JSON.stringify([chart.market.get().timeframe, draft()]),
    inspect() {
      const { timeframe, quotes, loading, error } = chart.market.get();
      const quote = quotes.find((each) => each.symbol === symbol());
      const { status } = saveStatus(chart.settings.get(), symbol());
      return {
        symbol: symbol(),
        timeframe,
        candles: loading ? 'loading' : (error ?? 'loaded'),
        prices: quote && landmarks(quote),
        ...withoutIds(saved()),
        save: t(SAVE_WORDS[status]),
        unsavedDraft: status === 'saving' ? withoutIds(draft()) : undefined,
      };
    },
    actions: {
      setTimeframe: {
        title: t('Switch period'),
        description: 'Switch the candle period.',
        input: z.object({ timeframe: z.enum(TIMEFRAMES) }),
        effect: 'view',
        summary: ({ timeframe }) => t(`Candle period: ${TIMEFRAME_LABELS[timeframe]}`),
        run({ timeframe }, call) {
          const before = chart.market.get().timeframe;
          call.pending(t('Loading candles'), chart.setTimeframe(timeframe));
          call.undo(() => chart.setTimeframe(before));
        },
      },
      addIndicator: {
        title: t('Add indicator'),
        description: 'Add one indicator, and keep the others.',
        input: indicatorSchema,
        summary: indicatorLabel,
        available: loaded,
        ...SAVED,
        run: (added, call) => undoable(call, chart.addIndicator(added)),
      },
      removeIndicator: {
        title: t('Remove indicator'),
        description: 'Remove one indicator, and keep the others.',
        input: indicatorSchema,
        summary: indicatorLabel,
        available: loaded,
        ...SAVED,
        run: (removed, call) => undoable(call, chart.removeIndicator(onChart(removed))),
      },
      replaceAllIndicators: {
        title: t('Set indicators'),
        description: 'Replace the whole list of indicators. Any that you leave out is removed.',
        input: z.object({ indicators: indicatorsSchema }),
        summary: ({ indicators }) => indicatorsLine(indicators),
        available: loaded,
        ...SAVED,
        run: ({ indicators }, call) => undoable(call, chart.setIndicators(indicators)),
      },
      resetIndicators: {
        title: t('Reset indicators'),
        description: 'Go back to the default indicators: one SMA of 20 periods.',
        summary: () => indicatorsLine(DEFAULT_SETTINGS.indicators),
        available: loaded,
        confirm: () => t(`Reset the indicators of ${symbol()} to the default?`),
        ...SAVED,
        run: (_, call) => undoable(call, chart.resetIndicators()),
      },
      draw: {
        title: t('Draw a line'),
        description: 'Draw a horizontal line at a price, or a trend line between two points. Times are in UTC.',
        input: lineSchema,
        summary: drawingLabel,
        available: loaded,
        ...SAVED,
        async run(line, call) {
          await saving(call, chart.draw(line, call.id));
          call.undo(() => chart.removeDrawing(call.id));
        },
      },
      clearDrawings: {
        title: t('Clear drawings'),
        description: 'Remove every drawing from this chart.',
        effect: 'destroy',
        summary: () => t('Every drawing was removed.'),
        available: () => draft().drawings.length > 0 || t('There are no drawings on this chart.'),
        preview: () => ({ values: { drawings: draft().drawings.length } }),
        confirm: () => t(`Remove every drawing from the ${symbol()} chart?`),
        ...SAVED,
        async run(_, call) {
          const change = await saving(call, chart.clearDrawings());
          call.undo(() => chart.revert(change));
        },
      },
    },
  });
}
