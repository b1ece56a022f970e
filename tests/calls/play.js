// One reply's calls on a page, and a paged table like those of admin apps.
import { callPartOf } from '../../src/session/call-part.ts';
import { fakePage, testAgent } from '../support/agent.js';

/**
 * Sends one message whose reply is `calls`. `meanwhile` happens while the model writes. Each question gets `answer`.
 * `user(edit)` is an edit by hand.
 */
export async function play(ports, calls, { meanwhile, answer = true, page = fakePage(), ...options } = {}) {
  const user = (edit) => (page.registry.noteUserInput(), edit?.());
  const reply = () => (meanwhile?.(user), { calls });
  const setup = testAgent({ ports: [ports].flat(), page, turns: [reply, 'Ok.'], ...options });
  const answers = { next: answer };
  setup.thread.subscribe(({ type, call }) => type === 'approval-request' && setup.agent.answer(call, answers.next));
  await setup.send();
  const parts = () =>
    [...setup.thread.calls.values()].map((record) => callPartOf(record, (id) => setup.agent.canUndo(id)));
  const undo = async (...indexes) =>
    (await setup.agent.undo(indexes.map((index) => parts()[index].id))).map(({ status, code }) => code ?? status);
  return { ...setup, user, answers, parts, undo, asked: () => setup.events('approval-request') };
}

export const onTable = (action, input = {}) => ({ target: 'users', action, input });

/** Three rows to a page. Like most real tables, it starts to load a moment after the action has returned. */
export function usersTable({ delay = 5, ...fields } = {}) {
  const names = ['Ann', 'Bo', 'Cy', 'Di', 'Ed'];
  const db = names.map((username, index) => ({ id: index + 1, username, status: 'open' }));
  const store = { db, filter: '', rows: db.slice(0, 3), total: 5, loading: false, error: undefined, revision: 0 };
  function load() {
    queueMicrotask(() => (store.loading = true));
    setTimeout(() => {
      const found = store.fails ? [] : store.db.filter((row) => Object.values(row).join().includes(store.filter));
      Object.assign(store, { rows: found.slice(0, 3), total: found.length, loading: false, error: store.fails });
      store.revision++;
    }, delay);
  }
  const change = (fields, next) => ({
    description: 'An action.',
    ...fields,
    run(input, call) {
      const old = store.db;
      store.db = next(input);
      call.undo(() => ((store.db = old), load()));
      load();
    },
  });
  const actions = {
    search: { description: 'Search.', effect: 'view', run: ({ query }) => ((store.filter = query), load()) },
    create: change({}, (row) => [{ id: 9, status: 'open', ...row }, ...store.db]),
    update: change({}, (input) => store.db.map((row) => (row.id === input.id ? { ...row, ...input } : row))),
    remove: change({ effect: 'destroy' }, ({ id }) => store.db.filter((row) => row.id !== id)),
  };
  const port = {
    name: 'users',
    description: 'The users.',
    key: () => 1,
    revision: () => store.revision,
    loading: () => store.loading,
    loadError: () => store.error,
    inspect: () => ({ filter: store.filter, rows: store.rows, total: store.total }),
    actions,
    ...fields,
  };
  return { store, load, port };
}
