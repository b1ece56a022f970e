// Rule 8: what a thread says after a reload.
import { expect, test } from 'vitest';
import { recover } from '../../src/agent/recover.ts';
import { Thread } from '../../src/agent/thread.ts';
import { add, lastDigest, listPort, never, testAgent } from '../support/agent.js';

/** A new page and agent, with nothing but `events`. */
function reload(events, { turns = ['Ok.'], port: fields, ...options } = {}) {
  const thread = new Thread({ events: JSON.parse(JSON.stringify(events)) });
  recover(thread, options);
  const list = listPort(fields);
  return { ...list, ...testAgent({ thread, ports: [list.port], turns }) };
}

/** The log of a run of two approved calls, which are then undone. */
async function wholeLog() {
  const { port } = listPort({ add: { confirm: true } });
  const { send, agent, thread } = testAgent({ ports: [port], turns: [{ calls: [add('a'), add('b')] }, 'Ok.'] });
  thread.subscribe(({ type, call }) => type === 'approval-request' && agent.answer(call, true));
  await send();
  await agent.undo([...thread.calls.keys()]);
  return thread.events;
}

const upTo = (events, type) => events.slice(0, events.findIndex((event) => event.type === type) + 1);

test('a reload after any event leaves a thread that goes on, runs nothing and needs no second recovery', async () => {
  const events = await wholeLog();
  for (let length = 0; length <= events.length; length++) {
    const { thread, send, store, agent } = reload(events.slice(0, length));
    expect(reload(thread.events).thread.events).toHaveLength(thread.events.length);
    expect([(await send()).status, store.items]).toEqual(['done', []]);
    expect([...thread.calls.keys()].some((call) => agent.canUndo(call))).toBe(false);
  }
});

test.each([
  ['reply', false, ['cancelled', 'cancelled']],
  ['approval-request', false, ['cancelled', 'cancelled']],
  ['call-start', false, ['interrupted', 'cancelled']],
  ['receipt', false, ['done', 'cancelled']],
  ['reply', true, ['interrupted', 'interrupted']],
])('stored up to the first %s (known to be incomplete: %s), the calls are %j', async (type, incomplete, expected) => {
  const { outcomes, thread } = reload(upTo(await wholeLog(), type), { incomplete });
  expect(outcomes()).toEqual(expected);
  expect(thread.events.at(-1)).toMatchObject({ type: 'run-end', status: 'stopped', interrupted: true });
});

test('an undo that had started is unknown', async () => {
  const { events } = reload(upTo(await wholeLog(), 'undo-start'));
  expect(events('undo')).toMatchObject([{ receipt: { status: 'unknown', code: 'interrupted' } }]);
});

test('pending work is unknown, and the model learns that and that the old ids are gone', async () => {
  const { port } = listPort({ add: { run: (_, call) => call.pending('Loading', never()) } });
  const watcher = { onProgress: () => first.agent.stop() };
  const first = testAgent({ ports: [port], turns: [{ calls: [add('a')] }], watcher });
  await first.send();
  expect(first.outcomes()).toEqual(['pending']);

  const { send, model } = reload(first.thread.events);
  await send();
  expect(lastDigest(model.requests[0])).toMatchObject({
    gone: [first.page.targets.list()[0].id],
    updates: [{ event: 'ended', receipt: { status: 'unknown', code: 'interrupted' } }],
  });
});

test.each([
  ['A', 1],
  ['B', 0],
])('a repeat of an interrupted write on list %s asks %i times', async (key, times) => {
  const turns = [{ calls: [add('a'), add('b')] }, 'Ok.'];
  const { send, thread, agent, store } = reload(upTo(await wholeLog(), 'call-start'), {
    turns,
    port: { key: () => key },
  });
  const asked = [];
  thread.subscribe(({ why, call }) => why === 'repeat' && (asked.push(call), agent.answer(call, true)));
  await send();
  expect([asked.length, store.items]).toEqual([times, ['a', 'b']]);
});

test('a write that may have run though its start was never stored is named, and its repeat asks', async () => {
  const { send, thread, agent, store, events } = reload(upTo(await wholeLog(), 'reply'), {
    turns: [{ calls: [add('a')] }, 'Ok.'],
    incomplete: true,
  });
  expect(events('receipt')[0].subject).toEqual({ op: 'invoke', name: 'add', write: true });
  thread.subscribe(({ why, call }) => why === 'repeat' && agent.answer(call, false));
  await send();
  expect([events('approval').length, store.items]).toEqual([1, []]);
});

test('a plain tool whose outcome a reload left unknown asks at every repeat', async () => {
  const tools = [{ name: 'pay', description: 'Pay.', run() {} }];
  const turns = [{ calls: [{ tool: 'pay' }, { tool: 'pay' }] }, 'Ok.'];
  const first = testAgent({ tools, turns });
  await first.send();

  const { send, settings, thread, agent, events } = reload(upTo(first.thread.events, 'call-start'), { turns });
  settings.tools = tools;
  thread.subscribe(({ why, call }) => why === 'repeat' && agent.answer(call, true));
  await send();
  expect(events('approval')).toHaveLength(2);
});
