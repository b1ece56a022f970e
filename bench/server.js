// One loopback server: static files, gzipped and logged, and a scripted model.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { routes } from './wire.js';

const here = fileURLToPath(new URL('.', import.meta.url));
const FOLDERS = { '/vendor/': join(here, 'node_modules'), '/dist/': join(here, '../dist'), '/': here };
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };
const STREAM = { 'content-type': 'text/event-stream', 'cache-control': 'no-store' };
const NEAR_END_EVENTS = 250;

const gzipped = new Map();

/** Writes an event a millisecond, by the clock: a slow page does not slow the model. */
function pace(response, events, { onNearEnd, hold }) {
  const start = performance.now();
  let sent = 0;
  const timer = setInterval(async () => {
    const due = Math.min(events.length, Math.floor(performance.now() - start));
    if (due > sent) response.write(events.slice(sent, due).join(''));
    sent = due;
    if (events.length - sent <= NEAR_END_EVENTS) onNearEnd();
    if (sent < events.length) return;
    clearInterval(timer);
    await hold;
    response.end();
  }, 1);
  response.on('close', () => clearInterval(timer));
}

/**
 * `model` turns a request's body into `{text}` or `{tool: {name, args}}`. A turn with `onNearEnd` is paced, and its
 * stream stays open until `hold` resolves; any other is sent at once.
 */
export async function startServer() {
  const state = { model: undefined, requests: [], fetched: new Map() };

  async function serveFile(path, response) {
    const prefix = Object.keys(FOLDERS).find((start) => path.startsWith(start));
    const file = join(FOLDERS[prefix], path.slice(prefix.length));
    if (!gzipped.has(file)) gzipped.set(file, gzipSync(await readFile(file), { level: 9 }));
    const body = gzipped.get(file);
    if (prefix !== '/') state.fetched.set(path, body.length);
    const type = TYPES[extname(path)] ?? 'application/octet-stream';
    response.writeHead(200, { 'content-type': `${type}; charset=utf-8`, 'content-encoding': 'gzip' }).end(body);
  }

  async function serveTurn(path, request, response) {
    const body = await json(request);
    state.requests.push(body);
    const turn = await state.model(body);
    const events = turn.tool ? routes[path].tool(turn.tool) : routes[path].text(turn.text.match(/.{1,4}/gsu));
    response.writeHead(200, STREAM);
    if (turn.onNearEnd) pace(response, events, turn);
    else response.end(events.join(''));
  }

  const server = createServer((request, response) => {
    const path = new URL(request.url, 'http://127.0.0.1').pathname;
    const served = request.method === 'POST' ? serveTurn(path, request, response) : serveFile(path, response);
    served.catch((error) => response.writeHead(error.code === 'ENOENT' ? 404 : 500).end(error.message));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return Object.assign(state, {
    origin: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  });
}
