import pg from 'pg';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { threadStoreChecks } from '../../../src/testing/index.ts';
import { startCluster } from '../langgraph/cluster.js';
import { threadsServer } from './support.js';

let cluster, pool;
beforeAll(async () => {
  cluster = await startCluster();
  pool = new pg.Pool({ connectionString: cluster.url }).on('error', () => {});
});
afterAll(async () => {
  await pool.end();
  cluster.stop();
});

it('starts on several replicas at once', async () => {
  const lists = [1, 2, 3].map(() => threadsServer(pool).storeOf('ann').list());
  expect(await Promise.all(lists)).toEqual([[], [], []]);
});

for (const { name, run } of threadStoreChecks) {
  it(name, () => expect(run(threadsServer(pool).storeOf('ann'))).resolves.toBeUndefined());
}
