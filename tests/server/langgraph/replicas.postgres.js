import { PostgresSaver } from '@langchain/langgraph-checkpoint-postgres';
import pg from 'pg';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { deferred } from '../../support/agent.js';
import { boardPort } from '../../support/board.js';
import { remoteAgent } from '../../support/server-loop.js';
import { exampleApp, SIGNED_IN } from '../examples.js';
import { startCluster } from './cluster.js';
import { errandServers, FINISHED, summary, UNSURE } from './processes.js';
import { threadApiSuite } from './thread-api-suite.js';

const { start } = errandServers();
let cluster, pool;

beforeAll(async () => {
  cluster = await startCluster();
  return async () => {
    await pool?.end();
    cluster.stop();
  };
});
beforeAll(() =>
  new PostgresSaver((pool = new pg.Pool({ connectionString: cluster.url }).on('error', () => {}))).setup(),
);

/** Two server processes behind a balancer that alternates between those still up. */
async function replicas(onStep) {
  const steps = [];
  const servers = await Promise.all(
    [0, 1].map((index) => start(cluster.url, (step, server) => (steps.push({ step, index }), onStep?.(step, server)))),
  );
  let turn = 0;
  const balancer = { fetch: (...request) => servers[turn++ % servers.length].fetch(...request) };
  function page() {
    const { port, store } = boardPort();
    const client = remoteAgent(balancer, { ports: [port] });
    client.answerAll(true);
    return { ...client, store };
  }
  return { servers, page, steps, payments: () => steps.filter(({ step }) => step === 'pay').length };
}

const heldLocks = async () => (await pool.query("SELECT pid FROM pg_locks WHERE locktype = 'advisory'")).rows;

it('one thread alternates between two processes', async () => {
  const { servers, page, steps, payments } = await replicas();
  const client = page();
  expect(await client.send('A null \0 and 中文')).toEqual({ status: 'done', text: 'Finished.' });
  expect(await client.send()).toEqual({ status: 'done', text: 'Finished.' });

  expect(new Set(steps.map(({ index }) => index)).size).toBe(2);
  expect(payments()).toBe(2);
  for (const server of servers) expect(summary(await server.audit(client.thread.id))).toBe(`${FINISHED}, ${FINISHED}`);
  await expect.poll(heldLocks).toEqual([]);
});

it('a run that is sent to both processes runs its tool once', async () => {
  const [paying, paid] = [deferred(), deferred()];
  const { servers, page, payments } = await replicas((step) => step === 'pay' && (paying.resolve(), paid.promise));
  const client = page();
  const result = client.send();
  await paying.promise;
  const init = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(client.inputs.at(-1)),
  };
  const again = () =>
    Promise.all(
      servers.map(async (server) => {
        const response = await server.fetch('', init);
        await response.text();
        return response.status;
      }),
    );

  expect(await again()).toEqual([409, 409]);
  paid.resolve();
  await result;
  expect(await again()).toContain(200);
  expect(payments()).toBe(1);
  expect(summary(await servers[0].audit(client.thread.id))).toBe(FINISHED);
});

it('more threads than the pool has connections run at once', async () => {
  const all = deferred();
  const { page, payments } = await replicas(
    (step) => step === 'pay' && (payments() === 6 && all.resolve(), all.promise),
  );
  const results = await Promise.all(Array.from({ length: 6 }, () => page().send()));
  expect(results.map(({ text }) => text)).toEqual(Array(6).fill('Finished.'));
});

it.each([
  ['is killed', (server) => server.kill()],
  ['loses its lock', async () => pool.query('SELECT pg_terminate_backend($1)', [(await heldLocks())[0].pid])],
])('when a process %s inside a tool, the other takes over and does not run it again', async (_, harm) => {
  const failed = deferred();
  const { servers, page, payments } = await replicas(async (step, server) => {
    if (step !== 'pay') return;
    servers.splice(servers.indexOf(server), 1);
    await harm(server);
    await failed.promise;
  });
  const client = page();
  expect((await client.send()).status).toBe('failed');
  failed.resolve();
  expect((await client.agent.retry()).text).toBe('Finished.');
  expect(payments()).toBe(1);
  expect(summary(await servers[0].audit(client.thread.id))).toBe(UNSURE);
});

it('a connection that drops during a checkpoint fails that run, and the same process finishes it on Retry', async () => {
  const blocker = await pool.connect();
  onTestFinished(() => blocker.release());
  const waiting = async () => (await pool.query('SELECT pid FROM pg_locks WHERE NOT granted')).rows;
  const server = await start(cluster.url, async (step) => {
    if (step === 'model' && !client.events('run-end').length)
      await blocker.query('BEGIN; LOCK checkpoints IN EXCLUSIVE MODE');
  });
  const client = remoteAgent(server, { ports: [boardPort().port] });
  client.answerAll(true);
  const result = client.send();
  await expect.poll(waiting, { timeout: 30_000 }).toHaveLength(1);
  await pool.query('SELECT pg_terminate_backend($1)', [(await waiting())[0].pid]);
  await blocker.query('COMMIT');
  expect((await result).error.kind).toBe('server');

  // The idle connections go too, as when the database restarts.
  await blocker.query("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'errand'");
  expect((await client.agent.retry()).text).toBe('Finished.');
  expect(summary(await server.audit(client.thread.id))).toBe(FINISHED);
});

describe('threads', () => {
  let schemas = 0;
  threadApiSuite(async () => {
    const checkpointer = new PostgresSaver(pool, undefined, { schema: `threads_${++schemas}` });
    await checkpointer.setup();
    return checkpointer;
  });
});

it('the replica of docs/server-loop.md keeps its threads in the database', async () => {
  const example = exampleApp('server-loop', ['Hello.'], { DATABASE_URL: cluster.url });
  const { agent, pool: own } = await example.load('replica.js');
  onTestFinished(() => own.end());
  const client = remoteAgent({ fetch: (...request) => agent(new Request(...request)) }, { headers: SIGNED_IN });
  expect((await client.send()).text).toBe('Hello.');
  const key = JSON.stringify(['mei', client.thread.id]);
  expect((await pool.query('SELECT 1 FROM checkpoints WHERE thread_id = $1', [key])).rowCount).toBeGreaterThan(0);
});
