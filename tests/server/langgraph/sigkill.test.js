import { join } from 'node:path';
import { expect, it } from 'vitest';
import { boardPort } from '../../support/board.js';
import { remoteAgent } from '../../support/server-loop.js';
import { errandServers, FINISHED, summary, UNSURE } from './processes.js';

const { folder, start } = errandServers();

it.each([
  ['with operations staged', ['model 2'], FINISHED],
  ['while the page applies a batch, and with an approval open', ['link', 'approval'], FINISHED],
  ['inside a server tool', ['pay 1'], UNSURE],
])('a thread on SQLite outlasts SIGKILL %s', { timeout: 90_000 }, async (name, points, ending) => {
  const database = join(folder, `${name}.db`);
  const steps = [];
  const killed = [];
  let server;
  async function reach(point) {
    if (!points.includes(point)) return;
    killed.push(point);
    server = server.then((old) => old.kill()).then(launch);
    await server;
  }
  const count = (step) => steps.filter((other) => other === step).length;
  const launch = () => start(database, (step) => (steps.push(step), reach(`${step} ${count(step)}`)));
  server = launch();

  const { port, store } = boardPort({ before: reach });
  const client = remoteAgent({ fetch: async (...request) => (await server).fetch(...request) }, { ports: [port] });
  client.thread.subscribe(({ type, call }) => {
    if (type === 'approval-request') void reach('approval').then(() => client.agent.answer(call, true));
  });
  const first = await client.send();
  const last = first.status === 'failed' ? await client.agent.retry() : first;

  expect([killed, last]).toEqual([points, { status: 'done', text: 'Finished.' }]);
  expect(count('pay')).toBe(1);
  expect(store.state).toEqual({ nodes: ['out', 'n1', 'n2'], links: ['n1>out'], next: 3 });
  expect(summary(await (await server).audit(client.thread.id))).toBe(ending);
});
