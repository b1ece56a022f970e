import { describe, expect, test } from 'vitest';
import { totalOf } from '../../src/agent/context-window.ts';
import { Thread } from '../../src/agent/thread.ts';
import { estimateTokens } from '../../src/util/tokens.ts';
import { add, deferred, digestIn, lastDigest, listPort, storeCall, testAgent } from '../support/agent.js';

const refusal = (message, code) => Response.json({ error: { message, code } }, { status: 400 });
const overflow = () => refusal('Too long.', 'context_length_exceeded');
const textOf = ({ messages }) => messages.map(({ content }) => content).join('\n');

/** An agent whose model answers each message with `calls` and then a word, and a request for a summary with `summary`. */
function chat({ calls = [add('a')], summary = () => 'The summary.', usage, ports, ...options } = {}) {
  const answer = (request) => {
    if (!request.tools) return summary(request);
    const isAsked = request.messages.at(-1).role === 'user';
    return { ...(isAsked && calls.length ? { calls } : { text: 'Ok.' }), usage: usage?.(request) };
  };
  const setup = testAgent({ ports: ports ?? [listPort().port], turns: Array(200).fill(answer), ...options });
  return {
    ...setup,
    asked: () => setup.model.requests.filter(({ tools }) => tools),
    async talk(times, padding = '话'.repeat(200)) {
      for (let i = 0; i < times; i++)
        expect(await setup.send(`Message ${i}. ${padding}`)).toMatchObject({ status: 'done' });
    },
  };
}

test('a Chinese character counts as a token, and English as about a token a word', () => {
  expect(estimateTokens('切换到周线，谢谢')).toBe(8);
  expect(estimateTokens('Switch the chart to one week')).toBe(9);
});

describe.each([2000, 4000, 8000])('within %i tokens', (contextTokens) => {
  test('a long thread keeps its first and current messages, and the transcript keeps everything', async () => {
    const { talk, asked, events, thread, outcomes } = chat({ contextTokens });
    await talk(30);
    expect(events('trim').length).toBeGreaterThan(0);
    for (const { budget } of events('request')) expect(totalOf(budget)).toBeLessThanOrEqual(contextTokens);
    asked().forEach((request, index) => {
      expect(estimateTokens(textOf(request))).toBeLessThanOrEqual(contextTokens);
      expect(textOf(request)).toContain('Message 0. 话');
      expect(textOf(request)).toContain(`Message ${index >> 1}. ${'话'.repeat(200)}`);
    });
    expect([thread.messages.length, outcomes()]).toEqual([60, Array(30).fill('done')]);
  });

  test('a result larger than the window is cut, and its receipt still arrives', async () => {
    const tools = [{ name: 'read', description: 'Read.', run: () => '文'.repeat(50_000) }];
    const { talk, results } = chat({ contextTokens, tools, calls: [{ tool: 'read' }] });
    await talk(3, '');
    expect(results().at(-1).receipt).toEqual({ status: 'done', result: expect.stringContaining('50000 characters') });
  });
});

test('a trim leaves the summary and a full digest, and then the prefix holds again', async () => {
  const { talk, asked, model, events } = chat({ contextTokens: 8000 });
  await talk(25);
  const at = model.requests.findIndex(({ tools }) => !tools);
  const [summing, after, later] = model.requests.slice(at);
  expect(textOf(summing)).toContain('Message 2.');
  expect(textOf(after)).not.toContain('Message 2.');
  expect(digestIn(after.messages[1]).summary).toBe('The summary.');
  expect(lastDigest(after).targets).toMatchObject([{ state: {}, actions: { add: { input: { type: 'object' } } } }]);
  expect(later.messages.slice(0, after.messages.length)).toEqual(after.messages);
  expect(events('trim').length).toBeLessThan(asked().length / 10);
});

test('each summary builds on the last, and a long one is cut', async () => {
  const { talk, model, events } = chat({ contextTokens: 3000, summary: () => `So far: ${'长'.repeat(5000)}` });
  await talk(20);
  expect(textOf(model.requests.findLast(({ tools }) => !tools))).toContain('"earlierSummary":"So far: 长');
  expect(estimateTokens(events('trim')[0].summary)).toBeLessThanOrEqual(300);
});

test('when the summary fails, a note says which writes were made and undone', async () => {
  const { talk, asked, agent, thread, settings } = chat({ summary: () => refusal('No.') });
  await talk(2);
  await agent.undo([[...thread.calls.keys()].at(-1)]);
  await talk(1);
  settings.maxMessages = 5;
  await talk(1);
  const { summary, trimmed } = digestIn(asked().at(-2).messages[1]);
  expect([summary, trimmed.note]).toEqual([undefined, expect.stringContaining('removed')]);
  expect(trimmed.writes.map(({ event, status }) => event ?? status)).toEqual(['done', 'done', 'undone', 'done']);
});

