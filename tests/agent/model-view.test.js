import { afterEach, describe, expect, test, vi } from 'vitest';
import { pageDataIn, listPort, storeCall, testAgent, toolResults } from '../support/agent.js';
import { BOTH_LOOPS } from '../support/both-loops.js';

afterEach(() => void (vi.unstubAllEnvs(), vi.useRealTimers()));

function tablePort(length) {
  const rows = Array.from({ length }, (_, n) => ({ id: n + 1, name: `User ${n + 1}`, role: 'viewer', on: true }));
  const input = { type: 'object', properties: { id: { type: 'integer' }, role: { type: 'string' } } };
  const setRole = { description: 'Set a role.', input, run: ({ id, role }) => void (rows[id - 1].role = role) };
  return { rows, port: { name: 'users', description: 'Users.', inspect: () => ({ rows }), actions: { setRole } } };
}
const setRole = (id) => ({ target: 'users', action: 'setRole', input: { id, role: 'editor' } });

describe.each(BOTH_LOOPS)('in the loop of the %s', (_, agentOf) => {
  test("each message has the user's time, which never changes afterwards, and dates are in the user's zone", async () => {
    vi.stubEnv('TZ', 'Asia/Shanghai');
    vi.useFakeTimers({ toFake: ['Date'], now: new Date('2026-03-01T16:30:20Z') });
    const midnight = new Date(2026, 2, 5);
    const { port } = listPort({
      inspect: () => ({ due: midnight, picked: { toDate: () => midnight }, none: new Date(NaN) }),
    });
    const { send, model } = agentOf({ ports: [port], turns: ['One.', 'Two.'] });
    await send();
    vi.setSystemTime(new Date('2026-03-02T16:00:00Z'));
    await send();
    const [, first, , second] = model.requests[1].messages;
    expect(first).toEqual(model.requests[0].messages[1]);
    expect(pageDataIn(first).user).toEqual({
      time: 'Monday 2026-03-02T00:30+08:00',
      zone: 'Asia/Shanghai',
      language: expect.stringMatching(/^[a-z]{2}/),
    });
    expect(pageDataIn(second).user.time).toBe('Tuesday 2026-03-03T00:00+08:00');
    const due = '2026-03-05T00:00:00.000+08:00';
    expect(pageDataIn(first).targets[0].state).toEqual({ due, picked: due, none: null });
  });

  test('thirty edits in a table of 50 rows add at most 16,000 characters', async () => {
    const calls = Array.from({ length: 30 }, (_, n) => setRole(n + 1));
    const { send, model } = agentOf({ ports: [tablePort(50).port], turns: [{ calls }, 'Done.'] });
    await send();
    const [before, after] = model.requests.map((request) => JSON.stringify(request).length);
    expect(after - before).toBeLessThanOrEqual(16_000);
    expect(toolResults(model.requests[1])).toEqual(
      calls.map((_, n) => ({
        receipt: { status: 'done' },
        changes: [{ path: `$.rows[${n}].role`, id: n + 1, before: 'viewer', after: 'editor' }],
      })),
    );
  });

  test.each([
    [15, 'state'],
    [25, 'changes'],
  ])('an edit in a table of %i short rows is answered with its %s', async (length, field) => {
    const turns = [{ calls: [setRole(1)] }, 'Done.'];
    const { send, model } = agentOf({ ports: [tablePort(length).port], turns });
    await send();
    expect(Object.keys(toolResults(model.requests[1])[0])).toEqual(['receipt', field]);
  });

  test("a target's actions come before its state, which is less likely to be in a provider's cache", async () => {
    const { send, model } = agentOf({ ports: [tablePort(1).port], turns: ['Hello.'] });
    await send();
    expect(Object.keys(pageDataIn(model.requests[0].messages[1]).targets[0]).slice(-2)).toEqual(['actions', 'state']);
  });

  test.each([
    ['a sort that also brings a row in', (rows) => rows.reverse().splice(0, 1, { id: 99 })],
    ['an edit that moves its row', (rows) => rows.push({ ...rows.shift(), role: 'admin' })],
    ['a reordered list inside a row', (rows) => (rows[0].tags = ['b', 'a', 'c'])],
  ])('%s is answered with the whole state', async (_, change) => {
    const { port, rows } = tablePort(25);
    rows[0].tags = ['a', 'b'];
    port.actions.setRole.run = () => void change(rows);
    const { send, model } = agentOf({ ports: [port], turns: [{ calls: [setRole(1)] }, 'Done.'] });
    await send();
    expect(toolResults(model.requests[1])[0].state).toEqual({ rows });
  });

  test('rows that only shift, and a repeated value, are still told as changes', async () => {
    const { port, rows } = tablePort(25);
    rows[1].tags = ['a', 'b'];
    port.actions.setRole.run = () => void (rows.shift(), rows[0].tags.push('a'));
    const { send, model } = agentOf({ ports: [port], turns: [{ calls: [setRole(1)] }, 'Done.'] });
    await send();
    expect(toolResults(model.requests[1])[0].changes).toHaveLength(2);
  });

  test('changes are told from the state that the model last saw', async () => {
    const { port, rows } = tablePort(50);
    const turn = () => ((rows[9].name = 'Renamed'), { calls: [setRole(1)] });
    const { send, model } = agentOf({ ports: [port], turns: [turn, 'Done.'] });
    await send();
    expect(toolResults(model.requests[1])[0].changes.map(({ after }) => after)).toEqual(['editor', 'Renamed']);
  });

  test('inspect reaches the last row of a state that is larger than the log keeps', async () => {
    const { send, model, page } = agentOf({ ports: [tablePort(25_000).port] });
    const target = page.targets.list()[0].id;
    model.push({ calls: [storeCall({ op: 'inspect', target, path: '$.rows', offset: 24_999 })] }, 'Ok.');
    await send();
    expect(toolResults(model.requests[1])[0]).toMatchObject({ total: 25_000, value: [{ id: 25_000 }] });
  });
});

