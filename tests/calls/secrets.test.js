import { expect, test } from 'vitest';
import { redactedPart, traceOf } from '../../src/storage/trace.ts';
import { hideSecrets, isSecret } from '../../src/util/secrets.ts';
import { add, listPort, storeCall, testAgent } from '../support/agent.js';
import { remoteAgent, testServer } from '../support/server-loop.js';
import { play } from './play.js';

test('names are secrets however they are cased or joined, and their neighbours are not', () => {
  const secrets =
    'password PWD new_password confirmPassword passwordConfirm password2 X-API-Key accessToken token Authorization 登录密码';
  const others = 'secretary passwordUpdatedAt maxTokens nextPageToken key author';
  expect(secrets.split(' ').filter((name) => !isSecret(name))).toEqual([]);
  expect(others.split(' ').filter((name) => isSecret(name))).toEqual([]);
});

test("a field's name, its validation message and whether it is filled in stay", () => {
  const state = {
    draft: { password: 'hunter2', pwd: '' },
    errors: { password: 'Too short' },
    hasPassword: true,
    fields: [{ name: 'password', value: 'hunter2' }],
  };
  expect(hideSecrets(state)).toEqual(JSON.parse(JSON.stringify(state).replaceAll('hunter2', '[secret]')));
});

test('a validation message that quotes a secret loses only that', () => {
  const state = { errors: { password: ['"admin" is too weak'] }, draft: { username: 'admin', password: 'admin' } };
  expect(hideSecrets(state)).toEqual({
    errors: { password: ['"[secret]" is too weak'] },
    draft: { username: 'admin', password: '[secret]' },
  });
});

test.each([
  ['a result', { run: () => ({ user: [{ apiKey: 'hunter2', id_card: '110101' }] }) }],
  ['a result that quotes it', { run: () => ({ msg: 'The password is now hunter2' }) }],
  ['the JSON request in an axios response', { run: () => ({ config: { data: '{"user":{"pwd":"hunter2"}}' } }) }],
  ['the form data in an axios response', { run: () => ({ config: { data: 'a=1&user%5Bpwd%5D=hunter2' } }) }],
  ['an error that quotes it', { run: () => Promise.reject(new Error('hunter2 is weak, and 110101 is taken')) }],
  [
    'a question, a preview and a summary',
    { confirm: () => 'Use hunter2?', preview: () => ({ values: { idCard: '110101' } }), summary: () => 'Set 110101' },
  ],
])('a secret in the state, the revision and %s reaches neither the model nor the log', async (_, action) => {
  const inspect = () => ({ rows: [{ id: 1, password: 'hunter2', idCard: '110101' }] });
  const { port } = listPort({ secrets: ['idCard'], inspect, revision: () => JSON.stringify(inspect()), add: action });
  const { model, thread, events } = await play(port, [add('a')]);
  expect(events('call-start')).toHaveLength(1);
  expect(JSON.stringify([model.requests, thread.events])).not.toMatch(/hunter2|\b110101\b/);
  expect(JSON.stringify(model.requests[0])).toContain('[secret]');
});

test('a field that repeats a secret loses it, and data that only resembles one stays', () => {
  const kept = { phone: '13812345678', role: 'admin', username: 'zhangsan' };
  const state = (...[a, b, c]) => ({ ...kept, password: a, pwd: b, secret: c, checkPass: a, url: `pg://u:${a}@db` });
  expect(hideSecrets(state('12345678', 'admin', 'zhangsan'))).toEqual(state('[secret]', '[secret]', '[secret]'));
});

