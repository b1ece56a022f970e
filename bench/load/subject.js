// The server under load, as a child process: node subject.js proxy|loop UPSTREAM FOLDER
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createProxy, nodeListener } from '../../dist/lib/server/index.js';
import { listen } from './shared.js';

const [kind, upstream, folder] = process.argv.slice(2);
// Every stream comes from one address, which the default rate limit would refuse.
const options = { upstream, apiKey: 'bench-key-0123456789', model: 'x', authorize: 'local', rateLimit: Infinity };

async function loop() {
  const { createAgent } = await import('../../dist/lib/server/langgraph/index.js');
  const { SqliteSaver } = await import('@langchain/langgraph-checkpoint-sqlite');
  return createAgent({ ...options, checkpointer: SqliteSaver.fromConnString(join(folder, 'threads.db')) });
}

listen(createServer(nodeListener(kind === 'proxy' ? createProxy(options) : await loop())));
