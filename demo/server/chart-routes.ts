import { Hono } from 'hono';
import * as z from 'zod';
import { DEFAULT_SETTINGS, settingsSchema, type SavedChart } from '../shared/domain/chart-settings.js';
import { SLOW_DELAY } from '../shared/domain/faults.js';
import type { Db } from './database.js';
import { bodyOf, hasFault, refuse, symbolOf, type Wait } from './http.js';

const saveSchema = z.object({ version: z.int(), settings: settingsSchema });

export function chartRoutes(db: Db, wait: Wait): Hono {
  function read(symbol: string): SavedChart {
    const row = db.prepare('SELECT version, settings FROM charts WHERE symbol = ?').get(symbol) as
      { version: number; settings: string } | undefined;
    return { version: row?.version ?? 0, settings: row ? JSON.parse(row.settings) : DEFAULT_SETTINGS };
  }

  return new Hono()
    .get('/:symbol', (context) => context.json(read(symbolOf(context))))
    .put('/:symbol', async (context) => {
      const symbol = symbolOf(context);
      const { version, settings } = await bodyOf(context, saveSchema);
      if (hasFault(context, 'slow-save')) await wait(SLOW_DELAY);
      if (hasFault(context, 'fail-save')) refuse(503, 'The server refused the save, as the switch asked.');
      if (version !== read(symbol).version) refuse(409, 'The chart was changed elsewhere. Look it over and try again.');
      db.prepare('REPLACE INTO charts VALUES (?, ?, ?)').run(symbol, version + 1, JSON.stringify(settings));
      return context.json(read(symbol));
    });
}
