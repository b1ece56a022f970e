// Forms, Edit and Regenerate with a server that is not ours.
import { expect, test } from 'vitest';
import { testSession } from '../session/support.js';
import { countedTool, remoteAgent } from '../support/server-loop.js';
import { call, END, interrupt, result, scriptedServer, text } from './scripted-server.js';

const says = (words) => [text(words), END];

function connect(runs, settings) {
  const { fetch, inputs } = scriptedServer(...runs);
  return { ...testSession({ api: 'ag-ui', fetch, ...settings }), inputs };
}

const object = (properties, required = Object.keys(properties)) => ({ type: 'object', properties, required });
const SIZE = { type: 'string', enum: ['Small', 'Large'] };
const YES = { type: 'boolean' };

async function asked(schema) {
  const chat = connect([[interrupt({ id: 'q', message: 'Which?', responseSchema: schema })], says('A'), says('B')]);
  const result = chat.session.send('Go');
  return { ...chat, result, question: await chat.until((state) => state.question) };
}

test.each([
  [SIZE, 'Large', 'Large'],
  [object({ size: SIZE, count: { type: 'integer' } }), { size: 'Small', count: 2 }, { size: 'Small', count: 2 }],
  [object({ approved: YES, size: SIZE }), { size: 'Small' }, { size: 'Small', approved: true }],
])("an interrupt's schema is a form, whose answer is the payload: %j", async (schema, answer, payload) => {
  const { session, inputs, parts, result, question } = await asked(schema);
  expect(question).toMatchObject({ type: 'input', question: 'Which?' });
  expect(await session.answer(question.id, true)).not.toEqual([]);
  await session.answer(question.id, answer);
  expect((await result).text).toBe('A');
  expect(inputs[1].resume).toEqual([{ interruptId: 'q', status: 'resolved', payload }]);
  expect([parts('question').length, parts('call').length]).toEqual([1, 0]);
});

test.each([
  [YES],
  [object({ approved: YES, reason: { type: 'string' } }, ['approved'])],
  [{ type: 'object' }],
  [undefined],
])('a yes or a no stays an approval: %j', async (schema) => {
  const { session, question } = await asked(schema);
  expect(question.type).toBe('approval');
  session.stop();
});

test.each([
  [SIZE, ' large ', 'Large'],
  [object({ count: { type: 'integer' } }), '１２', { count: 12 }],
  [object({ count: { type: 'integer' } }), '12', { count: 12 }],
  [{ type: 'number' }, '2.5', 2.5],
  [object({ name: { type: 'string' }, note: { type: 'string' } }, ['name']), '007', { name: '007' }],
])('a typed message that fits the schema is the answer: %j', async (schema, text, payload) => {
  const { session, inputs } = await asked(schema);
  await session.send(text);
  expect(inputs[1].resume).toEqual([{ interruptId: 'q', status: 'resolved', payload }]);
  expect(inputs[1].messages).toHaveLength(1);
});

const LOGIN = object({ user: { type: 'string' }, password: { type: 'string' } });

test('a secret in an answer or in extraBody reaches the server, and not the log', async () => {
  const extraBody = { api_key: 'hunter3', forwardedProps: { accessToken: 'hunter4' } };
  const { session, inputs, until } = connect([[interrupt({ id: 'q', responseSchema: LOGIN })], says('A')], {
    extraBody,
  });
  const result = session.send('Go');
  const payload = { user: 'ada', password: 'hunter2' };
  await session.answer((await until((state) => state.question)).id, payload);
  await result;
  expect(inputs[1]).toMatchObject({ ...extraBody, resume: [{ payload }] });
  expect(JSON.stringify([session.events, session.state])).not.toContain('hunter');
});

test('an answer whose secret a reload has lost is sent as cancelled', async () => {
  const down = () => new Response('', { status: 400 });
  const server = scriptedServer([interrupt({ id: 'q', responseSchema: LOGIN })], says('A'));
  let requests = 0;
  const client = remoteAgent({ fetch: (...request) => (++requests === 2 ? down() : server.fetch(...request)) });
  const answer = { user: 'ada', password: 'hunter2' };
  client.thread.subscribe(({ type, call }) => type === 'approval-request' && client.agent.answer(call, answer));
  expect((await client.send()).status).toBe('failed');
  await client.reload().agent.retry();
  expect(server.inputs[1].resume).toEqual([{ interruptId: 'q', status: 'cancelled' }]);
});

test('a secret in the shared state reaches the server, and no export', async () => {
  const { session, inputs } = connect([says('A')]);
  await session.setSharedState({ apiKey: 'hunter2' });
  await session.send('Go');
  expect(inputs[0].state).toEqual({ apiKey: 'hunter2' });
  expect(JSON.stringify(await session.exportTrace())).not.toContain('hunter2');
});

test('a typed message that does not fit cancels the question, and is sent as a message', async () => {
  const { session, inputs } = await asked(SIZE);
  await session.send('Neither');
  expect(inputs[1].resume).toEqual([{ interruptId: 'q', status: 'cancelled' }]);
  expect(inputs[1].messages.at(-1).content).toBe('Neither');
});

test('after a rewind the server gets a new thread, the messages that count, and the calls that remain', async () => {
  const { session, inputs, until } = connect([
    says('A'),
    [call('c', 'mail'), result('c', 'Sent'), ...says('Old')],
    says('New'),
    says('More'),
  ]);
  await session.send('One');
  await session.send('Two');
  const regenerated = session.regenerate();
  await session.answer((await until((state) => state.question)).id, true);
  await regenerated;
  await session.send('Three');
  const [first, second, third, fourth] = inputs.map(({ threadId }) => threadId);
  expect([second === first, third === first, fourth === third]).toEqual([true, false, true]);
  expect(inputs[3].messages.map(({ content }) => content)).toEqual([
    'One',
    'A',
    expect.stringMatching(/"not undone".*"mail".*\n\nTwo$/),
    'New',
    'Three',
  ]);
});

test('a server that numbers its calls anew gets a real run of a call that was undone', async () => {
  const tool = countedTool('pin', { run: (_, call) => call.undo(() => {}) });
  const { session, until } = connect([[call('c1', 'pin'), END], says('Old'), [call('c1', 'pin'), END], says('New')], {
    tools: [tool],
  });
  await session.send('Pin');
  const regenerated = session.regenerate();
  await session.answer((await until((state) => state.question)).id, true);
  expect([(await regenerated).text, tool.runs.length]).toEqual(['New', 2]);
});

test('a question that the dropped message had declined is not answered again', async () => {
  const { session, inputs } = await asked(YES);
  await session.send('No');
  await session.regenerate();
  expect(inputs[2].resume).toBeUndefined();
});

test("a rewind takes back the server's changes to the shared state, and keeps the host's", async () => {
  const sets = (snapshot) => ({ type: 'STATE_SNAPSHOT', snapshot });
  const { session, inputs } = connect([
    [sets({ city: 'Paris' }), ...says('A')],
    [sets({ city: 'Rome', days: 3 }), ...says('B')],
    says('C'),
  ]);
  await session.send('One');
  await session.send('Two');
  await session.setSharedState({ ...session.state.sharedState, theme: 'dark' });
  await session.regenerate();
  expect(inputs[2].state).toEqual({ city: 'Paris', theme: 'dark' });
});
