// Installs other people's AG-UI servers into a cache folder, and starts them on a scripted model.
import { execFile, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { serve } from '@hono/node-server';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const CACHE = process.env.INTEROP_CACHE ?? join(homedir(), '.cache', 'agent-panel-interop');
const run = promisify(execFile);

/** A folder for each version of `pins`. It counts as installed only once `install` has ended. */
async function cached(name, pins, install) {
  const hash = createHash('sha256')
    .update(readFileSync(join(HERE, pins)))
    .digest('hex');
  const folder = join(CACHE, `${name}-${hash.slice(0, 12)}`);
  const mark = join(folder, 'installed');
  if (existsSync(mark)) return folder;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await install(folder);
  writeFileSync(mark, '');
  return folder;
}

const installPython = () =>
  cached('python', 'python/requirements.txt', async (folder) => {
    await run('python3', ['-m', 'venv', folder]);
    const flags = ['--quiet', '--no-deps', '--no-compile', '--requirement', join(HERE, 'python/requirements.txt')];
    await run(join(folder, 'bin/pip'), ['install', ...flags]);
  });

const installMastra = () =>
  cached('mastra', 'mastra/package-lock.json', async (cwd) => {
    cpSync(join(HERE, 'mastra'), cwd, { recursive: true });
    // The adapter's peers include CopilotKit's runtime, which only another entry point of it needs.
    await run('npm', ['ci', '--legacy-peer-deps', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd });
  });

/**
 * Starts all three. `urls` has the origin of each. Set `model` to the scripted model that they are to call. `ran` gets
 * a line whenever one of their tools takes effect. Call `stop` even if `ready` rejects.
 */
export function startServers() {
  const children = [];
  const servers = { urls: {}, model: undefined, ran: [] };
  const test = serve({
    hostname: '127.0.0.1',
    port: 0,
    async fetch(request) {
      if (!request.url.endsWith('/ran')) return servers.model.fetch(request);
      servers.ran.push(await request.json());
      return new Response();
    },
  });

  async function start(name, command, script) {
    const env = {
      PATH: process.env.PATH,
      TEST_URL: `http://127.0.0.1:${test.address().port}`,
      PYTHONPYCACHEPREFIX: join(CACHE, 'bytecode'),
      MASTRA_TELEMETRY_DISABLED: '1',
    };
    const child = spawn(command, [script], { env });
    children.push(child);
    let errors = '';
    child.stderr.on('data', (text) => (errors += text));
    if (process.env.INTEROP_LOG) child.stderr.pipe(process.stderr);
    for await (const line of createInterface(child.stdout)) {
      if (line.startsWith('port ')) return void (servers.urls[name] = `http://127.0.0.1:${line.slice(5)}`);
    }
    throw new Error(`${name} did not start.\n${errors}`);
  }

  async function startPython() {
    const python = join(await installPython(), 'bin/python');
    await Promise.all(
      ['langgraph', 'pydantic'].map((name) => start(name, python, join(HERE, `python/${name}_server.py`))),
    );
  }

  async function startMastra() {
    const script = join(await installMastra(), 'server.js');
    cpSync(join(HERE, 'mastra/server.js'), script);
    await start('mastra', process.execPath, script);
  }

  return Object.assign(servers, {
    ready: once(test, 'listening').then(() => Promise.all([startPython(), startMastra()])),
    stop() {
      for (const child of children) child.kill('SIGKILL');
      test.close();
    },
  });
}
