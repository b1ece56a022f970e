// The user's edit wins: before a call, during it, and at its undo.
import { describe, expect, test } from 'vitest';
import { add, fakePage, listPort, never, storeCall } from '../support/agent.js';
import { onTable, play, usersTable } from './play.js';

const PORTS = [
  ['a revision and a key', {}],
  ['no revision', { revision: undefined }],
  ['no key', { key: undefined }],
  ['neither', { key: undefined, revision: undefined }],
];

/** A list whose save is slow. During the first one, the user does `edit`. */
function slowList(fields, edit = (list) => list.edit([...list.store.items, 'mine'])) {
  const page = fakePage();
  let first = true;
  async function run({ word }, call) {
    const { items } = list.store;
    list.edit([...items, word]);
    call.undo(() => list.edit(items));
    await null;
    if (first) page.registry.noteUserInput();
    if (first) edit(list);
    first = false;
  }
  const list = listPort({ ...fields, add: { run } });
  return { ...list, page };
}

describe.each(PORTS)('with %s', (_, fields) => {
  test('an edit while the model writes is a conflict', async () => {
    const { port, edit, store } = listPort(fields);
    const { outcomes } = await play(port, [add('a')], { meanwhile: (user) => user(() => edit(['mine'])) });
    expect([outcomes(), store.items]).toEqual([['conflict'], ['mine']]);
  });

  test('a click that changes nothing is no conflict', async () => {
    const { outcomes } = await play(listPort(fields).port, [add('a'), add('b')], { meanwhile: (user) => user() });
    expect(outcomes()).toEqual(['done', 'done']);
  });

  test('an edit during the first of two writes is a conflict for the second', async () => {
    const { port, page, store } = slowList(fields);
    const { outcomes } = await play(port, [add('a'), add('b')], { page });
    expect([outcomes(), store.items]).toEqual([
      ['done', 'conflict'],
      ['a', 'mine'],
    ]);
  });

  test('an edit during a call is not on its card, and Undo names it and asks first', async () => {
    const { port, page, store } = slowList(fields);
    const { parts, undo, asked, answers } = await play(port, [add('a')], { page, answer: false });
    expect(parts()[0]).toMatchObject({ changes: [{ after: 'a' }], otherChanges: [] });
    expect([await undo(0), store.items]).toEqual([['declined'], ['a', 'mine']]);
    expect(asked()[0].undo).toMatchObject({ changed: true, changes: [{ after: 'mine' }] });
    answers.next = true;
    expect([await undo(0), store.items]).toEqual([['done'], []]);
  });
});

test.each([
  ['no revision', undefined],
  ['the same revision', () => 1],
])('with no key, another record with %s is a conflict', async (_, revision) => {
  let record = { id: 1, amount: 5 };
  const { port } = listPort({ key: undefined, revision, inspect: () => record });
  const { outcomes } = await play(port, [add('a')], {
    meanwhile: (user) => user(() => (record = { id: 2, amount: 5 })),
  });
  expect(outcomes()).toEqual(['conflict']);
});

test('with a revision, a price that moves by itself is no conflict, whatever the user clicks', async () => {
  let price = 0;
  const { port } = listPort({ key: undefined, inspect: () => ({ price: price++ }) });
  expect((await play(port, [add('a')], { meanwhile: (user) => user() })).outcomes()).toEqual(['done']);
});

test('typing in a secret field is an edit too', async () => {
  const form = { password: 'first one' };
  const { port } = listPort({ revision: undefined, inspect: () => form });
  const { outcomes } = await play(port, [add('a')], {
    meanwhile: (user) => user(() => (form.password = 'second one')),
  });
  expect(outcomes()).toEqual(['conflict']);
});

test('a search does not clear the way for a write over an earlier edit', async () => {
  const { port, store } = usersTable();
  const calls = [onTable('search', { query: 'Di' }), onTable('update', { id: 4, status: 'closed' })];
  const { outcomes } = await play(port, calls, { meanwhile: (user) => user(() => store.revision++) });
  expect(outcomes()).toEqual(['done', 'conflict']);
});

test("the user's own save, which is still loading when the call comes, is a conflict", async () => {
  const { port, store, load } = usersTable({ delay: 100 });
  const save = () => ((store.db = store.db.with(0, { ...store.db[0], status: 'mine' })), load());
  const { outcomes } = await play(port, [onTable('update', { id: 1, status: 'closed' })], {
    meanwhile: (user) => user(save),
  });
  expect([outcomes(), store.db[0].status]).toEqual([['conflict'], 'mine']);
});

