// What one call over an attached table of 5,000 rows costs the page, and the model.
import { mount, startMeter, withWidget } from '../browser.js';
import { goal, inRounds, longestTask, MB, ms, number, table } from '../report.js';

const ROWS = 5000;
const CASES = [
  { name: 'IndexedDB' },
  { name: 'A store that takes 100 ms for each write', storeDelay: 100 },
  { name: 'IndexedDB, and a state that holds every row', showsAll: true },
];

function importer({ messages }) {
  if (messages.at(-1).role === 'tool') return { text: 'Done.' };
  const [_table] = JSON.stringify(messages).match(/table-\w+/);
  const _columns = Object.fromEntries(['name', 'email', 'phone', 'team', 'age'].map((name) => [name, name]));
  return {
    tool: {
      name: 'frontend_store',
      args: { op: 'invoke', target: 'people', action: 'add', input: { _table, _columns } },
    },
  };
}

const measure = (cell, profile) =>
  withWidget('agent-panel', async (page, server) => {
    server.model = () => ({ text: 'Hello.' });
    await mount(page, { storageKey: 'bench' });
    await page.evaluate(
      async (options) => {
        globalThis.importRows = await (await import('/page/bulk.js')).prepare(options);
        await document.querySelector('agent-panel').send('Hello');
      },
      { ...cell, rows: ROWS },
    );
    server.model = importer;
    const stop = await startMeter(page, { profile });
    const result = await page.evaluate(() => globalThis.importRows());
    const sizes = server.requests.slice(1).map((body) => JSON.stringify(body).length);
    return { ...result, ...(await stop()), requests: sizes.length, largest: Math.max(...sizes) };
  });

export async function bulk({ runs, profile }) {
  const results = await inRounds(
    CASES.map((cell) => ({ ...cell, runs })),
    (cell) => measure(cell, profile),
  );
  const worst = (key) => Math.max(...results.map((result) => result[key]));
  const [{ requests, largest }] = results;
  return {
    goals: [
      goal(
        "The panel's time for each of 5,000 rows, stored",
        ms(worst('time') / ROWS, 2),
        '2 ms',
        worst('time') <= ROWS * 2,
      ),
      goal('The longest task of that call', longestTask(worst('longest')), 'under 50 ms', !worst('longest')),
      goal(
        'Model requests to import them',
        `${requests}, of up to ${number(largest)} characters`,
        '3, each under 20,000',
        requests <= 3 && largest < 20_000,
      ),
    ],
    table: table(
      ['5,000 rows with', 'Time for each row', 'CPU for each row', 'Longest task', 'Writes', 'Log'],
      results.map(({ name, time, cpu, longest, writes, log }) => [
        name,
        ms(time / ROWS, 2),
        ms(cpu / ROWS, 2),
        longestTask(longest),
        writes || '',
        MB(log),
      ]),
    ),
  };
}
