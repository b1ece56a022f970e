import { Hono } from 'hono';
import * as z from 'zod';
import { SLOW_DELAY } from '../shared/domain/faults.js';
import { FIRST_DAY, SYMBOLS, TIMEFRAMES } from '../shared/domain/market.js';
import { check, hasFault, refuse, symbolOf, type Wait } from './http.js';
import { candlesOf, quoteOf } from './prices.js';

const MAX_CANDLES = 1000;

export const marketRoutes = (wait: Wait): Hono =>
  new Hono()
    .get('/quotes', (context) => context.json(SYMBOLS.map((symbol) => quoteOf(symbol))))
    .get('/quotes/:symbol', (context) => {
      const date = check(
        z.iso.date('The date must be a real day, as YYYY-MM-DD.').optional(),
        context.req.query('date'),
      );
      if (date && date < FIRST_DAY) refuse(400, `Prices begin on ${FIRST_DAY}.`);
      return context.json(quoteOf(symbolOf(context), date));
    })
    .get('/candles/:symbol/:timeframe', async (context) => {
      const candles = candlesOf(symbolOf(context), check(z.enum(TIMEFRAMES), context.req.param('timeframe')));
      if (hasFault(context, 'slow-candles')) await wait(SLOW_DELAY);
      return context.json(candles.slice(-MAX_CANDLES));
    });
