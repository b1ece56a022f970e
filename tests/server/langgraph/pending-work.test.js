import { MemorySaver } from '@langchain/langgraph';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { memoryLock } from '../../../src/server/langgraph/locks.ts';
import { deferred, lastDigest } from '../../support/agent.js';
import { countedTool, remoteAgent, testServer } from '../../support/server-loop.js';

const EXPORT = { calls: [{ tool: 'export' }] };

/** Starts work on one server. Every later request goes to a second. */
async function startWork(first, second, turns) {
  const work = deferred();
  const tool = countedTool('export', {
    run(_, call) {
      call.pending('Exporting', work.promise);
      // Skips the two seconds that a call waits for its pending work.
      vi.useFakeTimers({ toFake: ['setTimeout'] });
      setImmediate(() => (vi.advanceTimersByTime(2000), vi.useRealTimers()));
    },
  });
  let server = testServer({ ...first, tools: [tool], turns: [EXPORT, 'Started.'] });
  const client = remoteAgent({ fetch: (...request) => server.fetch(...request) });
  await client.send();
  server = testServer({ ...second, tools: [tool], turns });
  const audit = async () =>
    (await server.handler.audit({ threadId: client.thread.id }))[0].receipts.map(({ status }) => status);
  return { work, tool, client, server, audit };
}

it('pending work is unknown once its server has restarted, and is not repeated unasked', async () => {
  const checkpointer = new MemorySaver();
  // A lock ends with its process.
  const start = () => ({ checkpointer, lock: memoryLock() });
  const { tool, client, server, audit } = await startWork(start(), start(), [EXPORT, 'It is not known.']);
  expect([client.ends(), await audit()]).toEqual([['pending'], ['pending', 'unknown']]);

  client.answerAll(false);
  await client.send();
  expect(client.ends()).toEqual(['interrupted', 'declined']);
  expect(lastDigest(server.model.requests[0]).updates).toMatchObject([{ receipt: { status: 'unknown' } }]);
  expect([tool.runs.length, await audit()]).toEqual([1, ['pending', 'unknown']]);
});

it('pending work on another replica stays pending until it ends', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'pending-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const replica = () => ({ checkpointer: SqliteSaver.fromConnString(join(folder, 'threads.db')) });
  const { work, client, audit } = await startWork(replica(), replica(), ['Not yet.', 'It is done.']);
  await client.send();
  expect([client.ends(), await audit()]).toEqual([['pending'], ['pending']]);

  work.resolve();
  await expect.poll(audit).toEqual(['pending', 'done']);
  await client.send();
  expect(client.ends()).toEqual(['done']);
});
