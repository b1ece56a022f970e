import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { deferred } from '../../support/agent.js';
import { countedTool, saying, testServer } from '../../support/server-loop.js';

function newFile() {
  const folder = mkdtempSync(join(tmpdir(), 'agent-panel-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, 'threads.db');
}

/** Resolves once another process holds the file's lock, which it does for 300 ms. */
async function lockFromElsewhere(file) {
  const program = `
    const db = new (require('libsql'))(process.argv[1], { timeout: 5000 });
    db.exec('BEGIN EXCLUSIVE');
    console.log('locked');
    setTimeout(() => db.exec('COMMIT'), 300);`;
  await once(spawn(process.execPath, ['-e', program, file]).stdout, 'data');
}

it('runs and deletions wait while another process holds the file, new or in use', async () => {
  const file = newFile();
  const server = testServer({ checkpointer: SqliteSaver.fromConnString(file), turns: Array(11).fill('Hello.') });
  const ending = async (threadId) => (await server.run({ threadId, ...saying('Hi') })).at(-1).type;
  await lockFromElsewhere(file);
  expect(await ending('first')).toBe('RUN_FINISHED');

  await lockFromElsewhere(file);
  const deleted = server.handler.deleteThread({ threadId: 'first' });
  const during = await Promise.all([...'abcde'].map(ending));
  const after = await Promise.all([...'fghij'].map(ending));
  expect([await deleted, ...during, ...after]).toEqual([true, ...Array(10).fill('RUN_FINISHED')]);
});

it('two servers with a connection each to one file run an approved tool once', async () => {
  const file = newFile();
  const [paying, paid] = [deferred(), deferred()];
  const pay = countedTool('pay', { confirm: true, run: () => (paying.resolve(), paid.promise) });
  const [one, other] = [[{ calls: [{ tool: 'pay' }] }, 'Paid.'], []].map((turns) =>
    testServer({ checkpointer: SqliteSaver.fromConnString(file), tools: [pay], turns, busyTimeout: 50 }),
  );
  const [{ id }] = (await one.run(saying('Pay'))).at(-1).outcome.interrupts;
  const approval = { messages: [], resume: [{ interruptId: id, status: 'resolved', payload: { approved: true } }] };
  const first = one.run(approval);
  await paying.promise;
  expect((await other.post(approval)).status).toBe(409);
  paid.resolve('paid');
  await first;
  expect((await other.run(approval)).at(-1).type).toBe('RUN_FINISHED');
  expect(pay.runs).toHaveLength(1);
});
