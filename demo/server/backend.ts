import { setTimeout } from 'node:timers/promises';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { adminRoutes } from './admin-routes.js';
import { backtestRoutes } from './backtest-routes.js';
import { chartRoutes } from './chart-routes.js';
import type { Db } from './database.js';
import { refuse, type Wait } from './http.js';
import { marketRoutes } from './market-routes.js';

/** The demo's backend, under /api. It needs no socket: `backend.request` serves as the stores' `fetch`. */
export function createBackend({ db, wait = setTimeout }: { db: Db; wait?: Wait }): Hono {
  return new Hono()
    .basePath('/api')
    .onError((error, context) => {
      if (error instanceof HTTPException) return context.json({ error: error.message }, error.status);
      console.error(error);
      return context.json({ error: 'The server failed. Its log has the cause.' }, 500);
    })
    .on(
      ['POST', 'PUT'],
      '*',
      bodyLimit({ maxSize: 64 * 1024, onError: () => refuse(413, 'The body is larger than 64 kB.') }),
    )
    .on(['POST', 'PUT'], '*', (context, next) =>
      // Another site's page cannot send this type without asking first, and is then refused by the browser.
      context.req.header('content-type')?.startsWith('application/json')
        ? next()
        : refuse(415, 'Send the content type application/json.'),
    )
    .route('/', marketRoutes(wait))
    .route('/admin', adminRoutes(db))
    .route('/charts', chartRoutes(db, wait))
    .route('/backtests', backtestRoutes(db, wait));
}
