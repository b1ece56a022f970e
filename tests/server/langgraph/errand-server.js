// A server process for the errand. It tells its parent of each step that has an effect, and waits for the word to go on.
import { PostgresSaver } from '@langchain/langgraph-checkpoint-postgres';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';
import { once } from 'node:events';
import { createServer } from 'node:http';
import pg from 'pg';
import { nodeListener } from '../../../src/server/index.ts';
import { createAgent } from '../../../src/server/langgraph/index.ts';
import { errand } from './errand.js';

function storage(database) {
  if (!database.startsWith('postgres:')) return { checkpointer: SqliteSaver.fromConnString(database) };
  // Two is the least that works: one for all locks, one for checkpoints.
  const pool = new pg.Pool({ connectionString: database, max: 2, application_name: 'errand' });
  return { checkpointer: new PostgresSaver(pool) };
}

let asked = 0;
function reach(step) {
  const id = ++asked;
  process.send({ step, id });
  return new Promise((resolve) =>
    process.on('message', function hear(answer) {
      if (answer !== id) return;
      process.off('message', hear);
      resolve();
    }),
  );
}

const agent = createAgent({
  ...errand(
    () => reach('pay'),
    () => reach('model'),
  ),
  ...storage(process.argv[2]),
  authorize: 'local',
  busyTimeout: 500,
});
const server = createServer(nodeListener(agent));
await once(server.listen(0, '127.0.0.1'), 'listening');
process.send({ port: server.address().port });
process.on('disconnect', () => process.exit());
