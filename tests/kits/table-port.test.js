import { describe, expect, it, vi } from 'vitest';
import * as z from 'zod';
import { createSession } from '../../src/session/index.ts';
import { callPort, scriptedModel } from '../../src/testing/index.ts';
import { asClickHandler, usersPage } from './users-page.js';
import { withoutWaiting } from './without-waiting.js';

const idsOf = (port) => port.inspect().rows.map(({ id }) => id);
const loaded = (port) => vi.waitFor(() => expect(port.loading()).toBe(false));
const statusOf = async (...call) => (await withoutWaiting(callPort(...call))).receipt.status;

describe('what is shown', () => {
  it('offers only what the host passes, and no write by default', () => {
    expect(Object.keys(usersPage().port().actions)).toEqual(['search', 'page']);
  });

  it('gives the total, and of each row only its id, columns and writable fields', () => {
    const state = usersPage()
      .port({ columns: { name: 'Name' } })
      .inspect();
    expect(state).toMatchObject({ total: 7, page: 1 });
    expect(state.rows[0]).toEqual({ id: 1, name: 'user1', role: 'editor' });
  });

  it('pages, searches and sorts from the first page, and ends each when the rows have come', async () => {
    const { port, cell, server } = usersPage();
    const users = port({ sort: cell('sort'), sortable: ['name'] });
    await callPort(users, 'page', { page: 2 });
    expect(idsOf(users)).toEqual([4, 5, 6]);
    await callPort(users, 'search', { name: '7' });
    expect(users.inspect()).toMatchObject({ total: 1, page: 1, rows: [{ id: 7 }] });
    await callPort(users, 'search', {});
    await callPort(users, 'sort', { by: 'name', order: 'desc' });
    expect([idsOf(users), server.loads]).toEqual([[7, 6, 5], 4]);
    expect(Object.values(users.actions).map(({ effect }) => effect)).toEqual(['view', 'view', 'view']);
  });

  it('does not load again when the page loads by itself', async () => {
    const { port, page, load, server } = usersPage();
    const users = port({ page: { get: () => page.page, set: (number) => ((page.page = number), load()) } });
    await callPort(users, 'page', { page: 3 });
    expect([idsOf(users), server.loads]).toEqual([[7], 1]);
  });

  it('selects rows of the page, and none if one is not there', async () => {
    const { port, cell } = usersPage();
    const users = port({ selection: cell('selected') });
    await callPort(users, 'select', { ids: [1, '3'] });
    expect(await statusOf(users, 'select', { ids: [2, 7] })).toBe('failed');
    expect(users.inspect().selected).toEqual([1, 3]);
  });

  it('reports a load that the page caught as an error, not as an empty table', async () => {
    const { port, server } = usersPage();
    const users = port();
    server.down = true;
    await callPort(users, 'page', { page: 2 });
    expect(users.loadError()).toMatch(/did not load/);
  });

  it("does not report a failed load when the last page's rows have been deleted", () => {
    const { port, page } = usersPage();
    const users = port();
    expect(users.loadError()).toBeFalsy();
    Object.assign(page, { rows: [], total: page.total - 1 });
    expect(users.loadError()).toBeFalsy();
  });
});

describe('a load that fails in silence', () => {
  it('is not taken for an empty table when it is the first', async () => {
    const { port, page } = usersPage();
    Object.assign(page, { rows: [], total: 0 });
    const users = port();
    expect(users.inspect().warning).toMatch(/may have failed/);
    expect(port({ loadError: () => null }).inspect().warning).toBeUndefined();
    await callPort(users, 'search', {});
    await callPort(users, 'search', { name: 'nobody' });
    expect([users.inspect().total, users.inspect().warning]).toEqual([0, undefined]);
  });

  it('does not pass the old rows off as the result of a search', async () => {
    const { port, load, server, api } = usersPage(2);
    const users = port({ load: async () => server.down || load(), update: api.update });
    server.down = true;
    expect((await callPort(users, 'search', { name: '2' })).state.warning).toMatch(/rows from before/);
    await expect(users.actions.update.preview({ id: 'user2' })).rejects.toThrow(/No row/);
    server.down = false;
    expect((await callPort(users, 'search', { name: '2' })).state.warning).toBeUndefined();
  });
});

