import { expect, onTestFinished, test, vi } from 'vitest';
import { bodyAt } from '../../src/agent/body-delta.ts';
import { LogLimit } from '../../src/agent/log-limit.ts';
import { Thread } from '../../src/agent/thread.ts';
import { add, listPort, never, testAgent } from '../support/agent.js';

const sizeOf = (value) => JSON.stringify(value).length;

test('a message of 100,000 characters is sent; a longer or an empty one is refused and leaves no trace', async () => {
  const { send, thread } = testAgent({ ports: [listPort().port], turns: ['Ok.'] });
  expect((await send('x'.repeat(100_001))).error).toMatchObject({ message: expect.stringContaining('100000') });
  expect((await send(' \n')).status).toBe('failed');
  expect(thread.events).toEqual([]);
  expect((await send('x'.repeat(100_000))).status).toBe('done');
});

test('the model sees 16,000 characters of a state or a result, and the log 1 MB', async () => {
  const large = { text: 'x'.repeat(2e6) };
  const { port } = listPort({ inspect: () => large, add: { run: () => large } });
  const { send, results, events } = testAgent({ ports: [port], turns: [{ calls: [add('a')] }, 'Ok.'] });
  await send();
  const [[told], [logged]] = [results(), events('receipt')];
  const limits = [
    [told.state, 16_000],
    [told.receipt.result, 16_000],
    [logged.data.state, 1e6],
    [logged.receipt.result, 1e6],
  ];
  for (const [value, limit] of limits) {
    expect(sizeOf(value)).toBeLessThanOrEqual(limit);
    expect(sizeOf(value)).toBeGreaterThan(limit - 200);
    expect(value.text.slice(-50)).toContain('[cut at $.text: 2000000 characters in all]');
  }
});

test.each([
  ['65 calls', { calls: Array(65).fill(add('a')) }, '64 calls'],
  ['over 2 MB', { text: Array(3).fill('x'.repeat(1e6)), calls: [add('a')] }, '2 MB'],
])('a reply of %s fails the run, says why and runs nothing', async (_, reply, limit) => {
  const { port, store } = listPort();
  const { send } = testAgent({ ports: [port], turns: [reply, { calls: Array(64).fill(add('a')) }, 'Ok.'] });
  expect([(await send()).error.message, store.items]).toEqual([expect.stringContaining(limit), []]);
  expect([(await send()).status, store.items.length]).toEqual(['done', 64]);
});

test('120 seconds of silence fail the run, and Retry works', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const { send, agent, next } = testAgent({ turns: [never, 'Ok.'] });
  const run = send();
  await next('request');
  await vi.advanceTimersByTimeAsync(119_999);
  expect(agent.busy).toBe(true);
  await vi.advanceTimersByTimeAsync(1);
  expect((await run).error.kind).toBe('silence');
  expect((await agent.retry()).status).toBe('done');
});

test('past 20 MB old payloads become marked stubs, while messages, receipts and the prefix stay', async () => {
  const tools = [{ name: 'fetch', description: 'Fetch.', run: () => 'x'.repeat(1e6) }];
  const turns = Array(22).fill([{ calls: [{ tool: 'fetch' }] }, 'Ok.']);
  const { send, thread, model, outcomes, events } = testAgent({ tools, turns: turns.flat(), contextTokens: 1e6 });
  thread.writer = { flush: async () => {}, rewrite: vi.fn() };
  for (let run = 0; run < 22; run++) await send();

  expect(sizeOf(thread.events)).toBeLessThan(20e6);
  expect([events('receipt')[0].stubbed, events('receipt')[21].stubbed]).toEqual([true, undefined]);
  expect([thread.messages.length, outcomes()]).toEqual([44, Array(22).fill('done')]);
  expect(thread.writer.rewrite).toHaveBeenCalledOnce();
  expect(bodyAt(thread.events, thread.events.length)).toEqual(model.requests.at(-1));

  const reopened = testAgent({ thread: new Thread({ events: thread.events }), turns: ['Ok.'], contextTokens: 1e6 });
  await reopened.send();
  expect(reopened.model.requests[0].messages.slice(0, -2)).toEqual(model.requests.at(-1).messages);
});

test('after any number of stubbings, a request is rebuilt exactly or not at all', async () => {
  const { send, thread, model } = testAgent({ ports: [listPort({ add: { run() {} } }).port], contextTokens: 4000 });
  const limit = new LogLimit(thread, 150_000);
  for (let run = 0; run < 25; run++) {
    const reply = ({ tools }) => (tools ? { reasoning: 'y'.repeat(2000), calls: [add('x'.repeat(2000))] } : 'Summary.');
    model.push(reply, 'Ok.');
    await send();
    limit.enforce();
    const requests = thread.events.flatMap((event, index) => (event.type === 'request' ? [{ ...event, index }] : []));
    requests.forEach(({ index, body }, n) =>
      expect(bodyAt(thread.events, index)).toEqual(body ? model.requests[n] : {}),
    );
    expect(requests.at(-1).body).toBeDefined();
    expect(sizeOf(thread.events)).toBeLessThan(160_000);
  }
  expect(thread.events.find(({ type }) => type === 'reply')).toMatchObject({ stubbed: true });
});

test('the functions of old digests become stubs, and those on offer stay', () => {
  const thread = new Thread();
  const tool = (name) => ({ name, port: 'list', action: name, description: 'x'.repeat(5000), input: {} });
  for (const name of ['a', 'b', 'c']) thread.append({ type: 'digest', page: {}, actionTools: [tool(name)] });
  new LogLimit(thread, 1000).enforce();
  expect(thread.events.map(({ actionTools }) => actionTools)).toEqual([[], [], [tool('c')]]);
});
