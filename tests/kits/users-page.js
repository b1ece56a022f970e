// A users page with a paged table over a server, and the kinds of handler that real pages have.
import { tablePort } from '../../src/kits/index.ts';

const later = (work) => new Promise((resolve) => setTimeout(resolve, 5)).then(work);

export const SCHEMA = {
  properties: { name: { type: 'string' }, role: { enum: ['admin', 'editor'] }, password: { type: 'string' } },
  required: ['name'],
};

export function usersPage(count = 7) {
  const stored = Array.from({ length: count }, (_, i) => ({
    id: i + 1,
    name: `user${i + 1}`,
    role: 'editor',
    team: 'A',
  }));
  const server = { stored, down: false, loads: 0, writes: 0 };
  const page = { rows: [], total: 0, page: 1, filters: { name: '' }, sort: undefined, selected: [], loading: false };
  const request = (work) =>
    later(() => {
      if (server.down) throw new Error('The server is down.');
      return structuredClone(work());
    });
  const writing = (work) => request(() => (server.writes++, work()));
  const at = (id) => stored.findIndex((row) => row.id === id);
  let lastId = count;

  const api = {
    find: (id) => request(() => stored[at(Number(id))]),
    create: ({ name, role = 'editor' }) => writing(() => stored[stored.unshift({ id: ++lastId, name, role }) && 0]),
    update: ({ password, ...row }) => writing(() => (stored[at(row.id)] = row)),
    remove: ({ id }) => writing(() => ({ removed: stored.splice(at(id), 1).length })),
  };

  /** It returns nothing and catches its own error. */
  function load() {
    page.loading = true;
    server.loads++;
    request(() => {
      const matches = stored.filter(({ name }) => name.includes(page.filters.name));
      if (page.sort?.order === 'desc') matches.reverse();
      return { rows: matches.slice((page.page - 1) * 3, page.page * 3), total: matches.length };
    })
      .then(
        (answer) => Object.assign(page, answer),
        () => (page.rows = []),
      )
      .finally(() => (page.loading = false));
  }

  const cell = (name) => ({ get: () => page[name], set: (value) => (page[name] = value) });
  const port = (options) =>
    tablePort({
      name: 'users',
      rows: () => page.rows,
      total: () => page.total,
      loading: () => page.loading,
      page: cell('page'),
      filters: cell('filters'),
      schema: SCHEMA,
      load,
      ...options,
    });
  Object.assign(page, { rows: structuredClone(stored.slice(0, 3)), total: count });
  return { server, page, api, load, cell, port };
}

/** The handler as a button has it: it returns before its request ends, and catches its error. */
export const asClickHandler = (request) => (value) => void request(value).catch(() => {});
