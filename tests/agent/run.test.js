import { expect, onTestFinished, test, vi } from 'vitest';
import { bodyAt } from '../../src/agent/body-delta.ts';
import { seedEvents, Thread } from '../../src/agent/thread.ts';
import { usableTools } from '../../src/targets/check-port.ts';
import { add, deferred, digestIn, listPort, never, testAgent } from '../support/agent.js';

const refusal = () => Response.json({ error: { message: 'Refused.' } }, { status: 400 });

test('a task takes two requests, and the log holds every stage', async () => {
  const { port, store } = listPort();
  const turns = [{ calls: [add('tea')], usage: { input: 900, output: 9 } }, 'Added.'];
  const { send, thread, results, events } = testAgent({ ports: [port], turns });

  expect(await send('Add tea')).toEqual({ status: 'done', text: 'Added.' });
  expect(store.items).toEqual(['tea']);
  expect(results()).toEqual([{ receipt: { status: 'done' }, state: { items: ['tea'] } }]);
  expect(thread.events.map(({ type }) => type).join(' ')).toBe(
    'message run-start digest request reply call-start receipt digest request reply run-end',
  );
  expect(events('request')).toMatchObject([
    { step: 1, messages: 2 },
    { step: 2, messages: 4 },
  ]);
  expect(events('reply')).toMatchObject([{ kind: 'calls', usage: { input: 900, output: 9 } }, { kind: 'text' }]);
  expect(events('receipt')).toMatchObject([
    { subject: { name: 'add' }, input: { word: 'tea' }, duration: expect.any(Number) },
  ]);
});

test('text streams to the watcher', async () => {
  const drafts = [];
  await testAgent({ turns: [{ text: ['你', '好'] }], watcher: { onDraft: ({ text }) => drafts.push(text) } }).send();
  expect(drafts).toEqual(['你', '你好']);
});

test.each([
  [undefined, 10],
  [2, 2],
])('with max-steps %s a run makes %i requests, and the next message works', async (maxSteps, count) => {
  const turns = [...Array(count).fill({ calls: [add('a')] }), 'Hello.'];
  const { send, model } = testAgent({ ports: [listPort().port], turns, maxSteps });
  expect([(await send()).status, model.requests.length]).toEqual(['step-limit', count]);
  expect((await send()).text).toBe('Hello.');
});

test('Retry repeats only the model request, with the page as it is now', async () => {
  const { port, store, edit } = listPort();
  const { send, agent, results } = testAgent({ ports: [port], turns: [{ calls: [add('a')] }, refusal(), 'Added.'] });
  expect(await send()).toMatchObject({ status: 'failed', error: { message: 'Refused.' } });
  edit([...store.items, 'mine']);
  expect(await agent.retry()).toEqual({ status: 'done', text: 'Added.' });
  expect(results()).toMatchObject([{ page: { targets: [{ state: { items: ['a', 'mine'] } }] } }]);
  expect((await agent.retry()).error.message).toBe('There is no failed request to retry.');
});

test.each([
  ['a failed request', refusal],
  ['an empty reply', () => ''],
])('a message after %s makes a valid request, with the page shown once', async (_, turn) => {
  const { send, model } = testAgent({ ports: [listPort().port], turns: [turn, 'Hello.'] });
  await send();
  expect((await send()).status).toBe('done');
  expect(model.requests[1].messages.filter(digestIn)).toHaveLength(1);
});

test('a message sent during a run waits its turn, and settings are read at each step', async () => {
  const reply = deferred();
  const { send, agent, model, thread, settings, next } = testAgent({ turns: [() => reply.promise, 'Two.'] });
  const runs = [send('1'), send('2')];
  await next('request');
  expect(agent.queue).toEqual([{ text: '2' }]);
  settings.instructions = 'Be kind.';
  reply.resolve('One.');
  await Promise.all(runs);
  expect(thread.messages.map(({ content }) => content)).toEqual(['1', 'One.', '2', 'Two.']);
  expect(model.requests.map(({ messages }) => messages[0].content.endsWith('Be kind.'))).toEqual([false, true]);
});

test('Stop gives back the messages that were waiting', async () => {
  const { send, agent, thread } = testAgent({ model: never });
  const runs = [send('1'), send('2')];
  expect(agent.stop()).toEqual([{ text: '2' }]);
  expect((await Promise.all(runs)).map(({ status }) => status)).toEqual(['stopped', 'stopped']);
  expect(thread.messages).toEqual([{ role: 'user', content: '1' }]);
});

test('a listener that throws costs no call its receipt, and no other listener its event', async () => {
  const error = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => error.mockRestore());
  const { send, thread, outcomes } = testAgent({ ports: [listPort().port], turns: [{ calls: [add('a')] }, 'Ok.'] });
  const heard = [];
  thread.subscribe(({ type }) => type === 'call-start' && JSON.parse(''));
  thread.subscribe((event) => heard.push(event));
  expect([(await send()).status, outcomes(), heard]).toEqual(['done', ['done'], thread.events]);
  expect(error).toHaveBeenCalledOnce();
});

test('a thread can be seeded with roles in any order, and a wrong seed is named', async () => {
  const seed = ['assistant', 'assistant', 'user', 'user'].map((role, i) => ({ role, content: `Seed ${i}` }));
  const { send, model } = testAgent({ thread: new Thread({ events: seedEvents(seed) }), turns: ['Ok.'] });
  await send();
  expect(JSON.stringify(model.requests[0])).toMatch(/Seed 0.*Seed 1.*Seed 2.*Seed 3/);
  expect(() => seedEvents([seed[0], { role: 'system', content: '' }])).toThrow('messages[1]');
});

test('a direct call goes through the same stages, and stays out of the history', async () => {
  const { agent, page, send, results } = testAgent({ ports: [listPort().port], turns: ['Ok.'] });
  const args = { op: 'invoke', target: page.targets.list()[0].id, action: 'add' };
  const call = (input) => agent.call({ name: 'frontend_store', arguments: { ...args, input }, source: 'test' });
  expect((await call({ word: 1 })).receipt.code).toBe('invalid_input');
  expect((await call({ word: 'a' })).data).toEqual({ state: { items: ['a'] } });
  await send();
  expect(results()).toEqual([]);
});

test('each request can be rebuilt exactly from the log, which holds a message only once', async () => {
  const turns = [{ calls: [add('a')] }, 'One.', refusal(), 'Two.'];
  const { send, agent, thread, model, settings, events } = testAgent({ ports: [listPort().port], turns });
  await send('A singular message');
  settings.tools = [{ name: 'tool', description: 'A tool.', run() {} }];
  await send();
  await agent.retry();
  const stored = JSON.parse(JSON.stringify(thread.events));
  expect(stored.flatMap(({ type }, i) => (type === 'request' ? [bodyAt(stored, i)] : []))).toEqual(model.requests);
  expect(JSON.stringify(events('request')).match(/singular/g)).toHaveLength(1);
});

test('a tool that cannot be offered is left out, with what is wrong', () => {
  const tool = (name, fields) => ({ name, description: 'A tool.', run() {}, ...fields });
  const problems = [];
  const tools = [tool('a'), tool('a'), tool('frontend_store'), tool(' '), tool('b', { run: undefined })];
  expect(usableTools(tools, (problem) => problems.push(problem))).toEqual([tools[0]]);
  expect(problems.join('\n')).toMatch(/"a".*taken.*\n.*taken.*\n.*" " needs a "name".*\n.*"b" has no "run"/);
});
