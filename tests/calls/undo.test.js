// Rule 7.
import { expect, test } from 'vitest';
import { add, deferred, lastDigest, listPort, testAgent } from '../support/agent.js';

async function afterAdding(words, fields) {
  const list = listPort(fields);
  const setup = testAgent({ ports: [list.port], turns: [{ calls: words.map((word) => add(word)) }, 'Ok.'] });
  await setup.send();
  const calls = [...setup.thread.calls.keys()];
  const undo = async (which = calls) => (await setup.agent.undo(which)).map(({ status, code }) => code ?? status);
  return { ...list, ...setup, calls, undo };
}

const PORTS = [
  ['a revision', {}],
  ['no revision', { revision: undefined }],
];

test.each(PORTS)(
  'with %s, a run is undone newest first and once, unasked, and the model is told',
  async (_, fields) => {
    const { undo, calls, events, store, agent, model, send } = await afterAdding(['a', 'b', 'c'], fields);
    expect(await Promise.all([undo(), undo()])).toEqual([['done', 'done', 'done'], []]);
    expect(events('undo').map(({ call }) => call)).toEqual(calls.toReversed());
    expect([store.items, agent.canUndo(calls[0])]).toEqual([[], false]);

    model.push('Ok.');
    await send();
    expect(lastDigest(model.requests[2])).toMatchObject({
      targets: [{ state: { items: [] } }],
      updates: Array(3).fill({ event: 'undone', action: 'add', receipt: { status: 'done' } }),
    });
  },
);

test.each(PORTS)('with %s, undo asks first when the target has changed', async (_, fields) => {
  const { undo, edit, thread, agent, store } = await afterAdding(['a'], fields);
  const answers = [false, true];
  thread.subscribe(({ why, call }) => why === 'undo' && agent.answer(call, answers.shift()));
  edit(['a', 'mine']);
  expect([await undo(), store.items]).toEqual([['declined'], ['a', 'mine']]);
  expect([await undo(), store.items]).toEqual([['done'], []]);
});

test('undo never reaches a successor', async () => {
  const { undo, store, agent, calls } = await afterAdding(['a']);
  store.key = 'B';
  expect([await undo(), store.items, agent.canUndo(calls[0])]).toEqual([['target_gone'], ['a'], false]);
});

test('a revert that fails keeps older calls as they are, and can be tried again', async () => {
  const reverted = [];
  let broken = true;
  const run = ({ word }, call) =>
    call.undo(() => (broken ? Promise.reject(new Error('Offline')) : reverted.push(word)));
  const { undo } = await afterAdding(['a', 'b'], { add: { run } });
  expect(await undo()).toEqual(['failed']);
  broken = false;
  expect([await undo(), reverted]).toEqual([
    ['done', 'done'],
    ['b', 'a'],
  ]);
});

test('undo waits for the run under way', async () => {
  const { undo, model, send, store, next } = await afterAdding(['a']);
  const reply = deferred();
  model.push(() => reply.promise);
  void send();
  const undone = undo();
  await next('request');
  expect(store.items).toEqual(['a']);
  reply.resolve('Ok.');
  expect([await undone, store.items]).toEqual([['done'], []]);
});

test('a call whose run threw offers no undo', async () => {
  const run = (_, call) => (call.undo(() => {}), Promise.reject(new Error('No')));
  const { agent, calls } = await afterAdding(['a'], { add: { run } });
  expect(agent.canUndo(calls[0])).toBe(false);
});

test('follow-up work can give the way to undo', async () => {
  let reverted = false;
  const saved = () => new Promise(setImmediate);
  const run = (_, call) =>
    call.pending(
      'Saving',
      saved().then(() => call.undo(() => (reverted = true))),
    );
  const { undo } = await afterAdding(['a'], { add: { run } });
  expect([await undo(), reverted]).toEqual([['done'], true]);
});
