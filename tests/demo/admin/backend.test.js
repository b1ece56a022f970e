import { expect, it } from 'vitest';
import { createApi } from '../../../demo/admin/api.ts';
import { createBackend } from '../../../demo/server/backend.ts';
import { openDatabase } from '../../../demo/server/database.ts';

const apiOn = (db = openDatabase(':memory:')) => createApi(createBackend({ db }).request);
const TESTER = { username: 'tester', email: 'tester@example.com', department: 'sales' };

it('filters, sorts and pages, and takes a search as text', async () => {
  const api = apiOn();
  const { rows, total } = await api.users({ department: 'sales', by: 'username', order: 'desc', page: 2 });
  expect([rows.map(({ id }) => id), total]).toEqual([[8, 4], 12]);
  expect((await api.users({ username: "%' OR 1=1 --" })).total).toBe(0);
  await expect(api.users({ by: 'id; DROP TABLE users' })).rejects.toThrow(/by/);
});

it('refuses a username that is taken, and logs only what was stored', async () => {
  const api = apiOn();
  const user = await api.createUser(TESTER);
  await expect(api.createUser({ ...TESTER, username: 'TESTER' })).rejects.toMatchObject({ outcome: 'rejected' });
  await expect(api.updateUser({ ...user, username: 'user01' })).rejects.toThrow('is taken');
  await api.updateUser({ ...user, role: 'admin' });
  await api.deleteUser(user);
  expect((await api.activity(1)).rows.map(({ action }) => action)).toEqual(['deleted', 'updated', 'created']);
});

it('adds its sample users to a database once', async () => {
  const db = openDatabase(':memory:');
  await apiOn(db).deleteUser({ id: 1 });
  expect((await apiOn(db).users({})).total).toBe(47);
});
