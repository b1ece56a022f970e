import { describe, expect, it } from 'vitest';
import { testServer } from '../support/server-loop.js';
import { testSession } from './support.js';

/** A session that has had one answer from our server. While `network.down` is set, no request gets through. */
async function answered() {
  const server = testServer({ turns: ['Hello.'] });
  const network = { down: false };
  const fetch = (...request) => (network.down ? Promise.reject(new TypeError('offline')) : server.fetch(...request));
  const { session } = testSession({ api: 'ag-ui', endpoint: '/agent', fetch });
  await session.send('Hi');
  const onServer = async () => (await server.handler.listThreads({})).map(({ threadId }) => threadId);
  return { server, session, network, onServer, id: session.state.thread };
}

describe('deleting a thread', () => {
  it('deletes the server’s copy too', async () => {
    const { session, onServer, id } = await answered();
    expect(await onServer()).toEqual([id]);
    await session.deleteThreads([id]);
    expect([await onServer(), session.messages]).toEqual([[], []]);
  });

  it('that the server does not confirm says so, and keeps the thread for another try', async () => {
    const { session, network, onServer, id } = await answered();
    network.down = true;
    await expect(session.deleteThreads([id])).rejects.toThrow('server');
    expect([session.state.notice, session.state.thread]).toEqual(['not_deleted', id]);
    network.down = false;
    await session.deleteThreads([id]);
    expect([await onServer(), session.state.notice]).toEqual([[], undefined]);
  });

  it('at sign-out, with no ids, needs no server and leaves its audit log', async () => {
    const { session, network, onServer, id } = await answered();
    network.down = true;
    await session.deleteThreads();
    expect([await onServer(), session.messages]).toEqual([[id], []]);
  });

  it('asks nothing of another kind of AG-UI server', async () => {
    const methods = [];
    async function fetch(_, { method, body }) {
      methods.push(method);
      const { threadId, runId } = JSON.parse(body);
      const events = ['RUN_STARTED', 'RUN_FINISHED'].map((type) => JSON.stringify({ type, threadId, runId }));
      return new Response(events.map((event) => `data: ${event}\n\n`).join(''));
    }
    const { session } = testSession({ api: 'ag-ui', endpoint: '/agent', fetch });
    await session.send('Hi');
    await session.deleteThreads([session.state.thread]);
    expect([methods, session.messages]).toEqual([['POST'], []]);
  });
});

it('a thread that the server no longer has says so, and the model is not asked without its history', async () => {
  const { server, session, id } = await answered();
  await server.handler.deleteThread({ threadId: id });
  expect((await session.send('And?')).error.kind).toBe('unknown_thread');
  expect(server.model.requests).toHaveLength(1);
});
