// The demo's server, built to demo/dist/server.js. The paths below are relative to that file.
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createAdaptorServer } from '@hono/node-server';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';
import { createApp } from './app.js';
import { openDatabase } from './database.js';
import { modelFrom } from './model.js';

const HOST = '127.0.0.1';

const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

async function start({ PORT, DATA_DIR }: NodeJS.ProcessEnv): Promise<void> {
  const port = Number(PORT || 4173);
  if (!Number.isInteger(port) || port < 0 || port > 65535) throw new Error(`PORT is "${PORT}", not a port number.`);
  const model = modelFrom(process.env);

  // The port is taken first: a second demo that cannot have it must leave the first one's running jobs alone.
  const server = createAdaptorServer({ fetch: (request, env) => app.fetch(request, env) });
  await once(server.listen(port, HOST), 'listening').catch((cause) => {
    throw new Error(`${cause.message}. Set PORT to another port.`, { cause });
  });
  const folder = DATA_DIR || '.data';
  mkdirSync(folder, { recursive: true });
  const db = openDatabase(join(folder, 'workbench.db'));
  const checkpointer = SqliteSaver.fromConnString(join(folder, 'threads.db'));
  const app = createApp({ db, model, checkpointer, pages: beside('public'), dist: beside('../../dist') });

  console.log(`The demo is at http://${HOST}:${(server.address() as AddressInfo).port}/`);
  console.log(
    model.name
      ? `Model: ${model.name}`
      : 'A rule-based stand-in answers, not a language model. To connect one, set OPENAI_MODEL, and OPENAI_API_KEY ' +
          'or OPENAI_BASE_URL.',
  );
}

await start(process.env).catch((error) => {
  console.error(`The demo did not start. ${error.message}`);
  process.exit(1);
});