test('Stop during a summary trims nothing', async () => {
  const summing = deferred();
  const { talk, send, agent, events, settings } = chat({ summary: () => (summing.resolve(), deferred().promise) });
  await talk(3);
  settings.maxMessages = 5;
  const run = send();
  await summing.promise;
  agent.stop();
  expect([(await run).status, events('trim')]).toEqual(['stopped', []]);
});

test.each([5, 6, 12])('no request holds more than %i messages', async (maxMessages) => {
  const { talk, asked } = chat({ maxMessages });
  await talk(8, '');
  expect(Math.max(...asked().map(({ messages }) => messages.length - 1))).toBeLessThanOrEqual(maxMessages);
});

test.each([6000, 7000, 8000, 9000, 12_000])(
  'reported usage corrects the estimate, within %i',
  async (contextTokens) => {
    const counted = (request) => 2 * estimateTokens(textOf(request) + JSON.stringify(request.tools));
    const { talk, asked } = chat({ contextTokens, usage: (request) => ({ input: counted(request), output: 1 }) });
    await talk(25);
    const largest = Math.max(...asked().map(counted));
    expect(largest).toBeLessThanOrEqual(contextTokens);
    expect(largest).toBeGreaterThan(contextTokens * 0.85);
  },
);

test('usage of zero is not believed', async () => {
  const { talk, events } = chat({ usage: () => ({ input: 0, output: 0 }) });
  await talk(2);
  expect(events('request').at(-1).budget.limit).toBe(32_000);
});

test.each([
  ['once', 'Ok.', 'done'],
  ['twice', overflow, 'failed'],
])(
  'when the provider says %s that the context is too long, it is trimmed and tried once more',
  async (_, last, status) => {
    const turns = [...Array(10).fill('Ok.'), overflow, 'The summary.', last];
    const { send, model, events } = testAgent({ turns });
    for (let i = 0; i < 10; i++) await send('话'.repeat(500));
    expect((await send('The current one')).status).toBe(status);
    const [refused, , again, ...more] = model.requests.slice(10);
    expect(textOf(again).length).toBeLessThan(textOf(refused).length * 0.7);
    expect(textOf(again)).toContain('The current one');
    expect([events('trim').map(({ why }) => why), more]).toEqual([['provider'], []]);
  },
);

test('a message that cannot fit fails at once, says why, and costs the thread nothing', async () => {
  const { talk, send, asked, model } = chat({ calls: [] });
  await talk(3);
  expect((await send('话'.repeat(40_000))).error.message).toMatch(/needs about 4\d{4} tokens.*context-tokens is 32000/);
  expect(model.requests).toHaveLength(3);
  expect((await send('hi')).status).toBe('done');
  expect(textOf(asked().at(-1))).toContain('Message 1.');
});

test('many large late ends do not fill a small window', async () => {
  const work = deferred();
  const run = (_, call) => (call.pending('Loading', work.promise), setup.agent.stop(), '文'.repeat(5000));
  const calls = [{ tool: 'load' }];
  const setup = chat({
    contextTokens: 2000,
    calls,
    tools: [{ name: 'load', description: 'Load.', readOnly: true, run }],
  });
  for (let i = 0; i < 5; i++) await setup.send();
  work.resolve();
  await setup.next('late-end');
  calls.length = 0;
  await setup.talk(1, '');
  expect(lastDigest(setup.asked().at(-1)).updates).toMatchObject(Array(5).fill({ receipt: { status: 'done' } }));
});

test('a state that a kept result shows can be written to after a trim, though the digest leaves it out', async () => {
  const ports = Array.from({ length: 200 }, () => listPort().port);
  const { page, model, send, outcomes, events } = testAgent({ ports, maxMessages: 3 });
  const target = page.targets.list()[0].id;
  const inspect = { calls: [storeCall({ op: 'inspect', target })] };
  model.push(inspect, inspect, 'The summary.', { calls: [add('a', target)] }, 'The summary.', 'Ok.');
  await send();
  expect([outcomes(), events('trim').length]).toEqual([['done', 'done', 'done'], 2]);
});

test('a reopened thread has the same window', async () => {
  const first = chat({ contextTokens: 3000 });
  await first.talk(10);
  const thread = new Thread({ events: JSON.parse(JSON.stringify(first.thread.events)) });
  const second = chat({ contextTokens: 3000, thread, page: first.page, ports: [], calls: [] });
  const before = first.asked().length;
  await second.send();
  await first.send();
  expect(second.asked()[0]).toEqual(first.asked()[before]);
});
