import * as z from 'zod';
import { t, translated } from '../language/translate.js';
import { FIRST_DAY, LAST_DAY, SYMBOLS } from './market.js';
import { formatMoney, formatPercent, parseNumber, trendOf } from './numbers.js';

function period(name: string) {
  const message = `The ${name} period must be a whole number from 2 to 200.`;
  return z.int(message).min(2, message).max(200, message);
}

function day(name: string) {
  const message = `The ${name} date must be from ${FIRST_DAY} to ${LAST_DAY}.`;
  const isKnown = (date: string): boolean => date >= FIRST_DAY && date <= LAST_DAY;
  return z
    .string(message)
    .regex(/^\d{4}-\d\d-\d\d$/, message)
    .refine((date) => isKnown(date) && z.iso.date().safeParse(date).success, message);
}

const CAPITAL = 'The capital must be a number from 1,000 to 100,000,000.';

/** The one set of rules for a backtest, whether it is typed, filled in by the agent or sent to the server. */
export const paramsSchema = z
  .object({
    symbol: z.enum(SYMBOLS, `The symbol must be one of ${SYMBOLS.join(', ')}.`),
    fastPeriod: period('fast'),
    slowPeriod: period('slow'),
    capital: z.number(CAPITAL).min(1e3, CAPITAL).max(1e8, CAPITAL),
    from: day('start'),
    to: day('end'),
  })
  .refine(({ fastPeriod, slowPeriod }) => fastPeriod < slowPeriod, {
    path: ['slowPeriod'],
    error: 'The slow period must be longer than the fast period.',
  })
  .refine(({ from, to }) => from < to, { path: ['to'], error: 'The end date must be after the start date.' });

export type BacktestParams = z.infer<typeof paramsSchema>;
export type Field = keyof BacktestParams;
/** Each field as it was typed. */
export type FormValues = Record<Field, string>;
export type FormErrors = Partial<Record<Field, string>>;

export const DEFAULT_FORM: FormValues = {
  symbol: 'ACME',
  fastPeriod: '20',
  slowPeriod: '50',
  capital: '100000',
  from: '2023-01-01',
  to: LAST_DAY,
};

/** `params` is there only when `errors` is empty. */
export function validateForm(values: FormValues): { params?: BacktestParams; errors: FormErrors } {
  const { data, error } = paramsSchema.safeParse({
    ...values,
    fastPeriod: parseNumber(values.fastPeriod),
    slowPeriod: parseNumber(values.slowPeriod),
    capital: parseNumber(values.capital),
  });
  const errors: FormErrors = {};
  for (const { path, message } of error?.issues ?? []) errors[path[0] as Field] ??= t(message);
  return { params: data, errors };
}

export interface BacktestResult {
  finalEquity: number;
  returnPercent: number;
  buyAndHoldPercent: number;
  maxDrawdownPercent: number;
  trades: number;
  /** The account's value over time, thinned for drawing. */
  equity: number[];
}

export type JobProgress =
  | { status: 'running'; percent: number }
  | { status: 'done'; result: BacktestResult }
  | { status: 'failed'; error: string };

/** `key` is what it was submitted with: for the agent, the id of its call. */
export type Job = { id: number; key: string; params: BacktestParams } & JobProgress;

export const JOB_STATUS_LABELS = translated({ running: 'Running', done: 'Finished', failed: 'Failed' });

export const paramsLabel = ({ symbol, fastPeriod, slowPeriod, capital }: BacktestParams): string =>
  t(`${symbol} ${fastPeriod}/${slowPeriod} with ${formatMoney(capital)}`);

/** A result's figures, ready to show. */
export const resultFigures = (result: BacktestResult): { label: string; value: string; trend?: string }[] => [
  { label: t('Return'), value: formatPercent(result.returnPercent), trend: trendOf(result.returnPercent) },
  { label: t('Final equity'), value: formatMoney(result.finalEquity) },
  { label: t('Buy and hold'), value: formatPercent(result.buyAndHoldPercent) },
  { label: t('Max drawdown'), value: formatPercent(-result.maxDrawdownPercent) },
  { label: t('Trades'), value: String(result.trades) },
];

/** The equity curve as the `points` of an SVG polyline, in a box of 100 by 100. */
export function equityPoints({ equity }: BacktestResult): string {
  const low = Math.min(...equity);
  const range = Math.max(...equity) - low || 1;
  const point = (value: number, index: number): string =>
    `${((100 * index) / (equity.length - 1)).toFixed(1)},${(96 - (92 * (value - low)) / range).toFixed(1)}`;
  return equity.map(point).join(' ');
}
