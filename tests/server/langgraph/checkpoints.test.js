import { MemorySaver } from '@langchain/langgraph';
import { readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { scriptedModel } from '../../../src/testing/index.ts';
import { never, toolResults } from '../../support/agent.js';
import { boardPort } from '../../support/board.js';
import { countedTool, localAgent, remoteAgent, saying, testServer } from '../../support/server-loop.js';
import { errand } from './errand.js';

/** A server that dies at its `fatal`th moment, of those just before and just after each checkpoint, and is replaced. */
function mortalServer(fatal) {
  const store = new MemorySaver();
  const server = { moments: 0, payments: 0 };
  function start() {
    let cut;
    const moment = () => ++server.moments === fatal && (cut(), start(), never());
    const checkpointer = Object.create(store);
    checkpointer.put = async (...checkpoint) => {
      await moment();
      const config = await store.put(...checkpoint);
      await moment();
      return config;
    };
    const handler = localAgent({ ...errand(() => void server.payments++), checkpointer });
    server.audit = handler.audit;
    server.fetch = async (url, init) => {
      const wire = new TransformStream({
        start: (controller) => void (cut = () => controller.error(new Error('reset'))),
      });
      const { body } = await handler(new Request(url, init));
      // A dead server hears nothing of its client's leaving.
      return new Response(body.pipeThrough(wire, { preventCancel: true }));
    };
  }
  start();
  return server;
}

async function runErrand(fatal, goOn) {
  const server = mortalServer(fatal);
  const { port, store } = boardPort();
  const client = remoteAgent(server, { ports: [port] });
  client.answerAll(true);
  const first = await client.send();
  const last = first.status === 'failed' ? await goOn(client) : first;
  const audit = await server.audit({ threadId: client.thread.id });
  return { server, store, client, first, last, audit };
}

const lastStatus = ({ receipts }) => receipts.at(-1)?.status;

describe('a server that dies', { timeout: 180_000 }, () => {
  it('at any checkpoint is replaced by one that finishes the run on Retry, with nothing run twice', async () => {
    const { moments } = (await runErrand()).server;
    const endings = new Set();
    for (let fatal = 1; fatal <= moments; fatal++) {
      const { server, store, client, first, last, audit } = await runErrand(fatal, ({ agent }) => agent.retry());
      const paid = lastStatus(audit.find(({ name }) => name === 'pay'));
      endings.add(`${paid}, paid ${server.payments}: ${store.ran}`);
      expect([fatal, first.status, last.status]).toEqual([fatal, 'failed', 'done']);
      expect(
        client.thread.messages.map(({ content }) => content),
        `moment ${fatal}`,
      ).toEqual(['Go', 'Starting.', 'Finished.']);
      expect([...client.thread.calls.values()].map(({ end, lateEnd }) => (lateEnd ?? end).receipt.status)).toEqual(
        audit.map(lastStatus),
      );
    }
    expect([...endings].sort()).toEqual([
      'done, paid 1: add,link,play,add',
      'unknown, paid 0: add,link,add',
      'unknown, paid 1: add,link,add',
    ]);
  });

  it('just before any checkpoint leaves a thread that takes a new message after a reload, and an audit log that is true', async () => {
    const { moments } = (await runErrand()).server;
    for (let fatal = 1; fatal <= moments; fatal += 2) {
      const { server, store, last, audit } = await runErrand(fatal, (client) => {
        const reloaded = client.reload();
        reloaded.answerAll(true);
        return reloaded.send('Again');
      });
      const named = (status) => audit.filter((entry) => lastStatus(entry) === status).map(({ name }) => name);
      const pays = (names) => names.filter((name) => name === 'pay').length;
      expect([fatal, last.status]).toEqual([fatal, 'done']);
      expect(named('done').filter((name) => name !== 'pay')).toEqual(store.ran);
      expect(server.payments - pays(named('done'))).toBeOneOf([0, pays(named('unknown'))]);
      expect(audit.map(lastStatus).filter((status) => !status || status === 'staged')).toEqual([]);
    }
  });
});

describe('checkpoints', () => {
  const hi = (id) => ({ messages: [{ id, role: 'user', content: 'Hi' }] });
  const thirdHistory = ({ model }) => model.requests[2].messages.slice(2).map(({ content }) => content);
  const stored = async ({ checkpointer }) => {
    const tuples = [];
    for await (const tuple of checkpointer.list({ configurable: { thread_id: '[null,"thread"]' } })) tuples.push(tuple);
    return tuples;
  };

  it('that cannot be written keep a tool from starting', async () => {
    const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
    onTestFinished(() => logged.mockRestore());
    const tool = countedTool('pay');
    const server = testServer({ tools: [tool], turns: [{ calls: [{ tool: 'pay' }] }] });
    const put = server.checkpointer.put.bind(server.checkpointer);
    server.checkpointer.put = async (...given) => {
      if (JSON.stringify(given[1]).includes('call-start')) throw new Error('The disk at /secret is full.');
      return put(...given);
    };
    expect((await server.run(hi('m1'))).at(-1)).toMatchObject({
      type: 'RUN_ERROR',
      message: 'The server failed. Its log says why.',
    });
    expect(tool.runs).toEqual([]);
    expect(logged).toHaveBeenCalledOnce();
  });

  it('grow with the thread, not with its square', async () => {
    const server = testServer({ turns: Array(20).fill('x'.repeat(1000)) });
    const sizes = [];
    for (let turn = 1; turn <= 20; turn++) {
      await server.run(hi(`m${turn}`));
      if (turn % 10 === 0) sizes.push(JSON.stringify(await stored(server)).length);
    }
    expect(sizes[1] / sizes[0]).toBeLessThan(2.2);
  });

  it('keep their order when a replica’s clock is far behind', async () => {
    const server = testServer({ turns: ['One.', 'Two.', 'Three.'] });
    await server.run(hi('m1'));
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 60_000 });
    await server.run(hi('m2')).finally(() => vi.useRealTimers());
    await server.run(hi('m3'));
    expect(thirdHistory(server)).toEqual(['One.', 'Hi', 'Two.', 'Hi']);
  });

  it('hold a turn in at most four times its text, and an image once', async () => {
    const server = testServer({ turns: ['r'.repeat(1000), 'A dot.'] });
    await server.run(saying('q'.repeat(500), 'm1'));
    expect(JSON.stringify(await stored(server)).length).toBeLessThan(4 * 1500);
    await server.run(
      saying([{ type: 'image', source: { type: 'data', mimeType: 'image/png', value: 'PIXELS' } }], 'm2'),
    );
    expect(JSON.stringify(await stored(server)).match(/PIXELS/g)).toHaveLength(1);
  });

  it('of a long thread are not read again, by either of two replicas that take turns', async () => {
    const store = new MemorySaver();
    const replicas = [0, 1].map(() =>
      testServer({ checkpointer: Object.create(store), turns: Array(5).fill('x'.repeat(8000)) }),
    );
    for (let turn = 0; turn < 6; turn++) await replicas[turn % 2].run(hi(`m${turn}`));
    const [whole, single] = [vi.spyOn(store, 'list'), vi.spyOn(store, 'getTuple')];
    await replicas[0].run(hi('m6'));
    await replicas[0].run(hi('m7'));
    // The other replica's turn is two checkpoints, and then one read shows that nothing is new.
    expect([whole.mock.calls.length, single.mock.calls.length]).toEqual([0, 3]);
    expect(replicas[0].model.requests.at(-1).messages).toHaveLength(16);
  });

  it('give the model the same requests whether or not the thread stayed in memory', async () => {
    async function requests(forget) {
      const store = new MemorySaver();
      const sent = [];
      const reply = (request) => (sent.push(request), `Reply ${sent.length}. ${'word '.repeat(600)}`);
      const fetch = (...request) => scriptedModel([reply]).fetch(...request);
      for (let turn = 0; turn < 16; turn++) {
        const checkpointer = forget ? Object.create(store) : store;
        await testServer({ checkpointer, fetch, contextTokens: 5000 }).run(saying(`Question ${turn}`));
      }
      return sent;
    }
    const kept = await requests(false);
    expect(kept.length, 'with requests for summaries').toBeGreaterThan(17);
    expect(kept).toEqual(await requests(true));
  });

  it('leave out what a process wrote after it had lost its lock', async () => {
    const server = testServer({ turns: ['One.', 'Two.', 'Three.'] });
    await server.run(hi('m1'));
    await server.run(hi('m2'));
    const { checkpoint, metadata, parentConfig } = (await stored(server))[1];
    const log = {
      ...checkpoint.channel_values.log,
      events: checkpoint.channel_values.log.events.replace('Hi', 'Stale'),
    };
    const id = `${checkpoint.id.slice(0, 9)}0000-0000-0000-000000000000`;
    await server.checkpointer.put(parentConfig, { ...checkpoint, id, channel_values: { log } }, metadata);
    await server.run(hi('m3'));
    expect(thirdHistory(server)).toEqual(['One.', 'Hi', 'Two.', 'Hi']);
  });

  it('of format 1 are still read: an open approval is resumed', async () => {
    const sample = JSON.parse(readFileSync(new URL('samples/pieces-1.json', import.meta.url), 'utf8'));
    const tool = countedTool('pay', { confirm: true });
    const server = testServer({ tools: [tool], turns: ['Paid.'] });
    for (const [index, log] of sample.entries()) {
      const checkpoint = {
        v: 4,
        id: `0000000${index}-0000-6000-8000-000000000000`,
        ts: '2020-01-01T00:00:00Z',
        channel_values: { log },
        channel_versions: { log: index + 1 },
        versions_seen: {},
      };
      await server.checkpointer.put({ configurable: { thread_id: '[null,"thread"]', checkpoint_ns: '' } }, checkpoint, {
        source: 'loop',
        step: index,
        parents: {},
      });
    }
    const [{ id }] = await server.handler.audit({ threadId: 'thread' });
    await server.run({ ...hi('m1'), resume: [{ interruptId: id, status: 'resolved', payload: { approved: true } }] });
    expect(toolResults(server.model.requests[0])).toEqual([{ receipt: { status: 'done', result: 'pay 1' } }]);
  });
});
