// Rules 1 to 5 of a call, and every refusal.
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { add, deferred, lastDigest, listPort, never, storeCall, testAgent } from '../support/agent.js';

/** Runs one reply's calls on a list. `meanwhile` happens between the model's request and its reply. */
async function play(calls, { port: fields, meanwhile, ...options } = {}) {
  const list = listPort(fields);
  const reply = () => {
    meanwhile?.({ ...list, ...setup });
    return { calls: typeof calls === 'function' ? calls(setup.page.targets.list()[0]?.id) : calls };
  };
  const setup = testAgent({ ports: [list.port], turns: [reply, 'Ok.'], ...options });
  expect((await setup.send()).status).toBe('done');
  return { ...list, ...setup };
}

const fails = () => {
  throw new Error('Disk full');
};

describe('the right instance', () => {
  test('a call made after the key changed is refused, and lists the successor', async () => {
    const { store, results, page } = await play([add('a')], { meanwhile: ({ store }) => (store.key = 'B') });
    const [{ receipt, targets, state }] = results();
    expect(receipt).toMatchObject({ status: 'refused', code: 'target_gone' });
    expect(targets).toEqual([
      { id: page.targets.list()[0].id, name: 'list', title: 'List B', description: 'A list of words.' },
    ]);
    expect([state, store.items]).toEqual([undefined, []]);
  });

  test.each([
    ['its id', add('a')],
    ["its port's name", storeCall({ op: 'invoke', target: 'list', action: 'add', input: { word: 'a' } })],
  ])('a replaced target is gone when called by %s', async (_, call) => {
    const successor = listPort();
    const meanwhile = ({ mountings, page }) => {
      mountings[0].unmount();
      page.mount(successor.port);
    };
    const { outcomes, store } = await play([call], { meanwhile });
    expect(outcomes()).toEqual(['target_gone']);
    expect([store.items, successor.store.items]).toEqual([[], []]);
  });

  test('a target that leaves while its action runs does not decide the receipt or pass later calls on', async () => {
    let key = 'A';
    const run = vi.fn(() => (key = 'B'));
    const { results, outcomes } = await play([add('a'), add('b')], { port: { key: () => key, add: { run } } });
    expect(results()[0]).toEqual({ receipt: { status: 'done', result: 'B' } });
    expect(outcomes()).toEqual(['done', 'target_gone']);
    expect(run).toHaveBeenCalledOnce();
  });

  test('a target that leaves while the start is being stored is not touched', async () => {
    const meanwhile = ({ thread, store }) => (thread.writer = { flush: async () => void (store.key = 'B') });
    const { outcomes, store } = await play([add('a')], { meanwhile });
    expect([outcomes(), store.items]).toEqual([['target_gone'], []]);
  });
});

describe('order', () => {
  test('calls run in order, each on the state that the last one left', async () => {
    const { results } = await play(['A', 'B', 'C'].map((word) => add(word)));
    expect(results().map(({ state }) => state.items.join(''))).toEqual(['A', 'AB', 'ABC']);
  });

  test('nine calls run nine times, however often the history is sent again', async () => {
    const run = vi.fn();
    const { model, send } = await play(Array(9).fill(add('a')), { port: { add: { run } } });
    model.push('Two.', 'Three.');
    await Promise.all([send(), send()]);
    expect(new Set(run.mock.calls.map(([, call]) => call.id)).size).toBe(9);
    expect(run).toHaveBeenCalledTimes(9);
  });

  test('after a failed write the later writes are skipped, and reads still run', async () => {
    const submit = { name: 'submit', description: 'Submit.', run: vi.fn() };
    const calls = [add('a'), { target: 'list', action: 'count' }, { tool: 'submit' }, add('b')];
    const { outcomes, results } = await play(calls, { port: { add: { run: fails } }, tools: [submit] });
    expect(outcomes()).toEqual(['failed', 'done', 'skipped', 'skipped']);
    expect(results()[0]).toEqual({
      receipt: { status: 'failed', message: expect.stringContaining('"Disk full"') },
      state: { items: [] },
    });
    expect(submit.run).not.toHaveBeenCalled();
  });

  test('a refused write skips later writes too, and a failed read does not', async () => {
    const tools = [{ name: 'look', description: 'Look.', readOnly: true, run: fails }];
    const { outcomes } = await play([{ tool: 'look' }, add('a'), add(1), add('b')], { tools });
    expect(outcomes()).toEqual(['failed', 'done', 'invalid_input', 'skipped']);
  });
});

