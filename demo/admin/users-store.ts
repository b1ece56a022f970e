import type { Sort, TablePortOptions } from 'agent-panel/kits';
import { ref } from 'vue';
import type { AdminApi } from './api.js';
import { pagedList } from './paged-list.js';
import { DEPARTMENTS, NEW_USER, ROLES, STATUSES, userSchema, type User, type UserValues } from './user.js';

export type Draft = Partial<User>;
export type UsersStore = ReturnType<typeof createUsersStore>;

/** The state of the users page, and what its buttons do. */
export function createUsersStore(api: AdminApi) {
  const filters = ref({ username: '', department: '', role: '', status: '' });
  const sort = ref<Sort>();
  const list = pagedList((page) => api.users({ ...filters.value, ...sort.value, page }));
  const draft = ref<Draft>({});
  const isEditing = ref(false);

  function search(): Promise<void> {
    list.page.value = 1;
    return list.load();
  }

  function edit(user?: User): void {
    draft.value = { username: '', email: '', department: undefined, ...NEW_USER, ...user };
    isEditing.value = true;
  }

  async function save(): Promise<User> {
    const { id, ...values } = draft.value as UserValues & Draft;
    const user = await (id ? api.updateUser({ ...values, id }) : api.createUser(values));
    isEditing.value = false;
    await list.load();
    return user;
  }

  return { api, list, filters, sort, draft, isEditing, search, edit, save };
}

/** What the agent is offered of the table. The evaluation offers the same, with no page. */
export const usersTable = ({ api, list, filters, edit }: UsersStore) =>
  ({
    name: 'users',
    description: 'The user accounts.',
    ...list,
    filters,
    filterSchema: { department: { enum: DEPARTMENTS }, role: { enum: ROLES }, status: { enum: STATUSES } },
    openForm: edit,
    schema: userSchema,
    find: api.user,
    create: api.createUser,
    update: api.updateUser,
    remove: api.deleteUser,
  }) satisfies TablePortOptions<User>;

export const userForm = ({ isEditing, save }: UsersStore) => ({
  name: 'userForm',
  description: 'The dialog that adds or edits one user.',
  open: isEditing,
  submit: save,
});
