import { getRequestListener } from '@hono/node-server';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Handler } from './guards.js';

/**
 * A handler as a listener for `node:http` or Express. Mount it before any body parser.
 * @example
 * app.use('/api/llm', nodeListener(proxy));
 */
export function nodeListener(handler: Handler): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  return getRequestListener(handler, { overrideGlobalObjects: false });
}
