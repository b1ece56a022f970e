import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { onTestFinished } from 'vitest';

/** Serves a Hono app until the test ends, with `model` at `/v1`. Resolves to its address. */
export async function serveWithModel(app, model) {
  app.post('/v1/*', (context) => model.fetch(context.req.raw));
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 });
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}/`;
}
