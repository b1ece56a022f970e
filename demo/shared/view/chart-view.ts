import { CandlestickSeries, createChart, CrosshairMode, HistogramSeries, type UTCTimestamp } from 'lightweight-charts';
import { indicatorLabel, type ChartSettings, type Line, type Point } from '../domain/chart-settings.js';
import { round, TIMEFRAME_LABELS, toTime } from '../domain/market.js';
import { formatPrice } from '../domain/numbers.js';
import { isChinese, t, translated } from '../language/translate.js';
import type { MarketState } from '../stores/market-store.js';
import { element } from './dom.js';
import { createDrawingsLayer } from './drawings-layer.js';
import { plotIndicator, type PlottedIndicator } from './indicator-series.js';

export interface ChartScene extends Pick<MarketState, 'symbol' | 'timeframe' | 'candles'>, ChartSettings {
  /** What a click on the chart draws, if anything. */
  tool?: Line['type'];
}

export const TOOL_HINTS = translated({
  horizontal: 'Click the chart at the price you want. Esc cancels.',
  trend: 'Click the two ends of the line. Esc cancels.',
});

/** What the chart shows, in words, for those who cannot see it. */
function describe({ symbol, timeframe, candles, indicators, drawings }: ChartScene): string {
  const period = TIMEFRAME_LABELS[timeframe];
  if (isChinese()) {
    return `${symbol} 图表：${[`${candles.length} 根 K 线`, period, ...indicators.map(indicatorLabel), `${drawings.length} 条画线`].join('，')}`;
  }
  const parts = [`${candles.length} candles of ${period}`, ...indicators.map(indicatorLabel)];
  return `${symbol} chart: ${parts.join(', ')}, ${drawings.length} ${drawings.length === 1 ? 'drawing' : 'drawings'}`;
}

/** Draws a chart in `container`, in the colours of the style sheet. `onDraw` gets each line drawn by hand. */
export function createChartView(container: HTMLElement, onDraw: (line: Line) => void) {
  const legend = element('div', { className: 'legend' });
  const chart = createChart(container, {
    autoSize: true,
    layout: { attributionLogo: false },
    localization: { locale: isChinese() ? 'zh-CN' : 'en-US' },
    crosshair: { mode: CrosshairMode.Normal },
    rightPriceScale: { borderVisible: false, scaleMargins: { top: 0.14, bottom: 0.14 } },
    timeScale: { borderVisible: false, rightOffset: 4 },
    // On a phone, a swipe up or down scrolls the page.
    handleScroll: { vertTouchDrag: false },
  });
  const volume = chart.addSeries(HistogramSeries, {
    priceScaleId: '',
    lastValueVisible: false,
    priceLineVisible: false,
  });
  const prices = chart.addSeries(CandlestickSeries, { borderVisible: false });
  const layer = createDrawingsLayer();
  volume.priceScale().applyOptions({ scaleMargins: { top: 0.86, bottom: 0 } });
  prices.attachPrimitive(layer.primitive);
  container.role = 'img';
  container.append(legend);

  let scene: ChartScene | undefined;
  let plotted: PlottedIndicator[] = [];
  /** The first end of a trend line, until the second is clicked. */
  let anchor: Point | undefined;

  const color = (name: string): string => getComputedStyle(container).getPropertyValue(`--${name}`).trim();

  function applyTheme(): void {
    const [up, down, lines] = [color('candle-up'), color('candle-down'), { color: color('grid') }];
    chart.applyOptions({
      layout: {
        background: { color: color('surface') },
        textColor: color('muted'),
        fontFamily: color('font'),
        panes: { separatorColor: color('border') },
      },
      grid: { vertLines: lines, horzLines: lines },
    });
    prices.applyOptions({ upColor: up, wickUpColor: up, downColor: down, wickDownColor: down });
    volume.applyOptions({ color: color('border') });
    layer.update({ color: color('accent'), textColor: color('on-accent') });
    if (scene) plotIndicators(scene);
  }

  function plotCandles({ candles, timeframe }: ChartScene): void {
    const data = candles.map((candle) => ({ ...candle, time: candle.time as UTCTimestamp }));
    prices.setData(data);
    volume.setData(data.map(({ time, volume }) => ({ time, value: volume })));
    chart.timeScale().applyOptions({ timeVisible: timeframe.endsWith('h') });
    chart.timeScale().resetTimeScale();
  }

  function plotIndicators({ candles, indicators }: ChartScene): void {
    for (const old of plotted) old.remove();
    plotted = indicators.map((indicator, index) => plotIndicator(chart, candles, indicator, color(`series-${index}`)));
  }

  function showLegend(index?: number): void {
    const candles = scene?.candles ?? [];
    const at = index !== undefined && candles[index] ? index : candles.length - 1;
    const entry = (label: string, value: number | undefined, className = '') =>
      element('span', { className }, t(label), element('b', {}, value === undefined ? '–' : formatPrice(value)));
    const { open, high, low, close } = candles[at] ?? {};
    legend.replaceChildren(
      element('div', {}, entry('O', open), entry('H', high), entry('L', low), entry('C', close)),
      element('div', {}, ...plotted.map((one) => entry(indicatorLabel(one.indicator), one.values[at], 'series'))),
    );
  }

  /** The candle and price under the pointer, if it is over the candles' pane. */
  function pointAt({ clientX, clientY }: MouseEvent): Point | undefined {
    const { left, top } = container.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top];
    if (!scene || x > chart.paneSize().width || y > chart.paneSize().height) return;
    const index = chart.timeScale().coordinateToLogical(x) ?? NaN;
    const candle = scene.candles[Math.max(0, Math.min(index, scene.candles.length - 1))];
    const price = prices.coordinateToPrice(y);
    return candle && price ? { time: toTime(candle.time), price: round(price) } : undefined;
  }

  function showDrawings(to?: Point): void {
    const preview: Line[] = anchor ? [{ type: 'trend', from: anchor, to: to ?? anchor }] : [];
    layer.update({ candles: scene?.candles ?? [], lines: [...(scene?.drawings ?? []), ...preview] });
  }

  function drawAt(event: MouseEvent): void {
    const point = pointAt(event);
    if (!point || !scene?.tool || event.button !== 0) return;
    if (scene.tool === 'horizontal') return onDraw({ type: 'horizontal', price: point.price });
    const from = anchor;
    anchor = from ? undefined : point;
    showDrawings();
    if (from) onDraw({ type: 'trend', from, to: point });
  }

  const mounted = new AbortController();
  const { signal } = mounted;
  // The library's own click event drops a click that comes within half a second of another.
  container.addEventListener('pointerup', drawAt, { signal });
  container.addEventListener('pointermove', (event) => anchor && showDrawings(pointAt(event)), { signal });
  chart.subscribeCrosshairMove(({ logical }) => showLegend(logical));
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', applyTheme, { signal });
  applyTheme();

  return {
    /** Cheap to call on every change: lists are compared by identity, and the user's zoom is kept. */
    update(next: ChartScene): void {
      const previous = scene;
      scene = next;
      if (next.tool !== previous?.tool || next.symbol !== previous?.symbol) anchor = undefined;
      if (next.candles !== previous?.candles) plotCandles(next);
      if (next.candles !== previous?.candles || next.indicators !== previous.indicators) plotIndicators(next);
      showDrawings();
      showLegend();
      container.ariaLabel = describe(next);
      container.classList.toggle('drawing', next.tool !== undefined);
    },
    destroy(): void {
      mounted.abort();
      chart.remove();
      legend.remove();
    },
  };
}
