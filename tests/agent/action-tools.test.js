import { describe, expect, test } from 'vitest';
import { digestIn, lastDigest, listPort, testAgent, toolResults } from '../support/agent.js';
import { BOTH_LOOPS } from '../support/both-loops.js';

const call = (input, tool = 'list_add') => ({ calls: [{ tool, input }] });
const namesIn = ({ tools }) => tools.map((tool) => tool.function.name);

describe.each(BOTH_LOOPS)('with action-tools, in the loop of the %s', (_, agentOf) => {
  const start = (options) => agentOf({ actionTools: true, ...options });

  test('an action is a function with its real schema, which the digest does not repeat', async () => {
    const { port, store } = listPort();
    const { send, model } = start({ ports: [port], turns: [call({ word: 'a' }), 'Done.'] });
    await send();
    const [first, second] = model.requests;
    expect(store.items).toEqual(['a']);
    expect(namesIn(first)).toEqual(['frontend_store', 'list_add', 'list_count']);
    expect(first.tools[1].function.parameters).toEqual(port.actions.add.input);
    expect(lastDigest(first).targets[0]).not.toHaveProperty('actions');
    expect(second.messages[2].tool_calls[0].function).toEqual({ name: 'list_add', arguments: '{"word":"a"}' });
    expect([second.tools, second.messages.slice(0, 2)]).toEqual([first.tools, first.messages]);
  });

  test.each([
    ['invalid_input', () => call({ word: 1 })],
    ['invalid_input', () => ({ calls: [{ name: 'list_add', arguments: '{"word":"a"},"action":"count"' }] })],
    ['conflict', ({ edit }) => (edit([]), call({ word: 'a' }))],
    ['target_gone', ({ store }) => ((store.key = 'B'), call({ word: 'a' }))],
    ['unavailable', ({ port }) => ((port.actions.add.available = () => 'No.'), call({ word: 'a' }))],
  ])('a call is refused with %s', async (code, turn) => {
    const list = listPort();
    const { send, model } = start({ ports: [list.port], turns: [() => turn(list), 'No.'] });
    await send();
    expect([toolResults(model.requests[1])[0].receipt.code, list.store.items]).toEqual([code, []]);
  });

  test('an action that asks first still asks', async () => {
    const { port, store } = listPort({ add: { confirm: true } });
    const { send, next, agent, outcomes } = start({ ports: [port], turns: [call({ word: 'a' }), 'No.'] });
    const run = send();
    agent.answer((await next('approval-request')).call, false);
    await run;
    expect([outcomes(), store.items]).toEqual([['declined'], []]);
  });

  test('among targets of one name, a call must say which it means', async () => {
    const lists = [listPort(), listPort()];
    const { send, model, page } = start({ ports: lists.map(({ port }) => port) });
    model.push(call({ word: 'a' }), call({ word: 'b', _target: page.targets.list()[1].id }), 'Done.');
    await send();
    expect(model.requests[0].tools[1].function.parameters.required).toEqual(['_target', 'word']);
    expect(lists.map(({ store }) => store.items)).toEqual([[], ['b']]);
  });

  test('the functions change only when a new one is needed', async () => {
    const { send, model, page } = start({
      ports: [listPort().port],
      turns: ['1', '2', call({ word: 'a' }, 'dialog_add'), '3', '4'],
    });
    await send();
    const dialog = page.mount(listPort({ name: 'dialog' }).port);
    await send();
    dialog.unmount();
    await send();
    page.mount(listPort({ name: 'dialog' }).port);
    await send();
    const [, opened, ...later] = model.requests;
    expect(namesIn(opened).slice(1)).toEqual(['list_add', 'list_count', 'dialog_add', 'dialog_count']);
    for (const { tools } of later) expect(tools).toEqual(opened.tools);
    expect(toolResults(later.at(-1))[0].receipt.code).toBe('target_gone');
  });
});

test('an action that gets no function keeps its schema in the digest', async () => {
  const tools = [{ name: 'list_add', description: 'A plain tool.', run() {} }];
  const { send, model, settings } = testAgent({
    actionTools: true,
    tools,
    ports: [listPort().port],
    turns: ['1', '2'],
  });
  await send();
  expect(Object.keys(lastDigest(model.requests[0]).targets[0].actions)).toEqual(['add']);
  settings.actionTools = false;
  await send();
  expect(namesIn(model.requests[1])).toEqual(['frontend_store', 'list_add']);
  expect(digestIn(model.requests[1].messages.at(-1)).targets[0].actions.count).toHaveProperty('input');
});