describe('no other row is written', () => {
  it('if the rows have no id', async () => {
    const { port, page } = usersPage(3);
    page.rows = page.rows.map(({ id, name }) => ({ _id: id, name }));
    const remove = vi.fn();
    expect((await callPort(port({ remove }), 'remove', { id: 'user1' })).reason).toMatch(/rowKey/);
    expect(remove).not.toHaveBeenCalled();
  });

  it.each([
    ["an error's body", () => ({ message: 'Not found' })],
    ['the row that the server took the id for', (id) => ({ id: parseInt(id), name: 'user3', role: 'editor' })],
  ])('if `find` resolves to %s', async (_, find) => {
    const remove = vi.fn();
    expect(await statusOf(usersPage().port({ find, remove }), 'remove', { id: '3M' })).not.toBe('done');
    expect(remove).not.toHaveBeenCalled();
  });

  it('by a name, on pages whose total is not known', async () => {
    const { port, api, server } = usersPage();
    await statusOf(port({ total: undefined, remove: api.remove }), 'remove', { id: 'user1' });
    expect(server.writes).toBe(0);
  });

  it.each([
    ["the request's id", { id: 5, result: true }],
    ['a row that was there already', { id: 2, name: 'user2' }],
  ])('by the Undo of a new row that was answered with %s', async (_, answer) => {
    const undo = vi.fn();
    const { create } = usersPage().port({ create: () => answer, remove() {} }).actions;
    await create.run({ name: 'user2' }, { undo });
    expect(undo).not.toHaveBeenCalled();
  });
});

describe('a write is unknown', () => {
  it('if the server ignores the field and answers with the row', async () => {
    const { port, api } = usersPage();
    const users = port({ update: (row) => api.update({ ...row, role: 'editor' }) });
    expect(await statusOf(users, 'update', { id: 1, role: 'admin' })).toBe('unknown');
  });

  it('if the handler returns the row that it was given', async () => {
    expect(await statusOf(usersPage().port({ update: (row) => row }), 'update', { id: 1, role: 'admin' })).toBe(
      'unknown',
    );
  });

  it('if `find` finds nothing only because the server is down', async () => {
    const { port, api, server } = usersPage();
    const users = port({ find: (id) => api.find(id).catch(() => null), remove: () => void (server.down = true) });
    expect(await statusOf(users, 'remove', { id: 1 })).toBe('unknown');
  });
});

describe('writes', () => {
  it('creates, updates and removes, and undoes the first two', async () => {
    const { port, api, server } = usersPage();
    const users = port({ ...api, find: undefined });
    const created = await callPort(users, 'create', { name: 'new' });
    expect(created.receipt).toMatchObject({ status: 'done', result: { id: 8, name: 'new' } });
    expect((await created.undo()).status).toBe('done');
    const updated = await callPort(users, 'update', { id: 2, role: 'admin' });
    expect(server.stored[1]).toEqual({ id: 2, name: 'user2', role: 'admin', team: 'A' });
    expect((await updated.undo()).status).toBe('done');
    await callPort(users, 'remove', { id: 1 });
    expect(server.stored.map(({ id, role }) => `${id}${role[0]}`).join()).toBe('2e,3e,4e,5e,6e,7e');
    await loaded(users);
    expect(idsOf(users)).toEqual([2, 3, 4]);
  });

  it('sets no field that the schema leaves out', async () => {
    const { port, api, server } = usersPage();
    expect((await callPort(port(api), 'update', { id: 1, team: 'B' })).receipt.code).toBe('invalid_input');
    expect(server.writes).toBe(0);
    expect(() => port({ ...api, schema: undefined })).toThrow(/needs a "schema"/);
  });

  it('checks a change by a Standard Schema, without asking for what only a new row needs', async () => {
    const { port, api, server } = usersPage();
    const schema = z.object({ name: z.string().refine((name) => name !== 'root', 'Reserved'), password: z.string() });
    const users = port({ ...api, schema });
    await expect(users.actions.update.preview({ id: 1, name: 'root' })).rejects.toMatchObject({
      fields: { name: 'Reserved' },
    });
    expect(await statusOf(users, 'update', { id: 1, name: 'first' })).toBe('done');
    expect(server.writes).toBe(1);
  });

  it('names the row and its values before a deletion', async () => {
    const { port, api } = usersPage();
    const { remove } = port({ ...api, columns: { role: 'Role' } }).actions;
    expect([remove.effect, await remove.preview({ id: 6 })]).toEqual([
      'destroy',
      { subject: 'user6', values: { role: 'editor' } },
    ]);
  });

  it('loads once after a run of writes, and builds each on the one before', async () => {
    const { port, api, server } = usersPage();
    const users = port({ ...api, find: undefined });
    const revision = users.revision();
    for (const input of [
      { id: 1, role: 'admin' },
      { id: 2, role: 'admin' },
      { id: 1, name: 'first' },
    ]) {
      await users.actions.update.run(input, { undo() {} });
    }
    await loaded(users);
    expect([server.stored[0], server.loads, users.revision()]).toMatchObject([
      { name: 'first', role: 'admin' },
      1,
      revision,
    ]);
  });
});

