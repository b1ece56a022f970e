import { translated } from '../language/translate.js';

/** Every company is fictional, and every price generated. */
export const COMPANIES = translated({
  ACME: 'Acme Robotics',
  NIMBUS: 'Nimbus Cloudworks',
  ORCHID: 'Orchid Biolabs',
  TIDAL: 'Tidal Freight',
  ZEPHYR: 'Zephyr Wind Power',
});
export type Ticker = keyof typeof COMPANIES;
export const SYMBOLS = Object.keys(COMPANIES) as Ticker[];

export const TIMEFRAME_LABELS = translated({ '1h': '1H', '4h': '4H', '1d': '1D', '1w': '1W', '1mo': '1M' });
export type Timeframe = keyof typeof TIMEFRAME_LABELS;
export const TIMEFRAMES = Object.keys(TIMEFRAME_LABELS) as Timeframe[];

/** The generated history is fixed, so that a backtest gives the same result on any day. */
export const FIRST_DAY = '2019-01-01';
export const LAST_DAY = '2025-12-31';

export interface Candle {
  /** When it opens, in seconds since 1970, UTC. */
  time: number;
  open: number;
  high: number;
  low: number;
  close: number;
  volume: number;
}

/** One trading day of one symbol. */
export interface Quote extends Omit<Candle, 'time'> {
  symbol: Ticker;
  date: string;
  /** Against the close of the day before. */
  changePercent: number;
  /** Of the 100 trading days that end with this one. */
  recentLow: { time: string; price: number };
  recentHigh: { time: string; price: number };
}

/** Seconds since 1970 for `2025-03-14` or `2025-03-14T13:00`, in UTC. */
export const toSeconds = (time: string): number => Date.parse(time.includes('T') ? `${time}Z` : time) / 1000;

/** The reverse of `toSeconds`. Midnight is written as the date alone. */
export const toTime = (seconds: number): string =>
  new Date(seconds * 1000).toISOString().slice(0, 16).replace('T00:00', '');

export const round = (value: number): number => Math.round(value * 100) / 100;
