import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'libsql';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createThreadsHandler } from '../../../src/server/index.ts';
import { threadStoreChecks } from '../../../src/testing/index.ts';
import { threadsServer } from './support.js';

const write = (id, events = ['a']) => ({ head: { id, title: id, events: events.length }, events, expected: 0 });

describe('the store over HTTP, on SQLite', () => {
  const store = threadsServer(new Database(':memory:')).storeOf('ann');
  for (const { name, run } of threadStoreChecks) it(name, () => expect(run(store)).resolves.toBeUndefined());
});

describe('the checks', () => {
  const inner = () => threadsServer(new Database(':memory:')).handler.storeOf('ann');
  const lengthOf = async (store, id) => (await store.read(id))?.head.events ?? 0;

  it.each([
    [
      'accepts any length',
      (store) => async (given) => store.write({ ...given, expected: await lengthOf(store, given.head.id) }),
      /refuses/,
    ],
    [
      'drops fields of the head',
      (store) => (given) => store.write({ ...given, head: { ...given.head, addedLater: undefined } }),
      /every field/,
    ],
    ['never replaces', (store) => (given) => store.write({ ...given, replace: false }), /replaces/],
    [
      'checks the length outside its transaction',
      (store) => async (given) =>
        (await lengthOf(store, given.head.id)) === given.expected && (await store.write(given), true),
      /race/,
    ],
  ])('fail a store that %s', async (_, faultyWrite, name) => {
    const store = inner();
    const check = threadStoreChecks.find((check) => name.test(check.name));
    await expect(check.run({ ...store, write: faultyWrite(store) })).rejects.toThrow('should be');
  });
});

describe('the threads handler', () => {
  it("lets nobody list, read, change or delete another user's thread", async () => {
    const { storeOf } = threadsServer(new Database(':memory:'));
    const [ann, ben] = [storeOf('ann'), storeOf('ben')];
    await ann.write(write('one'));
    expect([await ben.list(), await ben.read('one')]).toEqual([[], undefined]);
    expect(await ben.write({ head: { id: 'one', events: 2 }, events: ['b'], expected: 1 })).toBe(false);
    await ben.delete('one');
    expect((await ann.read('one')).events).toEqual(['a']);
    await expect(storeOf('').list()).rejects.toThrow('401');
  });

  it("does not file one user's new thread under the next who signs in", async () => {
    const { storeOf, handler } = threadsServer(new Database(':memory:'));
    let user = 'ann';
    const store = storeOf(() => user);
    await store.list();
    user = 'ben';
    await expect(store.write(write('one'))).rejects.toThrow('Another user has signed in');
    expect(await handler.storeOf('ben').list()).toEqual([]);
  });

  it('keeps nothing for callers whom authorize does not name, and takes 42 and "42" for one user', async () => {
    const request = () => new Request('http://app.test/threads');
    const database = new Database(':memory:');
    expect((await createThreadsHandler({ database, authorize: () => true })(request())).status).toBe(500);
    const handler = createThreadsHandler({ database, authorize: () => 42 });
    await handler.storeOf('42').write(write('one'));
    expect((await (await handler(request())).json()).threads).toHaveLength(1);
    expect(() => handler.storeOf(undefined)).toThrow('must be an id');
    expect(() => createThreadsHandler({ authorize: 'local' })).toThrow('"database" must be');
  });

  it.each([
    ['one', { ...write('one'), head: { id: 'one', events: 5 } }],
    ['one', write('two')],
    ['one', { ...write('one'), expected: -1 }],
    ['one', { ...write('one'), events: 'a' }],
    ["' OR 1=1", write("' OR 1=1")],
  ])('refuses a malformed write to %s, and stores nothing', async (id, body) => {
    const { send, handler } = threadsServer(new Database(':memory:'));
    const headers = { 'x-user': 'ann', 'content-type': 'application/json' };
    const url = `http://app.test/threads?${new URLSearchParams({ id })}`;
    expect((await send(url, { method: 'POST', headers, body: JSON.stringify(body) })).status).toBe(400);
    expect(await handler.storeOf('ann').list()).toEqual([]);
  });

  it("waits while another connection holds SQLite's lock, and goes on working", async () => {
    const folder = mkdtempSync(join(tmpdir(), 'agent-panel-threads-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const store = threadsServer(new Database(join(folder, 'threads.db'))).storeOf('ann');
    await store.list();
    const other = new Database(join(folder, 'threads.db'));
    other.exec('BEGIN EXCLUSIVE');
    const waiting = Promise.all([store.write(write('one')), store.read('two')]);
    setTimeout(() => other.exec('COMMIT'), 100);
    expect(await waiting).toEqual([true, undefined]);
    expect(await store.write(write('two'))).toBe(true);
    expect(other.prepare('SELECT id FROM agent_panel_threads_v1').all()).toHaveLength(2);
  });

  it('opens the sample of its tables', async () => {
    const database = new Database(':memory:');
    database.exec(readFileSync(new URL('samples/threads-1.sql', import.meta.url), 'utf8'));
    const { head, events } = await threadsServer(database).storeOf('ann').read('sample');
    expect([head.title, events.map(({ text }) => text)]).toEqual(['你好', ['你好', 'Hello.']]);
  });
});
