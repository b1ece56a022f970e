import type { IPrimitivePaneView, ISeriesPrimitive, Logical, SeriesAttachedParameter } from 'lightweight-charts';
import type { Line, Point } from '../domain/chart-settings.js';
import { toSeconds, type Candle } from '../domain/market.js';
import { formatPrice } from '../domain/numbers.js';

/** The candle that holds a moment. Before the first candle, it counts back at the candles' average spacing. */
function indexOf(candles: Candle[], time: number): number {
  const index = candles.findLastIndex((candle) => candle.time <= time);
  if (index >= 0) return index;
  const spacing = (candles.at(-1)!.time - candles[0]!.time) / candles.length;
  return Math.floor((time - candles[0]!.time) / spacing);
}

/** Paints lines over the candles. A series of their own would add their dates to the time axis. */
export function createDrawingsLayer() {
  let host: SeriesAttachedParameter;
  let scene = { candles: [] as Candle[], lines: [] as Line[], color: '', textColor: '' };

  const y = (price: number): number => host.series.priceToCoordinate(price) ?? NaN;
  const x = ({ time }: Point): number =>
    host.chart.timeScale().logicalToCoordinate(indexOf(scene.candles, toSeconds(time)) as Logical) ?? NaN;
  const levels = (): number[] => scene.lines.flatMap((line) => (line.type === 'horizontal' ? line.price : []));

  function paint(context: CanvasRenderingContext2D, width: number): void {
    context.strokeStyle = context.fillStyle = scene.color;
    context.lineWidth = 1.5;
    for (const line of scene.lines) {
      context.beginPath();
      if (line.type === 'horizontal') {
        context.moveTo(0, y(line.price));
        context.lineTo(width, y(line.price));
        context.stroke();
        continue;
      }
      for (const end of [line.from, line.to]) context.lineTo(x(end), y(end.price));
      context.stroke();
      for (const end of [line.from, line.to]) context.fillRect(x(end) - 3, y(end.price) - 3, 6, 6);
    }
  }

  const view: IPrimitivePaneView = {
    renderer: () => ({
      draw: (target) => target.useMediaCoordinateSpace(({ context, mediaSize }) => paint(context, mediaSize.width)),
    }),
  };

  const primitive: ISeriesPrimitive = {
    attached: (attachment) => void (host = attachment),
    paneViews: () => (scene.candles.length > 0 ? [view] : []),
    priceAxisViews: () =>
      levels().map((price) => ({
        coordinate: () => y(price),
        text: () => formatPrice(price),
        textColor: () => scene.textColor,
        backColor: () => scene.color,
      })),
    // A level near the price is brought into view. A far one would flatten the candles.
    autoscaleInfo() {
      const close = scene.candles.at(-1)?.close ?? NaN;
      const near = levels().filter((price) => price > close / 2 && price < close * 2);
      return near.length > 0 ? { priceRange: { minValue: Math.min(...near), maxValue: Math.max(...near) } } : null;
    },
  };

  return {
    primitive,
    update(changes: Partial<typeof scene>): void {
      scene = { ...scene, ...changes };
      host.requestUpdate();
    },
  };
}
