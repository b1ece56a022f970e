// Rule 6.
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { add, deferred, listPort, testAgent } from '../support/agent.js';

/** Resolves once the first approval is open. */
async function ask(action = { confirm: true }, { calls = [add('a')], ...options } = {}) {
  const list = listPort({ add: action });
  const setup = testAgent({ ports: [list.port], turns: [{ calls }, 'Ok.'], ...options });
  const result = setup.send();
  const asked = await setup.next('approval-request');
  const answer = (approved) => (setup.agent.answer(asked.call, approved), result);
  return { ...list, ...setup, result, asked, answer };
}

test('the card has the question, the target and the validated input, and nothing runs until Approve', async () => {
  const input = z.object({ word: z.string().toUpperCase() });
  const { asked, store, answer, agent } = await ask({ input, confirm: ({ word }) => `Add ${word}?` });
  expect(asked).toMatchObject({ question: 'Add A?', input: { word: 'A' }, subject: { target: { title: 'List A' } } });
  agent.answer('another call', true);
  await new Promise(setImmediate);
  expect(store.items).toEqual([]);
  await answer(true);
  expect(store.items).toEqual(['A']);
});

test('Decline refuses the call, skips later writes and lets the model answer', async () => {
  const { answer, outcomes, store } = await ask(undefined, { calls: [add('a'), add('b')] });
  expect(await answer(false)).toEqual({ status: 'done', text: 'Ok.' });
  expect([outcomes(), store.items]).toEqual([['declined', 'skipped'], []]);
});

test.each(['no', 'yes, approve'])('typing "%s" declines, and the message is sent', async (text) => {
  const { send, result, results, model, store } = await ask();
  expect(await send(text)).toEqual({ status: 'done', text: 'Ok.' });
  expect([(await result).status, results()[0].receipt.code, store.items]).toEqual(['stopped', 'declined', []]);
  // The user's time comes before the text whenever the minute has changed.
  const { role, content } = model.requests[1].messages.at(-1);
  expect([role, content.split('\n').at(-1)]).toEqual(['user', text]);
});

test.each([
  ['target_gone', ({ store }) => (store.key = 'B')],
  ['conflict', ({ store }) => store.revision++],
  ['unavailable', ({ port }) => (port.actions.add.available = () => false)],
  ['unavailable', ({ port }) => (port.actions.add = { ...port.actions.add, available: () => false })],
  ['unknown_action', ({ port }) => delete port.actions.add],
])('everything is checked again after the wait: %s', async (code, change) => {
  const setup = await ask();
  change(setup);
  await setup.answer(true);
  expect([setup.outcomes(), setup.events('call-start'), setup.store.items]).toEqual([[code], [], []]);
});

test.each([
  ['withdrawn', () => [], 'unknown_tool'],
  ['bound again', (tool) => [{ ...tool }], 'done'],
  ['bound again as unavailable', (tool) => [{ ...tool, available: () => 'The cart is empty.' }], 'unavailable'],
])('a tool that is %s during the wait', async (_, toolsNow, outcome) => {
  const tool = { name: 'pay', description: 'Pay.', confirm: true, run() {} };
  const { settings, answer, outcomes } = await ask({}, { tools: [tool], calls: [{ tool: 'pay' }] });
  settings.tools = toolsNow(tool);
  await answer(true);
  expect(outcomes()).toEqual([outcome]);
});

test('a policy sees writes only, and can ask about them', async () => {
  const confirm = vi.fn(({ name, target, input }) => `${name} ${input.word} to ${target.title}?`);
  const { asked, answer } = await ask({}, { confirm, calls: [{ target: 'list', action: 'count' }, add('a')] });
  await answer(true);
  expect(asked.question).toBe('add a to List A?');
  expect(confirm).toHaveBeenCalledOnce();
});

test.each([
  ['a policy says no need', { confirm: true }, () => false],
  ['the rule throws', { confirm: () => JSON.parse('') }, undefined],
  ['the rule is async', { confirm: async () => false }, undefined],
])('the user is asked though %s', async (_, action, confirm) => {
  const { answer, outcomes } = await ask(action, { confirm });
  await answer(false);
  expect(outcomes()).toEqual(['declined']);
});

test('a repeat asks first while the outcome is unknown, on that target only', async () => {
  const [started, save] = [deferred(), deferred()];
  const { port } = listPort({ add: { run: () => (started.resolve(), save.promise) } });
  const ports = [port, listPort({ name: 'other' }).port];
  const { agent, send, next, model, outcomes, events } = testAgent({ ports, turns: [{ calls: [add('a')] }] });
  void send();
  await started.promise;
  agent.stop();

  model.push({ calls: [add('a', 'other'), add('a')] }, 'Ok.');
  const second = send();
  agent.answer((await next('approval-request')).call, false);
  await second;
  save.resolve();
  await next('late-end');
  model.push({ calls: [add('a')] }, 'Ok.');
  await send();

  expect(outcomes()).toEqual(['stopped', 'done', 'declined', 'done']);
  expect(events('approval-request')).toMatchObject([{ why: 'repeat' }]);
});
