import { LineSeries, LineStyle, type IChartApi, type UTCTimestamp } from 'lightweight-charts';
import type { Indicator, IndicatorType } from '../domain/chart-settings.js';
import { bollinger, ema, rsi, sma, type Series } from '../domain/indicators.js';
import type { Candle } from '../domain/market.js';

const LINES: Record<IndicatorType, (closes: number[], period: number) => Series[]> = {
  sma: (closes, period) => [sma(closes, period)],
  ema: (closes, period) => [ema(closes, period)],
  rsi: (closes, period) => [rsi(closes, period)],
  bollinger,
};

export interface PlottedIndicator {
  indicator: Indicator;
  /** Its main line, for the legend. */
  values: Series;
  remove(): void;
}

/** Puts an indicator's lines on the chart. RSI has a scale of its own, so it goes in a pane below. */
export function plotIndicator(
  chart: IChartApi,
  candles: Candle[],
  indicator: Indicator,
  color: string,
): PlottedIndicator {
  const isRsi = indicator.type === 'rsi';
  const closes = candles.map(({ close }) => close);
  const lines = LINES[indicator.type](closes, indicator.period);
  const plotted = lines.map((values) => {
    const lineWidth = lines.length > 1 ? 1 : 2;
    const quiet = { priceLineVisible: false, lastValueVisible: false, crosshairMarkerVisible: false };
    const series = chart.addSeries(LineSeries, { color, lineWidth, ...quiet }, isRsi ? 1 : 0);
    series.setData(candles.map(({ time }, index) => ({ time: time as UTCTimestamp, value: values[index] })));
    return series;
  });
  if (isRsi) {
    for (const price of [30, 70]) {
      plotted[0]!.createPriceLine({ price, color, lineStyle: LineStyle.Dotted, axisLabelVisible: false });
    }
    chart.panes()[0]!.setStretchFactor(3.5);
  }
  return { indicator, values: lines[0]!, remove: () => plotted.forEach((series) => chart.removeSeries(series)) };
}
