// A port with reducers, for the tests of state simulation.

/** Nodes and the links between them. An id comes from the state, so the page and the server arrive at the same one. */
export const boardReducers = {
  add({ nodes, links, next }) {
    const id = `n${next}`;
    return { state: { nodes: [...nodes, id], links, next: next + 1 }, result: { id } };
  },
  link(state, { from, to }) {
    const missing = [from, to].find((id) => !state.nodes.includes(id));
    if (missing) throw new Error(`There is no node ${missing}.`);
    return { state: { ...state, links: [...state.links, `${from}>${to}`] } };
  },
  remove: (state, { id }) => ({ state: { ...state, nodes: state.nodes.filter((node) => node !== id) } }),
};

/** A port on `boardReducers`. `before(name, input)` runs ahead of each action and each undo, and may throw or wait. */
export function boardPort({ before, ...fields } = {}) {
  const store = { state: { nodes: ['out'], links: [], next: 1 }, revision: 0, ran: [] };
  const edit = (state) => Object.assign(store, { state, revision: store.revision + 1 });
  const action = (name, traits) => ({
    description: `The ${name} action.`,
    ...traits,
    async run(input, call) {
      await before?.(name, input, call);
      const old = store.state;
      const { state, result } = boardReducers[name](old, input);
      store.ran.push(name);
      edit(state);
      call.undo(async () => {
        await before?.(`undo ${name}`, input);
        edit(old);
      });
      return result;
    },
  });
  const actions = {
    add: action('add'),
    link: action('link', { input: { type: 'object', properties: {}, required: ['from', 'to'] } }),
    remove: action('remove', { confirm: ({ id }) => `Remove ${id}?` }),
    play: { description: 'It has no reducer.', run: () => void (store.ran.push('play'), store.revision++) },
  };
  const port = { name: 'board', description: 'A board.', revision: () => store.revision, inspect: () => store.state };
  return { store, edit, port: { ...port, actions, ...fields } };
}

export const onBoard = (action, input) => ({ target: 'board', action, input });
