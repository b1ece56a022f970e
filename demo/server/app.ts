import { serveStatic } from '@hono/node-server/serve-static';
import { createAgent, type AgentOptions } from 'agent-panel/langgraph';
import { createProxy, createThreadsHandler } from 'agent-panel/server';
import { Hono } from 'hono';
import { classicRoutes } from '../classic/routes.js';
import { canvasReducers } from '../synth/patch/reducers.js';
import { createBackend } from './backend.js';
import type { Db } from './database.js';
import type { Wait } from './http.js';
import type { DemoModel } from './model.js';

export interface AppOptions {
  db: Db;
  model: DemoModel;
  /** Where the server loop keeps its threads. */
  checkpointer: AgentOptions['checkpointer'];
  /** The folder of the built pages, and that of the built package. */
  pages: string;
  dist: string;
  wait?: Wait;
}

/** Everything that the demo serves. */
export function createApp({ db, model, checkpointer, pages, dist, wait }: AppOptions): Hono {
  const options = { ...model.provider, authorize: 'local' } as const;
  const proxy = createProxy(options);
  const agent = createAgent({ ...options, checkpointer, reducers: { canvas: canvasReducers } });
  const threads = createThreadsHandler({ database: db, authorize: 'local' });
  return new Hono()
    .all('/v1/*', (context) => proxy(context.req.raw, context.env))
    .all('/agent', (context) => agent(context.req.raw, context.env))
    .all('/threads', (context) => threads(context.req.raw, context.env))
    .route('/', classicRoutes(db))
    .get('/api/model', (context) => context.json({ name: model.name, actionTools: model.actionTools }))
    .route('/', createBackend({ db, wait }))
    .use(async (context, next) => {
      // The files change with every build, and keep their names.
      context.header('cache-control', 'no-cache');
      await next();
    })
    .get('/dist/*', serveStatic({ root: dist, rewriteRequestPath: (path) => path.slice('/dist'.length) }))
    .get('*', serveStatic({ root: pages }));
}