test('with no revision, an edit is a conflict even if the digest had no room for the state', async () => {
  const page = fakePage();
  const { port, store, edit } = listPort({ revision: undefined });
  page.mount(port);
  const [{ id }] = page.targets.list();
  const crowd = Array.from({ length: 80 }, () => listPort().port);
  const meanwhile = (user) => user(() => edit(['mine']));
  const call = storeCall({ op: 'invoke', target: id, action: 'add', input: { word: 'a' } });
  const { outcomes, model } = await play(crowd, [call], { page, meanwhile });
  expect(JSON.stringify(model.requests[0])).not.toContain(id);
  expect([outcomes(), store.items]).toEqual([['conflict'], ['mine']]);
});

test('after a timeout and a remount with the same key, a repeat asks', async () => {
  const { port } = listPort({ add: { timeout: 1, run: never } });
  const { mountings, page, model, send, asked, outcomes } = await play(port, [add('a')], { answer: false });
  mountings[0].unmount();
  const second = listPort();
  page.mount(second.port);
  model.push({ calls: [add('a')] }, 'Ok.');
  await send();
  expect([outcomes(), asked()[0].why, second.store.items]).toEqual([['timeout', 'declined'], 'repeat', []]);
});

test.each([
  ['while the model writes its repeat, that asks', 0, ['timeout', 'declined']],
  ['before the model is asked again, a repeat is meant and runs', 1, ['timeout', 'done']],
])('when a write that timed out succeeds %s', async (_, toldFirst, expected) => {
  const ends = [];
  const { port } = listPort({ add: { timeout: 1, run: () => ends.length || new Promise((end) => ends.push(end)) } });
  const { model, send, next, outcomes } = await play(port, [add('a')], { answer: false });
  const succeed = () => (ends[0](), next('late-end'));
  if (toldFirst) await succeed();
  model.push(async () => (toldFirst || (await succeed()), { calls: [add('a')] }), 'Ok.');
  await send();
  expect(outcomes()).toEqual(expected);
});

describe('undo', () => {
  test('asks about an edit that was made during a later call, and that outlasted the undo of that call', async () => {
    const page = fakePage();
    const { port, store, edit } = listPort();
    const { run } = port.actions.add;
    port.actions.add.run = (input, call) => {
      run(input, call);
      if (input.word === 'a') return;
      page.registry.noteUserInput();
      edit([...store.items, 'mine']);
      call.undo(() => edit(store.items.filter((item) => item !== 'b')));
    };
    const { undo, answers } = await play(port, [add('a'), add('b')], { page });
    expect(await undo(1)).toEqual(['done']);
    answers.next = false;
    expect([await undo(0), store.items]).toEqual([['declined'], ['a', 'mine']]);
  });

  test('of an older call asks, and takes the later one back first, so that no change returns', async () => {
    const { port, store } = listPort();
    const { undo, asked, parts } = await play(port, [add('a'), add('b')]);
    expect([await undo(0), await undo(1), store.items]).toEqual([['done', 'done'], [], []]);
    expect(asked()).toMatchObject([{ undo: { changed: false, later: [{ name: 'add' }] } }]);
    expect(parts().map(({ status }) => status)).toEqual(['undone', 'undone']);
  });

  test('is not offered while the record is off the page, and a try does not use it up', async () => {
    const { port, store } = listPort();
    const { undo, parts, page } = await play(port, [add('a')]);
    const show = async (key) => ((store.key = key), page.targets.list(), await null, parts()[0].undoable);
    expect([await show('B'), await undo(0)]).toEqual([0, ['target_gone']]);
    expect([await show('A'), await undo(0), store.items]).toEqual([1, ['done'], []]);
  });

  test('goes on past a call whose target has left', async () => {
    const [first, second] = [listPort(), listPort({ name: 'other' })];
    const { undo, mountings } = await play([first.port, second.port], [add('a'), add('b', 'other')]);
    mountings[1].unmount();
    expect([await undo(0, 1), first.store.items]).toEqual([['target_gone', 'done'], []]);
  });

  test('that lost its answer halfway can be finished, after a question', async () => {
    const { port, store, edit } = listPort();
    let offline = true;
    port.actions.add.run = ({ word }, call) => {
      edit([...store.items, word]);
      call.undo(() => {
        if (word === 'b' && offline) throw new TypeError('Failed to fetch');
        edit(store.items.filter((item) => item !== word));
      });
    };
    const { undo, asked } = await play(
      port,
      ['a', 'b', 'c'].map((word) => add(word)),
    );
    expect([await undo(0, 1, 2), asked()]).toEqual([['done', 'unknown'], []]);
    offline = false;
    expect([await undo(0, 1, 2), store.items]).toEqual([['done', 'done'], []]);
    expect(asked()).toMatchObject([{ undo: { repeat: true } }]);
  });

  test('asks nothing when only the reload of a table has moved its revision', async () => {
    const { port, store } = usersTable();
    const { undo, asked } = await play(
      port,
      [1, 2].map((id) => onTable('update', { id, status: 'closed' })),
    );
    expect([await undo(1), await undo(0), asked(), store.rows[0].status]).toEqual([['done'], ['done'], [], 'open']);
  });
});