describe('rows on other pages', () => {
  it('are reached with `find`, and the page stays where it is', async () => {
    const { port, api, server, page } = usersPage();
    expect(await statusOf(port(api), 'update', { id: 7, role: 'admin' })).toBe('done');
    expect([server.stored[6].role, page.page]).toEqual(['admin', 1]);
  });

  it('are reached without it once the model has paged past them, until the user loads rows', async () => {
    const { port, api, load, server } = usersPage();
    const users = port({ update: api.update });
    expect(await statusOf(users, 'update', { id: 7, role: 'admin' })).not.toBe('done');
    await callPort(users, 'page', { page: 2 });
    expect(await statusOf(users, 'update', { id: 1, role: 'admin' })).toBe('done');
    await loaded(users);
    load();
    await loaded(users);
    expect(await statusOf(users, 'update', { id: 2, role: 'admin' })).not.toBe('done');
    expect(server.writes).toBe(1);
  });
});

describe("a row's name", () => {
  it('stands for its id after a search in the same reply', async () => {
    const { port, api, server } = usersPage();
    const calls = [
      ['search', { name: 'user7' }],
      ['update', { id: 'user7', role: 'admin' }],
    ];
    const { fetch } = scriptedModel([
      { calls: calls.map(([action, input]) => ({ target: 'users', action, input })) },
      'Done.',
    ]);
    await createSession({ endpoint: '/v1', fetch, ports: [port({ update: api.update })] }).send('Make user7 an admin.');
    expect(server.stored[6].role).toBe('admin');
  });

  it.each([
    ['another page may have it too', 'user', () => {}],
    ['two rows have it', 'user1', (stored) => (stored[6].name = 'user1')],
  ])('is no id if %s', async (_, name, change) => {
    const { port, api, server } = usersPage();
    const users = port({ update: api.update });
    change(server.stored);
    await callPort(users, 'search', { name });
    expect([await statusOf(users, 'update', { id: 'user1', role: 'admin' }), server.writes]).toEqual(['failed', 0]);
  });
});

describe("somebody else's edit", () => {
  it('moves the revision, which turning the page does not', async () => {
    const { port, api, load, server } = usersPage();
    const users = port(api);
    const before = users.revision();
    await callPort(users, 'page', { page: 2 });
    expect(users.revision()).toBe(before);
    server.stored[3].role = 'admin';
    load();
    await loaded(users);
    expect(users.revision()).not.toBe(before);
  });

  it('on the server stops a write once, and is then shown', async () => {
    const { port, api, server } = usersPage();
    const users = port(api);
    users.revision();
    server.stored[0].name = 'renamed';
    expect(await statusOf(users, 'update', { id: 1, name: 'mine' })).not.toBe('done');
    expect([users.inspect().rows[0].name, server.writes]).toEqual(['renamed', 0]);
    expect(await statusOf(users, 'update', { id: 1, role: 'admin' })).toBe('done');
  });
});

describe.each([
  ['`load`', false],
  ['`find`', true],
])('a handler that returns nothing, read back with %s', (_, finds) => {
  const CALLS = [
    ['create', { name: 'new', password: 'x' }],
    ['update', { id: 2, role: 'admin' }],
    ['remove', { id: 2 }],
  ];
  const withHandler = (action, make) => {
    const host = usersPage();
    return { ...host, users: host.port({ [action]: make(host), find: finds ? host.api.find : undefined }) };
  };

  it.each(CALLS)('%s is done once it is stored', async (action, input) => {
    const { users, server } = withHandler(action, ({ api }) => asClickHandler(api[action]));
    expect([await statusOf(users, action, input), server.writes]).toEqual(['done', 1]);
  });

  it.each(CALLS)('%s is unknown if the server goes down', async (action, input) => {
    const { users } = withHandler(action, ({ api, server }) => (value) => {
      server.down = true;
      asClickHandler(api[action])(value);
    });
    expect(await statusOf(users, action, input)).toBe('unknown');
  });

  it.each(CALLS)('%s is unknown while the page shows its own question', async (action, input) => {
    expect(await statusOf(withHandler(action, () => () => {}).users, action, input)).toBe('unknown');
  });

  it('is unknown if it changed only the row on the screen', async () => {
    const { users } = withHandler(
      'update',
      ({ page }) =>
        (row) =>
          void Object.assign(page.rows[1], row),
    );
    expect(await statusOf(users, 'update', { id: 2, role: 'admin' })).toBe('unknown');
  });

  it('is unknown if the only change is one that cannot be read back', async () => {
    const { users } = withHandler('update', () => () => {});
    expect(await statusOf(users, 'update', { id: 2, name: 'user2', password: 'x' })).toBe('unknown');
  });
});
