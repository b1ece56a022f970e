import { build } from 'esbuild';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, onTestFinished } from 'vitest';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Builds errand-server.js for a test file. `folder` is there for the file's databases, and goes with it. */
export function errandServers() {
  // Inside the project, where the bundle finds its packages.
  mkdirSync(here('../../../.data'), { recursive: true });
  const folder = mkdtempSync(here('../../../.data/errand-'));
  const outfile = join(folder, 'server.js');
  beforeAll(() =>
    build({
      entryPoints: [here('errand-server.js')],
      outfile,
      bundle: true,
      format: 'esm',
      platform: 'node',
      packages: 'external',
    }),
  );
  afterAll(() => rmSync(folder, { recursive: true }));

  /** `onStep(step, server)` hears `model` and `pay`, and holds the server there until it resolves. */
  async function start(database, onStep) {
    const child = fork(outfile, [database], { execArgv: [] });
    const exited = once(child, 'exit');
    const kill = () => (child.kill('SIGKILL'), exited);
    onTestFinished(kill);
    const [{ port }] = await Promise.race([
      once(child, 'message'),
      exited.then(() => Promise.reject(new Error('The server did not start.'))),
    ]);
    const url = `http://127.0.0.1:${port}/agent`;
    const server = {
      kill,
      fetch: (_, init) => fetch(url, init),
      audit: async (threadId) => (await (await fetch(`${url}?threadId=${threadId}`)).json()).calls,
    };
    child.on('message', async ({ step, id }) => {
      await onStep(step, server);
      if (!child.killed) child.send(id);
    });
    return server;
  }
  return { folder, start };
}

/** Each call's name and latest status. */
export const summary = (audit) => audit.map(({ name, receipts }) => `${name} ${receipts.at(-1).status}`).join(', ');

export const FINISHED = 'add done, link done, pay done, play done, add done';
export const UNSURE = 'add done, link done, pay unknown, play refused, add done';
