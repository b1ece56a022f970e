// Every shape of request, sent to a real llama.cpp server with the smallest model.
import { MemorySaver } from '@langchain/langgraph';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { openTradingBench } from '../../demo/eval/trading-bench.ts';
import { startModel } from '../../scripts/model/server.js';
import { createSession } from '../../src/session/index.ts';
import { AGENT_URL, localAgent } from '../support/server-loop.js';
import { calling, saying, steered } from './steering.js';

let server;
const log = [];

beforeAll(async () => {
  server = await startModel('smollm2-135m', { flags: ['--port', '0'], onLog: (line) => log.push(line) });
});
afterAll(() => server?.stop());

const isGenerating = async () => (await (await fetch(new URL('/slots', server.url))).json())[0].is_processing;

/** A session whose requests are steered in turn. Its tool has one valid input, so a forced call is always the same. */
function open({ loop, api }, turns, { maxMessages, ...settings } = {}) {
  const runs = [];
  const input = { type: 'object', properties: { colour: { type: 'string', enum: ['red'] } }, required: ['colour'] };
  const tools = [{ name: 'paint', description: 'Paint the wall.', input, run: (input) => (runs.push(input), '红色') }];
  const { fetch, bodies } = steered(turns);
  const model = { maxOutputTokens: 100, api, model: server.name, fetch, maxMessages };

  function throughServerLoop() {
    const agent = localAgent({ ...model, upstream: server.url, checkpointer: new MemorySaver() });
    return { api: 'ag-ui', endpoint: AGENT_URL, fetch: (url, init) => agent(new Request(url, init)) };
  }

  const transport = loop === 'server' ? throughServerLoop() : { ...model, endpoint: server.url };
  const session = createSession({ ...transport, ports: [], tools, ...settings });
  onTestFinished(() => session.close());
  return { session, runs, bodies, logged: (type) => session.events.filter((event) => event.type === type) };
}

describe.each([
  { loop: 'page', api: 'chat' },
  { loop: 'page', api: 'responses' },
  { loop: 'server', api: 'chat' },
  { loop: 'server', api: 'responses' },
])('the $loop loop, through $api', (route) => {
  it('runs a streamed call once, sends its receipt back, and goes on to another message', async () => {
    const { session, runs, bodies, logged } = open(route, [calling('paint'), saying('已刷好。'), saying('Yes.')]);
    expect(await session.send('Paint the wall.')).toEqual({ status: 'done', text: '已刷好。' });
    expect(await session.send('Is it red?')).toEqual({ status: 'done', text: 'Yes.' });

    expect(runs).toEqual([{ colour: 'red' }]);
    expect(logged('receipt').map(({ receipt }) => receipt)).toEqual([{ status: 'done', result: '红色' }]);
    expect(JSON.stringify(bodies[1])).toContain('红色');
  });

  it('trims the history to a summary, and goes on', async () => {
    const turns = ['One.', 'Two.', 'They counted.', 'Three.'].map(saying);
    const { session, bodies } = open(route, turns, { maxMessages: 4 });
    await session.send('Count the apples.');
    await session.send('Count the pears.');
    expect(await session.send('Count the plums.')).toEqual({ status: 'done', text: 'Three.' });
    expect(JSON.stringify(bodies.at(-1))).toContain('They counted.');
    expect(JSON.stringify(bodies.at(-1))).not.toContain('One.');
  });

  it('frees the server at Stop, and takes the next message', async () => {
    const endless = (body) => ({ ...body, tool_choice: 'none', grammar: 'root ::= "word " root', n_predict: 7000 });
    const { session } = open(route, [endless, saying('Yes.')]);
    const run = session.send('Go on and on.');
    await expect.poll(() => JSON.stringify(session.state.messages)).toContain('word word');
    expect(await isGenerating()).toBe(true);
    session.stop();
    expect((await run).status).toBe('stopped');
    await expect.poll(isGenerating, { timeout: 10_000 }).toBe(false);
    expect(await session.send('Are you there?')).toEqual({ status: 'done', text: 'Yes.' });
  });

  it("recognises the server's refusal of a prompt that is too long, and keeps the thread usable", async () => {
    const { session } = open(route, Array(4).fill(saying('Yes.')));
    // The model's tokenizer takes each digit alone, so these pass its 8,192 tokens.
    expect((await session.send('1234567890'.repeat(900))).error).toMatchObject({ kind: 'context_overflow' });
    expect((await session.send('Are you there?')).status).toBe('done');
  });
});

it.each(['chat', 'responses'])("reads all of the earlier request from the server's cache, through %s", async (api) => {
  const { session, logged } = open({ loop: 'page', api }, [saying('One.'), saying('Two.')]);
  await session.send('Count the apples.');
  await session.send('Count the pears.');
  const [first, second] = logged('reply').map(({ usage }) => usage);
  expect(first.input).toBeGreaterThan(0);
  expect(second.cached).toBeGreaterThanOrEqual(first.input);
});

it("builds a grammar from the schemas of all the demo's tools and actions", async () => {
  const { ports, tools } = await openTradingBench();
  const briefly = (body) => ({ ...body, max_tokens: 1 });
  const { session, bodies } = open({ loop: 'page', api: 'chat' }, [briefly], { ports, tools, actionTools: true });
  expect((await session.send('Show weekly candles.')).error).toBeUndefined();
  expect(bodies[0].tools.map((tool) => tool.function.name)).toContain('chart_draw');
  // The server says so only in its log, and then goes on with no grammar for any tool.
  expect(log.filter((line) => /failed to parse grammar/.test(line))).toEqual([]);
});
