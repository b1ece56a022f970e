// The admin demo: its store, kits and backend, new each time, with the database in memory.
import { formPort, routerPort, tablePort } from 'agent-panel/kits';
import { createApi } from '../admin/api.js';
import { INSTRUCTIONS, PAGES } from '../admin/assistant.js';
import { pagedList } from '../admin/paged-list.js';
import { userSchema, type User } from '../admin/user.js';
import { createUsersStore, userForm, usersTable } from '../admin/users-store.js';
import { createBackend } from '../server/backend.js';
import { openDatabase } from '../server/database.js';
import type { State, TaskOn } from './task.js';

export type AdminBench = Awaited<ReturnType<typeof openAdminBench>>;
export type AdminTask = TaskOn<AdminBench>;

const userText = ({ email, phone, department, role, status }: User): string =>
  [email, phone, department, role, status].join(' ');

export async function openAdminBench() {
  const db = openDatabase(':memory:');
  const backend = createBackend({ db });
  let savesFail = false;
  const send = (path: string, init: RequestInit) =>
    savesFail && init.method !== 'GET'
      ? Response.json({ error: 'The disk of the server is full.' }, { status: 507 })
      : backend.request(path, init);
  const api = createApi(send);
  const store = createUsersStore(api);
  const usersIn = (): User[] => db.prepare('SELECT * FROM users').all() as User[];
  const sampleNames = usersIn().map(({ username }) => username);

  /** Each visit mounts new ports and loads their rows, as it does on a real page. */
  async function mount(path: string) {
    if (path === '/users') {
      await store.list.load();
      return [tablePort(usersTable(store)), formPort({ ...userForm(store), values: store.draft, schema: userSchema })];
    }
    const list = pagedList<object>(
      path === '/activity' ? api.activity : async () => ({ rows: await api.departments(), total: 4 }),
    );
    await list.load();
    return [tablePort({ name: path.slice(1), ...list })];
  }

  let page = { path: '/users', ports: await mount('/users') };
  const goTo = async (path: string): Promise<void> => void (page = { path, ports: await mount(path) });
  const router = routerPort({ routes: PAGES, path: () => page.path, navigate: goTo });

  /** Each sample user's stored fields under their name, and any other user under "added". */
  async function state(): Promise<State> {
    const users = usersIn();
    const stored = new Map(users.map((user) => [user.username, userText(user)]));
    const added = users.filter(({ username }) => !sampleNames.includes(username));
    return {
      ...Object.fromEntries(sampleNames.map((username) => [username, stored.get(username) ?? 'deleted'])),
      added: added.map((user) => `${user.username} ${userText(user)}`).join(', '),
      page: page.path,
      'form phone': store.isEditing.value ? `${store.draft.value.username} ${store.draft.value.phone}` : 'closed',
    };
  }

  const failSaves = (): void => void (savesFail = true);
  return { send, api, store, goTo, failSaves, state, instructions: INSTRUCTIONS, ports: () => [router, ...page.ports] };
}
