import type { BacktestParams, BacktestResult } from '../shared/domain/backtest.js';
import { sma } from '../shared/domain/indicators.js';
import { round, toSeconds, type Candle } from '../shared/domain/market.js';

const CURVE_POINTS = 120;

/**
 * Holds the stock while its fast average is above its slow one, and cash otherwise, with no fees. A signal from one
 * day's close is traded at the next day's open. Yields the share of the days done, after each day.
 */
export function* crossover(candles: Candle[], params: BacktestParams): Generator<number, BacktestResult> {
  const closes = candles.map(({ close }) => close);
  const fast = sma(closes, params.fastPeriod);
  const slow = sma(closes, params.slowPeriod);
  const first = candles.findIndex(({ time }) => time >= toSeconds(params.from));
  const last = candles.findLastIndex(({ time }) => time <= toSeconds(params.to));
  if (first < 0 || last < first) throw new Error('There is no trading day between those dates.');

  const equity = [params.capital];
  let cash = params.capital;
  let shares = 0;
  let trades = 0;
  let peak = params.capital;
  let drawdown = 0;
  for (let day = first; day <= last; day++) {
    const { open, close } = candles[day]!;
    const hold = (fast[day - 1] ?? NaN) > (slow[day - 1] ?? NaN);
    if (hold && shares === 0) {
      [shares, cash] = [cash / open, 0];
      trades++;
    } else if (!hold && shares > 0) {
      [shares, cash] = [0, shares * open];
    }
    const value = cash + shares * close;
    equity.push(value);
    peak = Math.max(peak, value);
    drawdown = Math.max(drawdown, 1 - value / peak);
    yield (day - first + 1) / (last - first + 1);
  }

  const stride = Math.ceil(equity.length / CURVE_POINTS);
  return {
    finalEquity: round(equity.at(-1)!),
    returnPercent: round((equity.at(-1)! / params.capital - 1) * 100),
    buyAndHoldPercent: round((candles[last]!.close / candles[first]!.open - 1) * 100),
    maxDrawdownPercent: round(drawdown * 100),
    trades,
    equity: equity.filter((_, index) => index % stride === 0 || index === equity.length - 1).map(round),
  };
}