describe('inspect', () => {
  const state = { rows: tablePort(400).rows, 'a.b': { text: 'xy'.repeat(5000) }, password: { old: 'hunter2' } };
  async function inspect(...requests) {
    const { send, model, page, results } = testAgent({ ports: [listPort({ inspect: () => state }).port] });
    const target = page.targets.list()[0].id;
    model.push({ calls: requests.map((request) => storeCall({ op: 'inspect', target, ...request })) }, 'Ok.');
    await send();
    return results();
  }

  test.each([
    [
      { path: 'rows', offset: 10, limit: 2 },
      { total: 400, value: state.rows.slice(10, 12), nextOffset: 12 },
    ],
    [{ path: '$.rows[399].name' }, { value: 'User 400' }],
    [
      { path: '$.a.b.text', offset: 9997 },
      { total: 10_000, value: 'yxy' },
    ],
    [
      { path: '$["a.b"].text', limit: 2 },
      { value: 'xy', nextOffset: 2 },
    ],
    [{ path: '$.rows[0].nope' }, { error: expect.stringContaining('$.rows[0]'), keys: ['id', 'name', 'role', 'on'] }],
    [{ path: '$.constructor' }, { error: expect.any(String) }],
    [{ action: 'add' }, { action: 'add', input: { required: ['word'] } }],
    [{ action: 'add', path: '$.properties.word' }, { value: { type: 'string' } }],
    [
      { action: '', path: '', offset: 0, limit: 0 },
      { state: {}, actions: {} },
    ],
  ])('answers %j', async (request, expected) => expect((await inspect(request))[0]).toMatchObject(expected));

  test('shows no secret, however the path leads to it', async () => {
    const answers = await inspect(
      { path: '$.password.old' },
      { path: '$.password', offset: 0, limit: 1 },
      { offset: 2 },
    );
    expect(answers.map(({ value }) => value)).toEqual(['[secret]', '[secret]', { password: '[secret]' }]);
  });

  test('pages through a list with no gap and no repeat', async () => {
    const seen = [];
    for (let offset = 0; offset !== undefined;) {
      const [{ value, nextOffset }] = await inspect({ path: '$.rows', offset });
      seen.push(...value);
      offset = nextOffset;
    }
    expect(seen).toEqual(state.rows);
  });
});