describe('refusals carry what the next try needs', () => {
  test('unknown_tool', async () => {
    const { results, model, send } = await play([{ name: '删除 all', arguments: '{}' }]);
    expect(results()).toMatchObject([{ receipt: { code: 'unknown_tool' }, tools: ['frontend_store'] }]);
    model.push('Hello.');
    expect(await send('hi')).toEqual({ status: 'done', text: 'Hello.' });
  });

  test.each(['remove', 'constructor', '__proto__'])('unknown_action: %s', async (action) => {
    const [{ receipt, actions }] = (await play([{ target: 'list', action }])).results();
    expect([receipt.code, Object.keys(actions)]).toEqual(['unknown_action', ['add', 'count']]);
  });

  test.each([
    ['false', () => false, 'not available'],
    ['a reason', () => 'Still loading', '"Still loading"'],
    ['an error', fails, 'Disk full'],
    ['a promise', async () => true, 'must not be async'],
  ])('unavailable: available() gives %s after the model saw the action', async (_, later, words) => {
    let available = () => true;
    const port = { add: { available: () => available() } };
    const { results, store } = await play([add('a')], { port, meanwhile: () => (available = later) });
    expect(results()[0].receipt).toMatchObject({ code: 'unavailable', message: expect.stringContaining(words) });
    expect(store.items).toEqual([]);
  });

  const rows = z.strictObject({ '周 期': z.array(z.strictObject({ n: z.number() })) });
  test.each([
    ['JSON Schema', z.toJSONSchema(rows)],
    ['zod', rows],
  ])('invalid_input names the failing path and no other: %s', async (_, input) => {
    const call = { target: 'list', action: 'add', input: { '周 期': [{ n: 1 }, { n: 'two' }] } };
    const [{ receipt, issues, schema }] = (await play([call], { port: { add: { input } } })).results();
    expect(receipt.code).toBe('invalid_input');
    expect(issues).toEqual([{ path: '$.周 期[1].n', message: expect.stringContaining('number') }]);
    expect(schema.required).toEqual(['周 期']);
  });

  test('invalid_input names a field that is not allowed', async () => {
    const input = { type: 'object', properties: { word: { type: 'string' } }, additionalProperties: false };
    const call = { target: 'list', action: 'add', input: { word: 'a', colour: 'red' } };
    const [{ issues }] = (await play([call], { port: { add: { input } } })).results();
    expect(issues).toHaveLength(1);
    expect(JSON.stringify(issues)).toContain('colour');
  });

  test('run gets the value that the schema made, and a frozen schema is left alone', async () => {
    const run = vi.fn();
    const tools = [
      { name: 'a', description: 'A.', input: z.object({ n: z.number().default(5) }), run },
      { name: 'b', description: 'B.', input: Object.freeze({ type: 'object' }), run },
    ];
    await play([{ tool: 'a' }, { tool: 'b', input: { n: 1 } }], { tools });
    expect(run.mock.calls.map(([input]) => input)).toEqual([{ n: 5 }, { n: 1 }]);
  });

  test('a validator that throws refuses the call', async () => {
    const input = { '~standard': { validate: fails } };
    const { outcomes } = await play([add('a')], { port: { add: { input, jsonSchema: { type: 'object' } } } });
    expect(outcomes()).toEqual(['unavailable']);
  });
});

