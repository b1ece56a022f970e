import {
  FIRST_DAY,
  LAST_DAY,
  round,
  toSeconds,
  toTime,
  type Candle,
  type Quote,
  type Ticker,
  type Timeframe,
} from '../shared/domain/market.js';

const HOUR = 3600;
const DAY = 24 * HOUR;
const OPENING_HOURS = [8, 9, 10, 11, 12, 13, 14, 15];

/** `volatility` is the deviation of one hour's return. */
const CHARACTERS: Record<Ticker, { seed: number; lastPrice: number; volatility: number }> = {
  ACME: { seed: 11, lastPrice: 184.62, volatility: 0.005 },
  NIMBUS: { seed: 23, lastPrice: 412.35, volatility: 0.007 },
  ORCHID: { seed: 37, lastPrice: 67.18, volatility: 0.008 },
  TIDAL: { seed: 41, lastPrice: 38.94, volatility: 0.004 },
  ZEPHYR: { seed: 59, lastPrice: 121.07, volatility: 0.006 },
};

/** When the candle that holds a moment opens. */
const OPENING: Record<Timeframe, (time: number) => number> = {
  '1h': (time) => time,
  '4h': (time) => time - (time % (4 * HOUR)),
  '1d': (time) => time - (time % DAY),
  // 1970 began on a Thursday, three days into its week.
  '1w': (time) => time - ((time + 3 * DAY) % (7 * DAY)),
  '1mo': (time) => toSeconds(`${toTime(time).slice(0, 7)}-01`),
};

/** A seeded random walk whose drift wanders, so that there are trends to follow. */
function generateHours(symbol: Ticker): Candle[] {
  const { seed, lastPrice, volatility } = CHARACTERS[symbol];
  let state = seed * 7919;
  const random = (): number => (state = (state * 48271) % 2147483647) / 2147483647;
  const normal = (): number => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());

  const hours: Candle[] = [];
  let close = 1;
  let drift = 0;
  for (let day = toSeconds(FIRST_DAY); day <= toSeconds(LAST_DAY); day += DAY) {
    if ([0, 6].includes(new Date(day * 1000).getUTCDay())) continue;
    drift = 0.97 * drift + 0.008 * volatility * normal();
    for (const hour of OPENING_HOURS) {
      const open = close;
      const move = normal();
      close = open * Math.exp(0.00006 + drift + volatility * move);
      const high = Math.max(open, close) * (1 + volatility * random() * 0.7);
      const low = Math.min(open, close) * (1 - volatility * random() * 0.7);
      hours.push({ time: day + hour * HOUR, open, high, low, close, volume: Math.round(9e4 * (0.3 + move ** 2)) });
    }
  }
  const scale = (price: number): number => round((price * lastPrice) / close);
  return hours.map((hour) => ({
    ...hour,
    open: scale(hour.open),
    high: scale(hour.high),
    low: scale(hour.low),
    close: scale(hour.close),
  }));
}

function merge(hours: Candle[], timeframe: Timeframe): Candle[] {
  const candles: Candle[] = [];
  for (const hour of hours) {
    const time = OPENING[timeframe](hour.time);
    const last = candles.at(-1);
    if (last?.time !== time) {
      candles.push({ ...hour, time });
      continue;
    }
    last.high = Math.max(last.high, hour.high);
    last.low = Math.min(last.low, hour.low);
    last.close = hour.close;
    last.volume += hour.volume;
  }
  return candles;
}

const generated: Record<string, Candle[]> = {};

/** The whole history, oldest first. Every period is merged from the same hours, so they agree. */
export const candlesOf = (symbol: Ticker, timeframe: Timeframe): Candle[] =>
  (generated[`${symbol} ${timeframe}`] ??=
    timeframe === '1h' ? generateHours(symbol) : merge(candlesOf(symbol, '1h'), timeframe));

/** The last trading day up to `date`, which is not before the first. */
export function quoteOf(symbol: Ticker, date = LAST_DAY): Quote {
  const days = candlesOf(symbol, '1d');
  const until = toSeconds(date);
  const index = days.findLastIndex(({ time }) => time <= until);
  const { time, ...prices } = days[index]!;
  const previous = days[index - 1]?.close ?? prices.open;
  const recent = days.slice(0, index + 1).slice(-100);
  const lowest = recent.reduce((a, b) => (b.low < a.low ? b : a));
  const highest = recent.reduce((a, b) => (b.high > a.high ? b : a));
  return {
    symbol,
    date: toTime(time),
    ...prices,
    changePercent: round((prices.close / previous - 1) * 100),
    recentLow: { time: toTime(lowest.time), price: lowest.low },
    recentHigh: { time: toTime(highest.time), price: highest.high },
  };
}
