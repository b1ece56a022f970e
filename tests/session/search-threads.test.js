import Database from 'libsql';
import { describe, expect, it, vi } from 'vitest';
import { createThreadsHandler } from '../../src/server/index.ts';
import { testSession } from './support.js';

const SAID = {
  'March invoices': 'The **ACME** invoice for Café Müller isn’t paid.',
  查一下订单: '找到 3 个订单，**张**三的订单号是 SO20241221001。',
  Weather: `${'It is dry. '.repeat(30)}Take an umbrella on Friday.`,
};

async function withThreads(stored = true) {
  const real = createThreadsHandler({ database: new Database(':memory:'), authorize: () => 'ann' }).storeOf('ann');
  const store = Object.fromEntries(
    ['list', 'read', 'write', 'delete'].map((name) => [name, vi.fn((...given) => real[name](...given))]),
  );
  const harness = testSession({ turns: [...Object.values(SAID), 'More.'], ...(stored && { threadStore: store }) });
  const { session } = harness;
  const ids = [];
  for (const text of Object.keys(SAID)) {
    await session.send(text);
    ids.push(session.state.thread);
    await session.newThread([], { keep: true });
  }
  const titles = async (query) => (await session.searchThreads(query)).map(({ title }) => title);
  return { ...harness, store, ids, titles };
}

describe('searching threads', () => {
  it.each([true, false])('finds titles and what was said, as people type (stored: %s)', async (stored) => {
    const { titles } = await withThreads(stored);
    const found = {
      'March invoices': ['MARCH', 'ａｃｍｅ', ' cafe\u3000muller ', "isn't", 'paid march', 'Cafe\u0301'],
      查一下订单: ['订单', '张三', '3个订单', 'ｓｏ２０２４', '订单, 张三', '查一下 ３'],
    };
    for (const [title, queries] of Object.entries(found)) {
      for (const query of queries) expect([query, await titles(query)]).toEqual([query, [title]]);
    }
    for (const query of ['acme umbrella', '.+', '李四']) expect(await titles(query)).toEqual([]);
    expect(await titles(' ')).toHaveLength(3);
  });

  it('gives the words around a match, finds a new title, and opens nothing', async () => {
    const { session, ids } = await withThreads();
    const open = session.state.thread;
    await session.renameThread(ids[0], 'Unpaid');
    expect(await session.searchThreads('unpaid')).toEqual([
      { id: ids[0], title: 'Unpaid', updated: expect.any(Number) },
    ]);
    expect((await session.searchThreads('UMBRELLA'))[0].excerpt).toMatch(/^….{10,30}umbrella on Friday\.$/);
    expect(session.state.thread).toBe(open);
  });

  it('reads each thread once, and passes over one that cannot be read with no notice', async () => {
    const { session, store, titles } = await withThreads();
    store.read.mockClear().mockResolvedValueOnce({ head: {}, events: [] });
    await titles('nothing');
    expect(session.state.notice).toBeUndefined();
    await titles('nothing else');
    await titles('nothing at all');
    expect(store.read).toHaveBeenCalledTimes(4);
  });
});

describe('a notice whose cause has passed', () => {
  it('goes once the store answers again', async () => {
    const { session, store } = await withThreads();
    store.list.mockRejectedValueOnce(new Error('Down'));
    await session.listThreads();
    expect(session.state.notice).toBe('unreachable');
    await session.listThreads();
    expect(session.state.notice).toBeUndefined();
  });

  it.each([
    ['the damaged thread is deleted', (session, id) => session.deleteThreads([id])],
    ['the user goes on with this thread', (session) => session.send('Go on')],
  ])('goes once %s', async (_, act) => {
    const { session, store, ids } = await withThreads();
    store.read.mockResolvedValueOnce({ head: {}, events: [] });
    await session.openThread(ids[0]);
    expect(session.state.notice).toBe('corrupt');
    await act(session, ids[0]);
    expect(session.state.notice).toBeUndefined();
  });
});
