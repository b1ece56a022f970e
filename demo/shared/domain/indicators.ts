/** One value for each close; `undefined` until there are enough closes before it. */
export type Series = (number | undefined)[];

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

const overWindows = (closes: number[], period: number, measure: (window: number[]) => number): Series =>
  closes.map((_, index) => (index < period - 1 ? undefined : measure(closes.slice(index - period + 1, index + 1))));

/** An exponential average that starts from the mean of the first `period` values. */
function smooth(values: number[], period: number, weight: number): Series {
  let average = mean(values.slice(0, period));
  return values.map((value, index) => {
    if (index >= period) average += (value - average) * weight;
    return index < period - 1 ? undefined : average;
  });
}

export const sma = (closes: number[], period: number): Series => overWindows(closes, period, mean);

export const ema = (closes: number[], period: number): Series => smooth(closes, period, 2 / (period + 1));

/** The middle, upper and lower band, two standard deviations apart. */
export function bollinger(closes: number[], period: number): Series[] {
  const band = (deviations: number): Series =>
    overWindows(closes, period, (window) => {
      const middle = mean(window);
      return middle + deviations * Math.sqrt(mean(window.map((close) => (close - middle) ** 2)));
    });
  return [band(0), band(2), band(-2)];
}

/** Wilder's relative strength index, from 0 to 100. */
export function rsi(closes: number[], period: number): Series {
  const changes = closes.slice(1).map((close, index) => close - closes[index]!);
  const average = (measure: (change: number) => number): Series => smooth(changes.map(measure), period, 1 / period);
  const gains = average((change) => Math.max(change, 0));
  const moves = average(Math.abs);
  return closes.map((_, index) => {
    const move = moves[index - 1];
    if (move === undefined) return undefined;
    return move === 0 ? 50 : (100 * gains[index - 1]!) / move;
  });
}
