import { Hono, type Context } from 'hono';
import * as z from 'zod';
import { DEFAULT_SETTINGS, settingsSchema, type SavedChart } from '../shared/domain/chart-settings.js';
import { SLOW_DELAY } from '../shared/domain/faults.js';
import type { Db } from './database.js';
import { bodyOf, hasFault, refuse, symbolOf, type Wait } from './http.js';

const saveSchema = z.object({ version: z.int(), settings: settingsSchema });

export function chartRoutes(db: Db, wait: Wait): Hono {
  const delayed = new Set<{ symbol: string; ended: Promise<unknown> }>();
  const delayedFor = (symbol: string) => [...delayed].filter((save) => save.symbol === symbol);

  function read(symbol: string): SavedChart {
    const row = db.prepare('SELECT version, settings FROM charts WHERE symbol = ?').get(symbol) as
      { version: number; settings: string } | undefined;
    return { version: row?.version ?? 0, settings: row ? JSON.parse(row.settings) : DEFAULT_SETTINGS };
  }

  function write(context: Context, symbol: string, { version, settings }: SavedChart): SavedChart {
    if (hasFault(context, 'fail-save')) refuse(503, 'The server refused the save, as the switch asked.');
    if (version !== read(symbol).version) refuse(409, 'The chart was changed elsewhere. Look it over and try again.');
    db.prepare('REPLACE INTO charts VALUES (?, ?, ?)').run(symbol, version + 1, JSON.stringify(settings));
    return read(symbol);
  }

  return new Hono()
    .get('/:symbol', (context) => {
      const symbol = symbolOf(context);
      return context.json({ ...read(symbol), saving: delayedFor(symbol).length > 0 });
    })
    .get('/:symbol/settled', async (context) => {
      const symbol = symbolOf(context);
      await Promise.allSettled(delayedFor(symbol).map(({ ended }) => ended));
      return context.json(read(symbol));
    })
    .put('/:symbol', async (context) => {
      const symbol = symbolOf(context);
      const chart = await bodyOf(context, saveSchema);
      if (!hasFault(context, 'slow-save')) return context.json(write(context, symbol, chart));
      const save = { symbol, ended: wait(SLOW_DELAY).then(() => write(context, symbol, chart)) };
      delayed.add(save);
      return context.json(await save.ended.finally(() => delayed.delete(save)));
    });
}
