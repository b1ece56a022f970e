// The same rules when the loop is on a server.
import { expect, test } from 'vitest';
import { add, fakePage, listPort } from '../support/agent.js';
import { boardPort, boardReducers, onBoard } from '../support/board.js';
import { remoteAgent, testServer } from '../support/server-loop.js';
import { onTable, usersTable } from './play.js';

test('the snapshot waits for data, and a search and a write both run', async () => {
  const { port, store, load } = usersTable({ delay: 40 });
  store.rows = [];
  load();
  const reducers = { users: { search: (state) => ({ state }) } };
  const calls = [onTable('search', { query: 'Di' }), onTable('update', { id: 4, status: 'closed' })];
  const client = remoteAgent(testServer({ reducers, turns: [{ calls }, 'Ok.'] }), { ports: [port] });
  await client.send();
  expect(client.inputs[0].forwardedProps.agentPanel.targets[0].state.rows).toHaveLength(3);
  expect([client.ends(), store.rows]).toEqual([['done', 'done'], [{ id: 4, username: 'Di', status: 'closed' }]]);
});

test("no secret reaches the server, and a rejection's fields reach the model", async () => {
  const run = () => Promise.reject({ password: [{ message: 'Too short', fieldValue: 'hunter2' }] });
  const { port } = listPort({
    revision: undefined,
    secrets: ['pin'],
    inspect: () => ({ password: 'hunter2', pin: 'hunter2' }),
    add: { run },
  });
  const server = testServer({ turns: [{ calls: [add('a')] }, 'Ok.'] });
  const client = remoteAgent(server, { ports: [port] });
  await client.send();
  expect(JSON.stringify(client.inputs)).not.toContain('hunter2');
  expect(JSON.parse(server.model.requests[1].messages.at(-1).content).receipt.fields).toEqual({
    password: 'Too short',
  });
});

test.each([
  ['a click', () => {}, ['done', 'done']],
  ['an edit', ({ store, edit }) => edit({ ...store.state, nodes: ['mine'] }), ['conflict', 'skipped']],
])('with no revision, %s while a plan is written gives the right receipts', async (_, act, ends) => {
  const board = boardPort({ revision: undefined });
  const reply = () => (client.page.registry.noteUserInput(), act(board), { calls: [onBoard('add'), onBoard('add')] });
  const client = remoteAgent(testServer({ reducers: { board: boardReducers }, turns: [reply, 'Ok.', 'Ok.'] }), {
    ports: [board.port],
  });
  await client.send();
  expect(client.ends()).toEqual(ends);
});

test('a staged delete is asked about in the page, and a batch counts against confirm-over', async () => {
  const { port, store } = boardPort();
  Object.assign(port.actions.remove, { effect: 'destroy', confirm: undefined });
  const turns = [
    { calls: [onBoard('remove', { id: 'out' })] },
    'Ok.',
    { calls: [onBoard('add'), onBoard('add')] },
    'Ok.',
  ];
  const client = remoteAgent(testServer({ reducers: { board: boardReducers }, turns }), {
    ports: [port],
    confirmOver: 1,
  });
  client.answerAll(true);
  await client.send();
  await client.send();
  expect(client.events('approval-request').map(({ over, batch }) => [over, batch?.length])).toEqual([
    [undefined, undefined],
    [1, 2],
  ]);
  expect(store.state.nodes).toEqual(['n1', 'n2']);
});

test('a batch that fails asks before its rollback takes an edit that the state does not show', async () => {
  const page = fakePage();
  const { port } = boardPort();
  const { revision } = port;
  let hiddenEdits = 0;
  port.revision = () => `${revision()}.${hiddenEdits}`;
  const turns = [{ calls: [onBoard('add'), onBoard('add')] }, 'Ok.', 'Ok.'];
  const client = remoteAgent(testServer({ reducers: { board: boardReducers }, turns }), { ports: [port], page });
  client.answerAll(false);
  client.thread.subscribe(({ type }) => {
    if (type !== 'receipt' || hiddenEdits) return;
    page.registry.noteUserInput();
    hiddenEdits++;
  });
  await client.send();
  expect(client.events('approval-request')).toMatchObject([{ why: 'undo', undo: { changed: true, changes: [] } }]);
  expect(client.events('undo-start')).toEqual([]);
});
