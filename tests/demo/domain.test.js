import { describe, expect, it } from 'vitest';
import { crossover } from '../../demo/server/crossover.ts';
import { candlesOf } from '../../demo/server/prices.ts';
import { DEFAULT_FORM, validateForm } from '../../demo/shared/domain/backtest.ts';
import { bollinger, ema, rsi, sma } from '../../demo/shared/domain/indicators.ts';
import { SYMBOLS, TIMEFRAMES, toSeconds } from '../../demo/shared/domain/market.ts';
import { parseNumber } from '../../demo/shared/domain/numbers.ts';

const near = (...values) => values.map((value) => (value === undefined ? value : expect.closeTo(value)));

describe('indicators', () => {
  it('averages', () => {
    expect(sma([1, 2, 6, 4], 3)).toEqual([undefined, undefined, 3, 4]);
    expect(ema([1, 2, 6, 5, 10], 3)).toEqual([undefined, undefined, 3, 4, 7]);
  });

  it('puts Bollinger bands two deviations from the mean', () => {
    expect(bollinger([2, 4, 4, 4, 5, 5, 7, 9], 8).map((band) => band.at(-1))).toEqual([5, 9, 1]);
  });

  it("smooths RSI Wilder's way", () => {
    // Gains average 1.5, then 1.75; losses 0.5, then 0.25.
    expect(rsi([10, 13, 12, 14], 2)).toEqual(near(undefined, undefined, 75, 87.5));
    expect(rsi([5, 5, 5], 2).at(-1)).toBe(50);
  });
});

describe('typed values', () => {
  it.each(['50000', '50,000', ' ５０，０００ ', '50 000', '$50k', '50K', '5万', '0.05m', '50000.00'])(
    'reads %s',
    (text) => {
      expect(parseNumber(text)).toBe(50_000);
    },
  );

  it.each(['', 'k', '.', '-', '50,00', '5o', '1e3', '0x10'])('does not guess at "%s"', (text) => {
    expect(parseNumber(text)).toBeNaN();
  });

  it.each([
    [{ fastPeriod: '2.5' }, { fastPeriod: /whole number/ }],
    [{ slowPeriod: '20' }, { slowPeriod: /longer than the fast/ }],
    [{ capital: 'lots' }, { capital: /from 1,000/ }],
    [{ from: '2024-02-30' }, { from: /start date/ }],
    [{ to: '' }, { to: /end date must be from/ }],
    [{ to: '2022-01-01' }, { to: /after the start/ }],
  ])('names the field that is wrong in %o', (values, expected) => {
    const { params, errors } = validateForm({ ...DEFAULT_FORM, ...values });
    const [[field, message]] = Object.entries(expected);
    expect({ params, errors }).toEqual({ params: undefined, errors: { [field]: expect.stringMatching(message) } });
  });
});

describe('prices', () => {
  it.each(SYMBOLS)('of %s agree across periods', (symbol) => {
    const totals = TIMEFRAMES.map((timeframe) => {
      const candles = candlesOf(symbol, timeframe);
      const isSound = ({ time, open, high, low, close }, index) =>
        low > 0 && low <= Math.min(open, close) && high >= Math.max(open, close) && !(candles[index - 1]?.time >= time);
      expect(candles.every(isSound)).toBe(true);
      const volume = candles.reduce((sum, candle) => sum + candle.volume, 0);
      return `${candles.at(-1).close} ${Math.max(...candles.map(({ high }) => high))} ${volume}`;
    });
    expect(new Set(totals).size).toBe(1);
  });

  it('start each week on a Monday', () => {
    expect(new Set(candlesOf('ACME', '1w').map(({ time }) => new Date(time * 1000).getUTCDay()))).toEqual(new Set([1]));
  });
});

describe('the crossover', () => {
  const closes = [10, 10, 10, 13, 16, 20, 8, 5, 5];
  const opens = [10, 10, 10, 10, 16, 16, 20, 12, 5];
  const candles = closes.map((close, day) => ({ time: toSeconds(`2024-01-0${day + 1}`), open: opens[day], close }));
  function run(range) {
    const days = crossover(candles, { fastPeriod: 2, slowPeriod: 3, capital: 1600, ...range });
    for (let step = days.next(); ; step = days.next()) if (step.done) return step.value;
  }

  it("trades at the open after the signal, and not on the signal's own day", () => {
    // 100 shares are bought at 16 on the 5th, are worth 2,000 on the 6th and 800 on the 7th, and are sold at 12.
    expect(run({ from: '2024-01-01', to: '2024-01-09' })).toEqual({
      finalEquity: 1200,
      returnPercent: -25,
      buyAndHoldPercent: -50,
      maxDrawdownPercent: 60,
      trades: 1,
      equity: [1600, 1600, 1600, 1600, 1600, 1600, 2000, 800, 1200, 1200],
    });
  });

  it('refuses a range with no trading day', () => {
    expect(() => run({ from: '2024-02-03', to: '2024-02-04' })).toThrow('no trading day');
  });
});
