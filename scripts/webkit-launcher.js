// Runs @web/test-runner's pages in WebKitGTK, through its WebDriver server and on a display of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const START_TIMEOUT = 60_000;

/** The driver cannot pick a port and report it. */
async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function startDriver({ xvfbRun, driverPath }) {
  const port = await freePort();
  // A process group of its own, so that one signal ends the display, the driver and the browser.
  const child = spawn(xvfbRun, ['--auto-servernum', driverPath, `--port=${port}`], { detached: true, stdio: 'ignore' });
  const running = () => child.exitCode === null && child.signalCode === null;
  const end = () => running() && process.kill(-child.pid);
  process.once('exit', end);

  async function send(method, path, body) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKit refused ${method} ${path}: ${value.message}`);
    return value;
  }

  const deadline = Date.now() + START_TIMEOUT;
  while (!(await send('GET', '/status').catch(() => false))) {
    if (!running() || Date.now() > deadline) throw new Error(`${driverPath} did not start under ${xvfbRun}.`);
    await sleep(100);
  }
  const { sessionId } = await send('POST', '/session', { capabilities: { alwaysMatch: { pageLoadStrategy: 'none' } } });
  return { end, command: (method, path, body) => send(method, `/session/${sessionId}${path}`, body) };
}

export function webkitLauncher(programs) {
  let driver;
  let active;
  const command = async (...request) => (await (driver ??= startDriver(programs))).command(...request);

  return {
    name: 'WebKit',
    type: 'webdriver',
    concurrency: 1,
    isActive: (id) => id === active,
    getBrowserUrl: () => command('GET', '/url'),
    async startSession(id, url) {
      active = id;
      await command('POST', '/url', { url });
    },
    async stopSession() {
      active = undefined;
      return {};
    },
    startDebugSession: () => Promise.reject(new Error('WebKit runs on a hidden display. Debug in another engine.')),
    async stop() {
      if (!driver) return;
      await command('DELETE', '').finally((await driver).end);
    },
  };
}
