import * as z from 'zod';
import { t, translated } from '../language/translate.js';
import { FIRST_DAY, LAST_DAY, toSeconds } from './market.js';
import { formatPrice } from './numbers.js';

export const INDICATOR_NAMES = translated({ sma: 'SMA', ema: 'EMA', bollinger: 'Bollinger', rsi: 'RSI' });
export type IndicatorType = keyof typeof INDICATOR_NAMES;
export const INDICATOR_TYPES = Object.keys(INDICATOR_NAMES) as IndicatorType[];

const PERIOD = 'The period must be a whole number from 2 to 200.';
export const indicatorSchema = z.object({
  type: z.enum(INDICATOR_TYPES),
  period: z.int(PERIOD).min(2, PERIOD).max(200, PERIOD),
});
export type Indicator = z.infer<typeof indicatorSchema>;

export const indicatorLabel = ({ type, period }: Indicator): string => `${INDICATOR_NAMES[type]} ${period}`;

export const indicatorsSchema = z
  .array(indicatorSchema)
  .max(6, 'A chart holds at most 6 indicators.')
  .refine((list) => new Set(list.map(indicatorLabel)).size === list.length, 'That indicator is on the chart already.');

const PRICE = 'The price must be a number above 0 and at most 1,000,000.';
const TIME = `The date must be from ${FIRST_DAY} to ${LAST_DAY}.`;
const price = z.number(PRICE).positive(PRICE).max(1e6, PRICE);
const time = z
  .string()
  .regex(/^\d{4}-\d\d-\d\d(T\d\d:\d\d)?$/, TIME)
  .refine((text) => {
    const day = text.slice(0, 10);
    return z.iso.date().safeParse(day).success && day >= FIRST_DAY && day <= LAST_DAY && toSeconds(text) > 0;
  }, TIME);
const point = z.object({ time, price });

export const lineSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('horizontal'), price }),
  z
    .object({ type: z.literal('trend'), from: point, to: point })
    .refine(({ from, to }) => from.time !== to.time, 'A trend line needs two different dates.'),
]);
export type Line = z.infer<typeof lineSchema>;
export type Point = z.infer<typeof point>;
export type Drawing = Line & { id: string };

export function drawingLabel(line: Line): string {
  if (line.type === 'horizontal') return t(`Horizontal line at ${formatPrice(line.price)}`);
  return t(`Trend line from ${formatPrice(line.from.price)} to ${formatPrice(line.to.price)}`);
}

/** What is saved for each symbol. */
export const settingsSchema = z.object({
  indicators: indicatorsSchema,
  drawings: z.array(lineSchema.and(z.object({ id: z.string().max(64) }))).max(50, 'A chart holds at most 50 drawings.'),
});
export type ChartSettings = z.infer<typeof settingsSchema>;

/** `version` counts the saves, so that a page cannot overwrite a save that it has not seen. */
export interface SavedChart {
  version: number;
  settings: ChartSettings;
  /** The server is still working on a save, so these settings may be about to change. */
  saving?: boolean;
}

export const DEFAULT_SETTINGS: ChartSettings = { indicators: [{ type: 'sma', period: 20 }], drawings: [] };
