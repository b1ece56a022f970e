// Effects, loading, previews and what a card claims, on a paged table.
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Thread } from '../../src/agent/thread.ts';
import { add, fakePage, lastDigest, listPort, storeCall } from '../support/agent.js';
import { onTable, play, usersTable } from './play.js';

const names = ({ rows }) => rows.map(({ username }) => username);

describe('loading', () => {
  test('the digest waits for the rows', async () => {
    const { port, store, load } = usersTable({ delay: 60 });
    store.rows = [];
    load();
    const { model } = await play(port, []);
    expect(names(lastDigest(model.requests[0]).targets[0].state)).toEqual(['Ann', 'Bo', 'Cy']);
  });

  test('a search and two writes in one reply all run, and each result has the new rows', async () => {
    const calls = [
      onTable('search', { query: 'D' }),
      ...['Dina', 'Dora'].map((username) => onTable('update', { id: 4, username })),
    ];
    const { outcomes, results, asked } = await play(usersTable().port, calls, { confirm: true });
    expect(outcomes()).toEqual(['done', 'done', 'done']);
    expect(results().map(({ state }) => names(state))).toEqual([['Di'], ['Dina'], ['Dora']]);
    expect(asked()).toHaveLength(2);
  });

  test('a search on one target, then a write on another, both run', async () => {
    const list = listPort();
    const tools = [{ name: 'filter', description: 'Filter.', effect: 'view', run: () => void list.edit(['found']) }];
    expect((await play(list.port, [{ tool: 'filter' }, add('a')], { tools })).outcomes()).toEqual(['done', 'done']);
  });

  test('data that arrives while the model writes is not a conflict', async () => {
    const { port, load } = usersTable({ delay: 60 });
    const { outcomes } = await play(port, [onTable('update', { id: 1, status: 'closed' })], { meanwhile: load });
    expect(outcomes()).toEqual(['done']);
  });

  test('a search whose load fails has failed, shows no empty list, and stops later writes', async () => {
    const { port, store } = usersTable();
    store.fails = new Error('No database');
    const { outcomes, results } = await play(port, [onTable('search', { query: 'D' }), onTable('remove', { id: 4 })]);
    expect(outcomes()).toEqual(['failed', 'skipped']);
    expect(results()[0].state).toMatch(/^\[failed to load: "No database"/);
  });

  test('after five seconds the model is told that it is loading, once, and the real end follows', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
    onTestFinished(() => vi.useRealTimers());
    const inspect = () => storeCall({ op: 'inspect', target: 'users' });
    let setup;
    void play(usersTable({ delay: 8000 }).port, [onTable('search', { query: 'D' }), inspect()]).then(
      (played) => (setup = played),
    );
    while (!setup)
      await Promise.all([vi.advanceTimersByTimeAsync(vi.getTimerCount() && 25), new Promise(setImmediate)]);
    const loading = expect.stringMatching(/^\[still loading/);
    expect(setup.results()).toMatchObject([{ receipt: { status: 'pending' }, state: loading }, { state: loading }]);
    await vi.advanceTimersByTimeAsync(3100);
    expect(setup.parts()[0].status).toBe('done');
  });
});

describe('a card claims', () => {
  const claims = async (...calls) => {
    const { parts } = await play(usersTable().port, calls);
    const { changes, subjectName } = parts().at(-1);
    return {
      subjectName,
      changes: changes.map(({ rows, path, before, after }) => [
        rows?.[0].name,
        path[2],
        before?.id ?? before,
        after?.id ?? after,
      ]),
    };
  };

  test('nothing for a filter', async () => {
    expect((await claims(onTable('search', { query: 'D' }))).changes).toEqual([]);
  });

  test('the deleted row, and not the one that moved up from the next page', async () => {
    expect(await claims(onTable('remove', { id: 2 }))).toEqual({
      subjectName: 'Bo',
      changes: [['Bo', undefined, 2, undefined]],
    });
  });

  test('only the total for a deletion on another page', async () => {
    expect((await claims(onTable('remove', { id: 5 }))).changes).toEqual([[undefined, undefined, 5, 4]]);
  });

  test('the new row, and not the one that it pushed to the next page', async () => {
    expect((await claims(onTable('create', { username: 'Fay' }))).changes).toEqual([['Fay', undefined, undefined, 9]]);
  });

  test('the changed field of a named row', async () => {
    expect((await claims(onTable('update', { id: 3, status: 'closed' }))).changes).toEqual([
      ['Cy', 'status', 'open', 'closed'],
    ]);
  });

  test('no deletion when an edited row leaves the filter', async () => {
    expect(await claims(onTable('search', { query: 'open' }), onTable('update', { id: 1, status: 'closed' }))).toEqual({
      subjectName: 'Ann',
      changes: [],
    });
  });

  test.each([
    ['that stars a row', 'write', () => {}],
    ['that fails to delete it', 'destroy', () => Promise.reject(new Error('It is in use.'))],
  ])('no deletion when the user turns the page during a call %s', async (_, effect, finish) => {
    const page = fakePage();
    const { port, store } = usersTable();
    const run = () => (page.registry.noteUserInput(), (store.rows = store.db.slice(3)), finish());
    port.actions.act = { description: 'An action.', effect, run };
    const { parts } = await play(port, [onTable('act', { id: 2 })], { page });
    expect(parts()[0]).toMatchObject({ overlap: 'user', changes: [] });
  });

  test('nothing that the user changed while the start was being stored', async () => {
    const [page, thread] = [fakePage(), new Thread()];
    const { port, store } = usersTable();
    port.actions.star = { description: 'Star a row.', run() {} };
    const turnPage = () => (page.registry.noteUserInput(), (store.rows = store.db.slice(3)));
    thread.writer = { flush: async () => void turnPage() };
    const { parts } = await play(port, [onTable('star', { id: 2 })], { page, thread });
    expect(parts()[0]).toMatchObject({ status: 'done', overlap: 'user', changes: [] });
  });

  test('no new row when an edited one moves to the top from another page', async () => {
    const { port, store, load } = usersTable();
    port.actions.update.run = (input) => {
      store.db = [{ ...store.db.pop(), ...input }, ...store.db];
      load();
    };
    const { parts } = await play(port, [onTable('update', { id: 5, status: 'closed' })]);
    expect([store.rows[0].id, parts()[0].changes]).toEqual([5, []]);
  });

  test('nothing of a later call, when its own end comes late', async () => {
    const { port } = listPort();
    const { run } = port.actions.add;
    let finish;
    port.actions.add.run = (input, call) => {
      run(input, call);
      if (input.word === 'a') call.pending('Saving', new Promise((resolve) => (finish = resolve)));
    };
    const { parts, next } = await play(port, [add('a'), add('b')]);
    finish();
    await next('late-end');
    expect(parts().map(({ changes }) => changes.map(({ after }) => after))).toEqual([['a'], ['b']]);
  });

  test("the action's summary in place of a diff", async () => {
    const { parts } = await play(listPort({ add: { summary: ({ word }) => `Added ${word}` } }).port, [add('a')]);
    expect(parts()[0]).toMatchObject({ summary: 'Added a', changes: [] });
  });
});

describe('approval', () => {
  test('a delete asks by default, and shows the row', async () => {
    const { port, store } = usersTable();
    const { asked } = await play(port, [onTable('remove', { id: 2 })], { answer: false });
    expect([asked()[0].preview, store.db.length]).toEqual([{ subject: 'Bo', values: { id: 2, status: 'open' } }, 5]);
    port.actions.remove.confirm = false;
    expect((await play(port, [onTable('remove', { id: 2 })])).asked()).toEqual([]);
  });

  test('a submit shows the draft', async () => {
    const state = { saved: { name: 'ACME' }, draft: { name: 'ACME Ltd', password: 'hunter2' } };
    const { port } = listPort({ inspect: () => state, add: { input: undefined, confirm: true } });
    const { asked } = await play(port, [{ target: 'list', action: 'add' }], { answer: false });
    expect(asked()[0].preview).toEqual({ subject: 'ACME', values: { name: 'ACME Ltd', password: '[secret]' } });
  });

  test("another record's id does not name a row", async () => {
    const { port } = listPort({
      inspect: () => ({ rows: [{ id: 3, name: 'Order', customerId: 8 }] }),
      add: { input: undefined, confirm: true },
    });
    const { asked } = await play(port, [{ target: 'list', action: 'add', input: { customerId: 3, quantity: 3 } }]);
    expect(asked()[0].preview.subject).toBeUndefined();
  });

  test('nobody is asked about a call whose preview throws', async () => {
    const preview = () => Promise.reject({ message: 'Invalid', outcome: 'rejected', fields: { phone: 'Required' } });
    const { asked, results } = await play(listPort({ add: { confirm: true, preview } }).port, [add('a')]);
    expect([asked(), results()[0].receipt]).toMatchObject([[], { status: 'refused', fields: { phone: 'Required' } }]);
  });

  test('confirm-over asks once, before the write that passes it, and again in the next run', async () => {
    const calls = [...'abcd'].map((word) => add(word));
    const { asked, model, send, answers, outcomes } = await play(listPort().port, calls, { confirmOver: 2 });
    expect(asked()).toMatchObject([{ over: 2, input: { word: 'c' } }]);
    answers.next = false;
    model.push({ calls }, 'Ok.');
    await send();
    expect(outcomes().slice(4)).toEqual(['done', 'done', 'declined', 'skipped']);
  });
});
