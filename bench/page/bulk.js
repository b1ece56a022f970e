// A table of rows for an action that takes no time, so that all the time that passes is the panel's.
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A thread store whose every write takes `delay` ms and is turned into JSON, as a request would be. */
function slowStore(delay) {
  return {
    writes: 0,
    list: async () => [],
    read: async () => undefined,
    delete: async () => {},
    async write(write) {
      this.writes++;
      JSON.stringify(write);
      await sleep(delay);
      return true;
    },
  };
}

/** With `showsAll`, the port's state holds every row, and it has no revision. */
export async function prepare({ rows, storeDelay, showsAll }) {
  const { registerPort } = await import('/dist/agent-panel.js');
  const panel = document.querySelector('agent-panel');
  const people = [];
  const text = { type: 'string' };
  const properties = {
    name: text,
    email: text,
    phone: text,
    team: { enum: ['red', 'blue'] },
    age: { type: 'integer' },
  };
  registerPort(document.body, {
    name: 'people',
    description: 'The people.',
    inspect: () => ({ total: people.length, rows: showsAll ? people : people.slice(0, 20) }),
    revision: showsAll ? undefined : () => people.length,
    actions: {
      add: {
        description: 'Add a person.',
        input: { type: 'object', properties, required: ['name', 'email'] },
        run(person, call) {
          const id = people.push({ id: people.length + 1, ...person });
          call.undo(() => void people.pop());
          return { id };
        },
      },
    },
  });
  if (storeDelay) panel.threadStore = slowStore(storeDelay);
  const lines = Array.from({ length: rows }, (_, n) => `p${n},p${n}@example.com,0555${n},${n % 2 ? 'red' : 'blue'},30`);
  const file = new File([[Object.keys(properties), ...lines].join('\n')], 'people.csv');
  const attachments = await panel.session.readFile(file);

  /** Resolves to the ms from the model's call to its stored receipt, with the question answered at once. */
  return async function run() {
    let began;
    const stored = new Promise((resolve) => {
      panel.session.onEvent((event) => {
        if (event.type === 'reply') began ??= performance.now();
        if (event.type === 'approval-request') setTimeout(() => panel.session.answer(event.call, true));
        if (event.type === 'receipt') panel.listThreads().then(() => resolve(performance.now() - began));
      });
    });
    await panel.session.send({ text: 'Import these', attachments });
    if (people.length !== rows) throw new Error(`${people.length} of ${rows} rows ran.`);
    return { time: await stored, log: JSON.stringify(panel.session.events).length, writes: panel.threadStore?.writes };
  };
}
