// The usual way: one function for each action, and the page's whole state in each request. It runs on the demo's store.
import * as z from 'zod';
import { demo } from './demo.js';
import { done, read, reportFailure, TESTER, together } from './script.js';

const { createApi, createUsersStore, INSTRUCTIONS, pagedList, PAGES, userSchema } = demo;

/** The actions that agent-panel is offered on this page, each as `[description, schema, run]`. */
function userFunctions({ api, list, filters, draft, search, edit, save }) {
  // A name, unlike an id, lets one reply search for a user and change them.
  const byName = z.object({ user: z.string().describe('The username of a loaded row.') });
  const fields = userSchema.partial();
  const rowOf = ({ user }) => list.rows.value.find((row) => row.username === user);
  const query = fields.pick({ username: true, department: true, role: true, status: true });
  const turnTo = ({ page }) => void (list.page.value = page);
  const filter = (values) => ((filters.value = values), search());
  const update = (values) => api.updateUser({ ...rowOf(values), ...values });
  return {
    searchUsers: ['Filter the users.', query, filter],
    goToPage: ['Show a page of the table.', z.object({ page: z.number() }), turnTo],
    createUser: ['Add a user.', userSchema, api.createUser],
    updateUser: ['Change the given fields of a user.', fields.extend(byName.shape), update],
    deleteUser: ['Delete a user.', byName, (input) => api.deleteUser(rowOf(input))],
    openUserForm: ["Open a user's form, or an empty one.", byName.partial(), (input) => edit(rowOf(input))],
    fillUserForm: [
      'Fill in the open form without saving.',
      fields,
      (values) => void Object.assign(draft.value, values),
    ],
    submitUserForm: ['Save the open form.', z.object({}), save],
  };
}

function toolOf([name, [description, schema]]) {
  const parameters = { ...z.toJSONSchema(schema, { io: 'input' }), $schema: undefined };
  return { type: 'function', function: { name, description, parameters } };
}

async function open({ send, model }) {
  const store = createUsersStore(createApi(send));
  const { api, filters, draft, isEditing } = store;
  const lists = {
    '/users': store.list,
    '/departments': pagedList(() => api.departments().then((rows) => ({ rows, total: rows.length }))),
    '/activity': pagedList(api.activity),
  };
  let path;
  const reloadList = () => lists[path].load();
  const goTo = (next) => ((path = next), reloadList());
  await goTo('/users');

  const functions = () => ({
    navigate: [
      `Open a page. ${PAGES.map((page) => `${page.path}: ${page.description}.`).join(' ')}`,
      z.object({ path: z.enum(Object.keys(lists)) }),
      (input) => goTo(input.path),
    ],
    ...(path === '/users' && userFunctions(store)),
  });

  function state() {
    const { rows, total, page } = lists[path];
    const users = path === '/users' && { filters: filters.value, form: isEditing.value ? draft.value : null };
    return JSON.stringify({ path, page: page.value, total: total.value, rows: rows.value, ...users });
  }

  async function call({ name, arguments: json }) {
    try {
      if (!Object.hasOwn(functions(), name)) throw new Error(`This page has no function ${name}.`);
      const [, schema, run] = functions()[name];
      await run(schema.parse(JSON.parse(json)));
      await reloadList();
      return 'ok';
    } catch (error) {
      return error.message;
    }
  }

  async function ask(text) {
    const messages = [
      { role: 'system', content: INSTRUCTIONS },
      { role: 'user', content: text },
    ];
    for (;;) {
      // The state is in the last message, where a change to it leaves the longest prefix. No earlier state is kept.
      // Some chat templates would move a system message of its own to the front.
      const last = messages.at(-1);
      const reply = await model({
        tools: Object.entries(functions()).map(toolOf),
        messages: messages.with(-1, { ...last, content: `The page now: ${state()}\n\n${last.content}` }),
      });
      if (!reply.tool_calls?.length) return reply.content;
      messages.push(reply);
      for (const { id, function: called } of reply.tool_calls) {
        messages.push({ role: 'tool', tool_call_id: id, content: await call(called) });
      }
    }
  }

  const view = () => ({
    page: path,
    'form phone': isEditing.value ? `${draft.value.username} ${draft.value.phone}` : 'closed',
  });
  return { goTo, reloadList, ask, view };
}

const invoke = (name, input, user) => () => [[name, { user, ...input }]];
const update = (username, values) => invoke('updateUser', values, username);
const search = (filters) => invoke('searchUsers', filters);

const paths = {
  'admin-role-en': [update('user07', { role: 'editor' }), done],
  'admin-other-page-zh': [together(search({ username: 'user32' }), update('user32', { status: 'disabled' })), done],
  'admin-create-en': [invoke('createUser', TESTER), done],
  'admin-delete-zh': [invoke('deleteUser', {}, 'user04'), done],
  'admin-count-en': [search({ status: 'disabled' }), (text) => read(text, /"total":(\d+)/)],
  'admin-draft-zh': [
    together(invoke('openUserForm', {}, 'user05'), invoke('fillUserForm', { phone: '555-0199' })),
    done,
  ],
  'admin-from-activity-en': [invoke('navigate', { path: '/users' }), update('user02', { department: 'finance' }), done],
  'admin-two-users-zh': [together(update('user03', { role: 'admin' }), update('user08', { role: 'admin' })), done],
  'admin-failing-save-en': [update('user06', { status: 'disabled' }), reportFailure],
  'admin-conflict-zh': [update('user10', { department: 'sales' }), done],
};

export const usualWay = { name: 'The usual way', open, paths };
