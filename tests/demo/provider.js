import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { createStandIn } from '../../demo/stand-in/index.ts';
import { deferred } from '../support/agent.js';

/**
 * A provider on loopback that the stand-in answers for. The demo server is pointed at it, so a test sees each model
 * request as it arrives, whether the loop runs in the page or on the server.
 */
export async function startProvider() {
  const standIn = createStandIn({ pace: 0 });
  const requests = [];
  const keys = [];
  let gate;

  async function fetch(request) {
    const body = await request.text();
    requests.push(JSON.parse(body));
    keys.push(request.headers.get('authorization'));
    const held = gate;
    gate = undefined;
    held?.arrived.resolve();
    await held?.released.promise;
    return standIn(request.url, { method: 'POST', body });
  }
  const server = serve({ fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  await once(server, 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    requests,
    keys,

    /** Holds back the next reply. Resolves, once its request has come, to the function that lets it go. */
    hold() {
      const { arrived, released } = (gate = { arrived: deferred(), released: deferred() });
      return arrived.promise.then(() => released.resolve);
    },

    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}
