import { describe, expect, it } from 'vitest';
import { chatModel } from '../../src/models/chat.ts';
import { testAgent } from '../support/agent.js';
import { remoteAgent, testServer } from '../support/server-loop.js';
import { exampleApp, SIGNED_IN } from './examples.js';

describe('docs/proxy.md', () => {
  it.each([
    ['hono-app.js', ({ app }) => app.fetch],
    ['app/api/llm/[...path]/route.js', ({ POST }) => POST],
  ])('%s answers a user who is signed in, and no other', async (file, handlerOf) => {
    const example = exampleApp('proxy', ['Hello.']);
    const handler = handlerOf(await example.load(file));
    const fetch = async (...request) => handler(new Request(...request));
    const ask = (headers) =>
      testAgent({ model: async () => chatModel({ endpoint: 'https://shop.test/api/llm', fetch, headers }) }).send();

    expect((await ask()).error.kind).toBe('auth');
    expect((await ask(SIGNED_IN)).text).toBe('Hello.');
    expect(example.model.requests[0].model).toBe('gpt-5');
    expect(example.sent).toMatchObject([
      { url: 'https://api.openai.com/v1/chat/completions', headers: { authorization: 'Bearer sk-example' } },
    ]);
  });
});

describe('docs/server-loop.md', () => {
  it('refunds an order for the user who is signed in, once they approve', async () => {
    const example = exampleApp('server-loop', [{ calls: [{ tool: 'refund', input: { order: 'A7' } }] }, 'Refunded.']);
    const [{ app }, { payments }] = [await example.load('app.js'), await example.load('shop.js')];
    const server = { fetch: async (...request) => app.fetch(new Request(...request)) };
    expect((await remoteAgent(server).send()).error.kind).toBe('auth');

    const client = remoteAgent(server, { headers: SIGNED_IN });
    const result = client.send();
    const { call, question } = await client.next('approval-request');
    expect([question, payments.refunds]).toEqual(['Refund order A7?', []]);
    client.agent.answer(call, true);
    expect((await result).text).toBe('Refunded.');
    expect(payments.refunds).toEqual([['mei', 'A7', { idempotencyKey: expect.any(String) }]]);
  });

  it('simulates its canvas, applies the plan as one batch, and undoes it', async () => {
    const example = exampleApp('server-loop');
    const [{ canvasReducers }, { canvasPort }] = [
      await example.load('canvas-reducers.js'),
      await example.load('canvas-port.js'),
    ];
    const empty = { nextId: 1, modules: [] };
    const store = { state: empty, revision: 0, save: (state) => ((store.state = state), store.revision++) };
    const add = (kind) => ({ calls: [{ target: 'canvas', action: 'addModule', input: { kind } }] });
    const turns = [add('oscillator'), add('filter'), 'Added.'];
    const client = remoteAgent(testServer({ reducers: { canvas: canvasReducers }, turns }), {
      ports: [canvasPort(store)],
    });

    expect((await client.send()).text).toBe('Added.');
    expect(store.state.modules.map(({ id }) => id)).toEqual(['oscillator-1', 'filter-2']);
    await client.agent.undo(client.events('batch')[0].calls.slice(0, 1));
    expect(store.state.modules).toEqual([]);
  });
});
