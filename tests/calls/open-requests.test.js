import { afterEach, expect, it, vi } from 'vitest';
import { createSession } from '../../src/session/index.ts';
import { scriptedModel } from '../../src/testing/index.ts';

afterEach(() => vi.unstubAllGlobals());

const save = () => fetch('http://app.test/api/users?token=abc', { method: 'put' });
const load = () => fetch(new Request('http://app.test/api/users'));

async function receiptOf(run, { debug = true, ...port } = {}) {
  const slowFetch = () => new Promise((resolve) => setTimeout(resolve, 100, new Response()));
  vi.stubGlobal('fetch', slowFetch);
  const model = scriptedModel([{ calls: [{ target: 'users', action: 'save' }] }, 'Saved.']);
  const ports = [
    { name: 'users', description: '', inspect: () => ({}), actions: { save: { description: '', run } }, ...port },
  ];
  const session = createSession({ endpoint: '/v1', fetch: model.fetch, ports, debug });
  await session.send('Save.');
  expect(fetch).toBe(slowFetch);
  expect(JSON.stringify(model.requests)).not.toContain('/api/users');
  return session.events.find(({ type }) => type === 'receipt');
}

it.each([
  ['does not await its request', () => void save(), ['PUT /api/users']],
  ['begins it just after it returns', () => void Promise.resolve().then().then(save), ['PUT /api/users']],
  ['does not await its only request, a read', () => void load(), ['GET /api/users']],
  ['awaits it', async () => void (await save()), undefined],
  ['awaits it, and then starts to load the rows', async () => void (await save(), load()), undefined],
  ['declares it as pending', (_, call) => call.pending('Saving', save()), undefined],
])('with debug, notes the open requests of an action that %s', async (_, run, expected) => {
  expect((await receiptOf(run)).openRequests).toEqual(expected);
});

it('expects a read from a port that says that it is loading', async () => {
  let loading = false;
  const run = () => void ((loading = true), load().then(() => (loading = false)));
  expect((await receiptOf(run, { loading: () => loading })).openRequests).toBeUndefined();
});

it('leaves fetch alone without debug', async () => {
  const { receipt, openRequests } = await receiptOf(() => (void save(), fetch.name), { debug: false });
  expect([receipt.result, openRequests]).toEqual(['slowFetch', undefined]);
});
