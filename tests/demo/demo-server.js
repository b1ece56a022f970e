// The built pages behind the demo's server, each time on a free port and with a data folder of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { serve } from '@hono/node-server';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';
import Database from 'libsql';
import { createApp } from '../../demo/server/app.ts';
import { openDatabase } from '../../demo/server/database.ts';
import { modelFrom } from '../../demo/server/model.ts';

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** `launch(folder, port)` starts a server, and resolves to its `url` and the function that ends it. */
async function inFolder(launch) {
  const folder = mkdtempSync(join(tmpdir(), 'agent-panel-demo-'));
  let running;

  async function stop() {
    await running?.end();
    rmSync(folder, { recursive: true });
  }

  running = await launch(folder, 0).catch((error) => stop().then(() => Promise.reject(error)));
  const { url } = running;
  return {
    url,
    stop,

    async restart() {
      await running.end();
      running = await launch(folder, Number(new URL(url).port));
    },

    /** Reads the SQLite file itself, and not what the server says of it. */
    query(sql, ...values) {
      const db = new Database(join(folder, 'workbench.db'));
      const rows = db.prepare(sql).all(values);
      db.close();
      return rows;
    },
  };
}

/**
 * Starts the demo's app in this process, which takes milliseconds. `env` names a provider, as it does for `npm start`.
 * The demo's deliberate delays take no time, unless `holdDelays` holds them.
 */
export async function startDemo(env = {}) {
  let held;

  const demo = await inFolder(async (folder, port) => {
    let ended = false;
    async function wait() {
      await (held ?? setTimeout());
      // A job of a server that has ended goes no further.
      if (ended) await new Promise(() => {});
    }
    const db = openDatabase(join(folder, 'workbench.db'));
    const checkpointer = SqliteSaver.fromConnString(join(folder, 'threads.db'));
    const folders = { pages: inProject('demo/dist/public'), dist: inProject('dist') };
    const app = createApp({ db, model: modelFrom(env), checkpointer, wait, ...folders });
    const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port, overrideGlobalObjects: false });
    await once(server, 'listening');

    async function end() {
      ended = true;
      server.close().closeAllConnections();
      await once(server, 'close');
    }
    return { url: `http://127.0.0.1:${server.address().port}`, end };
  });

  /** Slow saves, slow candles and backtests stand still until the result is called. */
  function holdDelays() {
    let release;
    held = new Promise((resolve) => (release = resolve));
    return () => void (release(), (held = undefined));
  }
  return { ...demo, holdDelays };
}

/**
 * Starts the built server as `npm start` does, for a test of the process itself: `restart` kills it. It inherits no
 * environment, so a key in the developer's shell is never used. Rejects with the server's own words if it does not start.
 */
export const spawnDemo = (env = {}) =>
  inFolder((folder, port) => {
    const options = { env: { PORT: port, DATA_DIR: folder, ...env } };
    const child = spawn(process.execPath, [inProject('demo/dist/server.js')], options);
    let errors = '';
    child.stderr.on('data', (text) => (errors += text));
    const end = () => child.kill('SIGKILL') && once(child, 'close');
    return new Promise((resolve, reject) => {
      child.stdout.once('data', (text) => resolve({ url: /http:\/\/[\d.:]+/.exec(text)[0], end }));
      child.once('close', () => reject(new Error(errors)));
    });
  });
