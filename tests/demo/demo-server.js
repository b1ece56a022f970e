import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Database from 'libsql';

const SERVER = fileURLToPath(new URL('../../demo/dist/server.js', import.meta.url));

/**
 * Starts the built demo on a free port, with a data folder of its own. It inherits no environment, so a key in the
 * developer's shell is never used. Rejects with the server's own words if it does not start.
 */
export async function startDemo(env = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'agent-panel-demo-'));
  let child;

  function start(port) {
    child = spawn(process.execPath, [SERVER], { env: { PORT: port, DATA_DIR: folder, ...env } });
    let errors = '';
    child.stderr.on('data', (text) => (errors += text));
    return new Promise((resolve, reject) => {
      child.stdout.once('data', (text) => resolve(/http:\/\/[\d.:]+/.exec(text)[0]));
      child.once('close', () => reject(new Error(errors)));
    });
  }

  async function kill() {
    if (child.kill('SIGKILL')) await once(child, 'close');
  }

  async function stop() {
    await kill();
    rmSync(folder, { recursive: true });
  }

  const url = await start(0).catch((error) => stop().then(() => Promise.reject(error)));
  return {
    url,
    stop,
    restart: () => kill().then(() => start(new URL(url).port)),

    /** Reads the SQLite file itself, and not what the server says of it. */
    query(sql, ...values) {
      const db = new Database(join(folder, 'workbench.db'));
      const rows = db.prepare(sql).all(values);
      db.close();
      return rows;
    },
  };
}