describe('corrections', () => {
  const word = { word: 'a' };
  const invoke = (fields) => (target) => [storeCall({ op: 'invoke', target, action: 'add', input: word, ...fields })];

  test.each([
    ['input-as-string', { input: JSON.stringify(word) }],
    ['input-as-string', { input: { _json: JSON.stringify(word) } }],
    ['null-input', { action: 'count', input: null }],
    ['missing-op', { op: undefined }],
    ['name-for-id', { target: 'list' }],
  ])('%s is forgiven and logged: %j', async (correction, fields) => {
    const { events } = await play(invoke(fields));
    expect(events('receipt')).toMatchObject([{ receipt: { status: 'done' }, corrections: [correction] }]);
  });

  test('empty fields, from a model that must write every declared one, are no fault', async () => {
    const { outcomes } = await play(invoke({ action: 'count', input: { _json: '' }, query: '', offset: 0 }));
    expect(outcomes()).toEqual(['done']);
  });

  test('a field is decoded only where the schema wants an array or an object', async () => {
    const run = vi.fn();
    const input = z.object({ list: z.array(z.number()), text: z.string() });
    await play(invoke({ input: { list: '[1]', text: '[1]' } }), { port: { add: { input, run } } });
    expect(run.mock.calls[0][0]).toEqual({ list: [1], text: '[1]' });
  });

  test('a name stands for no id when two such targets were shown', async () => {
    const ports = [listPort().port, listPort().port];
    expect((await play(invoke({ target: 'list' }), { ports })).outcomes()).toEqual(['target_gone']);
  });

  test.each([
    ['cut arguments', (target) => [{ name: 'frontend_store', arguments: `{"target":"${target}","action":"add"` }]],
    ['a cut input', invoke({ input: '{"word":"a' })],
    ['a cut _json', invoke({ input: { _json: '{"word":"a' } })],
    ['both _json and fields', invoke({ input: { _json: '{"word":"a"}', other: 1 } })],
    ['fields beside no input', invoke({ input: undefined, word: 'a' })],
    ['fields beside an empty input', invoke({ input: {}, word: 'a' })],
    ['a query beside no input', invoke({ input: undefined, query: 'a' })],
    ['an unknown op', invoke({ op: 'call' })],
    ['no target', invoke({ target: undefined })],
    ["a tool's cut arguments, encoded twice", [{ name: 'tool', arguments: JSON.stringify('{"a":') }]],
  ])('never runs on %s, even with no schema', async (_, calls) => {
    const run = vi.fn();
    const tools = [{ name: 'tool', description: 'A tool.', run }];
    const { results } = await play(calls, { port: { add: { input: undefined, run } }, tools });
    expect(results()).toMatchObject([{ receipt: { code: 'invalid_input' }, issues: [{}], schema: {} }]);
    expect(run).not.toHaveBeenCalled();
  });

  test('blank arguments are no input, unless the reply was cut there', async () => {
    const calls = Array(2).fill({ name: 'tool', arguments: '' });
    const tools = [{ name: 'tool', description: 'A tool.', run() {} }];
    const { send, outcomes } = testAgent({ tools, turns: [{ calls, finishReason: 'length' }, 'Ok.'] });
    await send();
    expect(outcomes()).toEqual(['done', 'invalid_input']);
  });
});

describe('conflicts', () => {
  const meanwhile = ({ edit }) => edit(['mine']);

  test("the user's edit wins, and the next try builds on it", async () => {
    const { results, model, send, store } = await play([add('a')], { meanwhile });
    expect(results()).toMatchObject([{ receipt: { code: 'conflict' }, state: { items: ['mine'] } }]);
    model.push({ calls: [add('a')] }, 'Ok.');
    await send();
    expect(store.items).toEqual(['mine', 'a']);
  });

  test('a read is no conflict, and does not clear the way for a write of the same reply', async () => {
    const calls = (target) => [{ target, action: 'count' }, storeCall({ op: 'inspect', target }), add('a')];
    expect((await play(calls, { meanwhile })).outcomes()).toEqual(['done', 'done', 'conflict']);
  });

  test('an edit between two writes of a reply is a conflict', async () => {
    const { port, edit } = listPort();
    const tools = [{ name: 'wait', description: 'Wait.', readOnly: true, run: () => void edit(['mine']) }];
    const { outcomes } = await play([add('a'), { tool: 'wait' }, add('b')], { ports: [port], tools });
    expect(outcomes()).toEqual(['done', 'done', 'conflict']);
  });

  test('a revision that moved before the request, with the same state, is no conflict', async () => {
    const { model, send, store, outcomes } = await play([add('a')]);
    store.revision++;
    model.push({ calls: [add('b')] }, 'Ok.');
    await send();
    expect(lastDigest(model.requests[2])).toBeUndefined();
    expect(outcomes()).toEqual(['done', 'done']);
  });

  test('a port with no revision has no conflicts', async () => {
    expect((await play([add('a')], { port: { revision: undefined }, meanwhile })).outcomes()).toEqual(['done']);
  });

  test('a revision that cannot be read stops a write', async () => {
    expect((await play([add('a')], { port: { revision: fails } })).outcomes()).toEqual(['unavailable']);
  });
});