test.each([
  ['in the page', (options) => testAgent(options)],
  [
    'on a server',
    ({ turns, ...options }) => {
      const server = testServer({ turns });
      return { ...remoteAgent(server, options), model: server.model };
    },
  ],
])('with the loop %s, no text of a port gives away a secret of its state', async (_, start) => {
  const quote = 'Key hunter2';
  const properties = {
    role: { enum: ['hunter'], title: quote },
    password: { type: 'string', description: quote, default: 'hunter2', enum: ['hunter2'] },
  };
  const save = { description: quote, title: quote, doneLabel: quote, input: { type: 'object', properties }, run() {} };
  const port = {
    name: 'login',
    title: () => `${'x'.repeat(150)} ${'hunter2'.repeat(20)}`,
    description: quote,
    key: () => 'ada:hunter2',
    revision: () => 'ada:hunter2',
    labels: { note: quote },
    inspect: () => ({ password: 'hunter2', note: quote }),
    actions: { save },
  };
  const call = (input) => ({ calls: [{ target: 'login', action: 'save', input }] });
  const turns = [
    { calls: [storeCall({ op: 'list' }), storeCall({ op: 'inspect', target: 'login' })] },
    call({ password: 'x' }),
    call({ _rows: 1 }),
    call({ note: 'Key [secret]' }),
    call({ role: 'hunter' }),
    'Done.',
  ];
  const { send, thread, model, events } = start({ ports: [port], turns, actionTools: true });
  await send();
  const ends = events('receipt').map(({ receipt }) => receipt.code ?? receipt.status);
  expect(ends.slice(-4)).toEqual(['invalid_input', 'invalid_input', 'invalid_input', 'done']);
  expect(JSON.stringify([model.requests, thread.events]).replaceAll(/"hunter\\*"/g, '')).not.toContain('hunt');
  expect(JSON.stringify(model.requests[0])).toContain('Key [secret]');
});

test('a secret in an input reaches the action, and no card, trace or clipboard', async () => {
  let got;
  const { port } = listPort({ secrets: ['pin'], add: { confirm: true, run: (input) => void (got = input) } });
  const input = { word: 'a', password: 'hun"ter2', pin: 'x7q' };
  const { parts, thread, model, asked } = await play(port, [{ target: 'list', action: 'add', input }]);
  expect(got).toEqual(input);
  const copied = redactedPart(model.requests[1], thread.events);
  for (const shown of [parts(), asked()[0].preview, traceOf(thread), copied]) {
    expect(JSON.stringify(shown)).toContain('[secret]');
    expect(JSON.stringify(shown)).not.toMatch(/ter2|x7q\\*"/);
  }
});

test('a secret in arguments that were cut short is not exported', async () => {
  const { thread } = await play([], [{ name: 'login', arguments: '{"user":"a","password":"hunter2' }]);
  expect(JSON.stringify(traceOf(thread))).not.toContain('hunter2');
});

test('the placeholder is never saved over the real value', async () => {
  const { outcomes } = await play(listPort().port, [
    { target: 'list', action: 'add', input: { word: 'a', password: '[secret]' } },
  ]);
  expect(outcomes()).toEqual(['invalid_input']);
});

test.each(['$.fields[0].value', '$.fields[0]', '$.user.pin', '$.user', '$.errors'])(
  'inspect of the path %s hides a secret',
  async (path) => {
    const inspect = () => ({
      user: { pin: 'hunter2' },
      errors: ['hunter2 is weak'],
      fields: [{ name: 'password', value: 'hunter2' }],
    });
    const { results } = await play(listPort({ secrets: ['pin'], inspect }).port, [
      storeCall({ op: 'inspect', target: 'list', path }),
    ]);
    expect(JSON.stringify(results())).toContain('[secret]');
    expect(JSON.stringify(results())).not.toContain('hunter2');
  },
);

test.each([
  ['a load error', { loadError: () => new Error('Sign-in with hunter2 failed') }],
  ['why an action is unavailable', { add: { available: () => 'Sign-in with hunter2 failed' } }],
])('%s does not quote a secret of the state', async (_, fields) => {
  const { port } = listPort({ inspect: () => ({ password: 'hunter2' }), ...fields });
  const { send, thread } = testAgent({ ports: [port], turns: [{ calls: [add('tea')] }, 'No.'] });
  await send();
  expect(JSON.stringify(thread.events)).toContain('Sign-in with [secret] failed');
  expect(JSON.stringify(thread.events)).not.toContain('hunter2');
});
