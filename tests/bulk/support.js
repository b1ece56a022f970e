// A port that takes many rows, and a session that is asked to give them.
import * as z from 'zod';
import { AGENT_URL, testServer } from '../support/server-loop.js';
import { testSession } from '../session/support.js';

const person = z.object({
  name: z.string().min(2),
  age: z.number().optional(),
  team: z.enum(['red', 'blue']).optional(),
  password: z.string().optional(),
});

/** `before(input, call)` runs ahead of each save, and may wait or throw. Other options are the action's. */
export function peoplePort({ before, port: fields, ...action } = {}) {
  const store = { people: [], runs: [], revision: 0 };
  const port = {
    name: 'people',
    description: 'The people.',
    inspect: () => ({ count: store.people.length, last: store.people.slice(-3) }),
    revision: () => store.revision,
    actions: {
      add: {
        description: 'Add a person.',
        input: person,
        async run(input, call) {
          store.runs.push(input.name);
          await before?.(input, call);
          store.people.push(input);
          store.revision++;
          call.undo(() => void (store.people.splice(store.people.lastIndexOf(input), 1), store.revision++));
          return { id: store.revision };
        },
        ...action,
      },
    },
    ...fields,
  };
  return { port, store, names: () => store.people.map(({ name }) => name) };
}

export const addAll = (input) => ({ calls: [{ target: 'people', action: 'add', input }] });
export const addNamed = (...names) => addAll({ _rows: names.map((name) => ({ name })) });
export const rejection = (message, fields) => Object.assign(new Error(message), { outcome: 'rejected', fields });

/** A turn that applies `add` to the table that the request shows. */
export const addTable = (columns, more) => (request) =>
  addAll({
    _table: JSON.stringify(request)
      .match(/table-\w+/g)
      .at(-1),
    _columns: columns,
    ...more,
  });

/** `testSession`, with helpers for a bulk call. With `onServer`, the loop is our server's, and `sent` has its requests. */
export function bulkSession({ onServer, turns, ...settings }) {
  const server = onServer && testServer({ turns });
  const sent = [];
  const fetch = (url, init) => (sent.push(init.body), server.fetch(url, init));
  const made = server
    ? { ...testSession({ ...settings, api: 'ag-ui', endpoint: AGENT_URL, fetch }), model: server.model }
    : testSession({ turns, ...settings });
  const { session, model, parts } = made;
  const questions = [];
  return {
    ...made,
    sent,
    questions,
    /** Sends a message, and approves every question of its run. */
    async approving(message = 'Add them') {
      const stop = session.onEvent((event) => {
        if (event.type !== 'approval-request') return;
        questions.push(event);
        queueMicrotask(() => session.answer(event.call, true));
      });
      return session.send(message).finally(stop);
    },
    card: () => parts('call').at(-1),
    statuses: () =>
      parts('call')
        .at(-1)
        .bulk.receipts.map((receipt) => receipt && (receipt.code ?? receipt.status)),
    /** The last tool message that the model got. */
    told: () => JSON.parse(model.requests.at(-1).messages.findLast(({ role }) => role === 'tool').content),
  };
}