describe('list and inspect', () => {
  test('inspect answers with the state and the actions, and no receipt', async () => {
    const { results, page, port } = await play((target) => [storeCall({ op: 'inspect', target })]);
    expect(results()).toEqual([
      {
        id: page.targets.list()[0].id,
        name: 'list',
        title: 'List A',
        description: 'A list of words.',
        state: { items: [] },
        actions: {
          add: { description: 'Add a word at the end.', input: port.actions.add.input, available: true },
          count: { description: 'Count the words.', input: { type: 'object', properties: {} }, available: true },
        },
      },
    ]);
  });

  test('list pages, and finds words in any case and width', async () => {
    const ports = Array.from({ length: 60 }, (_, i) => listPort({ title: `订单 SO${i}号` }).port);
    const calls = [{}, { offset: 50 }, { query: 'ｓｏ７号　订单' }].map((args) => storeCall({ op: 'list', ...args }));
    const pages = (await play(calls, { ports })).results();
    expect(pages.map(({ targets, total }) => [targets.length, total, targets[0].title])).toEqual([
      [50, 60, '订单 SO0号'],
      [10, 60, '订单 SO50号'],
      [1, 1, '订单 SO7号'],
    ]);
  });

  test('a port whose functions throw harms no other', async () => {
    const good = listPort();
    const bad = listPort({ name: 'bad', title: fails, inspect: fails, revision: fails, add: { available: fails } });
    await play([add('a')], { ports: [bad.port, good.port] });
    expect(good.store.items).toEqual(['a']);
  });
});

describe('Stop', () => {
  async function expectToGoOn({ agent, model, send }, run) {
    agent.stop();
    expect((await run).status).toBe('stopped');
    expect(agent.busy).toBe(false);
    model.push('Hello.');
    expect(await send('hi')).toEqual({ status: 'done', text: 'Hello.' });
  }

  test('in the middle of arguments, nothing runs', async () => {
    const half = { index: 0, id: 'c1', function: { name: 'frontend_store', arguments: '{"op":"inv' } };
    const event = `data: ${JSON.stringify({ choices: [{ delta: { content: 'Adding', tool_calls: [half] } }] })}\n\n`;
    const body = new ReadableStream({ start: (stream) => stream.enqueue(new TextEncoder().encode(event)) });
    const drafted = deferred();
    const setup = testAgent({ turns: [new Response(body)], watcher: { onDraft: drafted.resolve } });
    const run = setup.send();
    await drafted.promise;
    await expectToGoOn(setup, run);
    expect(setup.events('reply')[0]).toMatchObject({ kind: 'stopped', text: 'Adding', calls: [] });
  });

  test('in an action that never resolves, that call is unknown and the rest are cancelled', async () => {
    const started = deferred();
    const { port } = listPort({ add: { run: (_, call) => (started.resolve(call), never()) } });
    const setup = testAgent({ ports: [port], turns: [{ calls: [add('a'), add('b')] }] });
    const run = setup.send();
    const { signal } = await started.promise;
    await expectToGoOn(setup, run);
    expect([setup.outcomes(), signal.aborted]).toEqual([['stopped', 'cancelled'], true]);
  });

  test.each([
    ['with an approval open', 'approval-request', { confirm: true }],
    ['while storage hangs', 'call-start', {}],
    ['while a validator hangs', 'reply', { input: { '~standard': { validate: never } }, jsonSchema: {} }],
  ])('%s, the call is cancelled', async (_, moment, action) => {
    const { port, store } = listPort({ add: action });
    const setup = testAgent({ ports: [port], turns: [{ calls: [add('a')] }] });
    setup.thread.writer = { flush: never };
    const run = setup.send();
    await setup.next(moment);
    await new Promise(setImmediate);
    await expectToGoOn(setup, run);
    expect([setup.outcomes(), store.items]).toEqual([['cancelled'], []]);
  });
});
