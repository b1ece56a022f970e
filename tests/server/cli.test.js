import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { parseCommand } from '../../src/server/command.ts';
import { ask, chatStream } from '../models/wire.js';

const KEY = 'sk-test-0123456789abcdef';
const TOKEN = 'a-token-for-the-team';
const path = (relative) => fileURLToPath(new URL(`../../${relative}`, import.meta.url));

describe('the command line', () => {
  const parse = (line, env) => parseCommand(line.split(' '), { OPENAI_API_KEY: KEY, TOKEN, ...env });

  it('needs only a key, and then stays on this machine', () => {
    expect(parse('serve', { OPENAI_BASE_URL: '', PORT: '' })).toMatchObject({
      host: '127.0.0.1',
      port: 8787,
      proxy: { upstream: 'https://api.openai.com/v1', apiKey: KEY, authorize: 'local' },
    });
  });

  it('puts options before the environment, and reads lists either way', () => {
    const line = 'serve --upstream https://a.test/v1 --allow-model a,b --allow-model c --port 0 --max-body-mb 0.5';
    expect(parse(line, { OPENAI_BASE_URL: 'https://b.test', OPENAI_MODEL: 'd', PORT: '1' })).toMatchObject({
      port: 0,
      proxy: { upstream: 'https://a.test/v1', model: undefined, models: ['a', 'b', 'c'], maxBodyBytes: 524288 },
    });
  });

  it.each(['0.0.0.0', '::', '0', '', '192.0.2.7', 'example.com'])(
    'refuses the address "%s" until callers are authorised',
    (host) => {
      expect(() => parse(`serve --host=${host} --origin https://app.test`)).toThrow(/how callers are authorised/);
      expect(parse(`serve --host=${host} --token-env TOKEN`).host).toBe(host);
      expect(parse(`serve --host=${host} --no-auth`).host).toBe(host);
    },
  );

  it.each([
    ['start', /only command/],
    ['serve --port 99999', /port must be/],
    ['serve --rate-limit lots', /--rate-limit must be/],
    ['serve --token-env UNSET', /must name a variable/],
    ['serve --token-env OPENAI_API_KEY', /must not be the provider's key/],
    ['serve --token-env TOKEN --no-auth', /not both/],
    ['serve --model a --allow-model b', /not both/],
  ])('says what is wrong with "%s"', (line, message) => expect(() => parse(line)).toThrow(message));
});

describe('the program', () => {
  let folder;
  beforeAll(async () => {
    // Inside the package, where the program finds its dependencies and its version.
    mkdirSync(path('dist'), { recursive: true });
    folder = mkdtempSync(path('dist/cli-'));
    const options = { bundle: true, format: 'esm', platform: 'node', packages: 'external' };
    await build({ ...options, entryPoints: [path('src/server/cli.ts')], outdir: folder });
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  function launch(args, env = {}) {
    const child = spawn(process.execPath, [`${folder}/cli.js`, ...args], { env });
    onTestFinished(() => void child.kill());
    return child;
  }

  async function run(args, env) {
    const child = launch(args, env);
    const [out, error, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    return { out, error, code };
  }

  it('has help and a version', async () => {
    expect(await run(['serve', '--help'])).toMatchObject({ code: 0, out: expect.stringContaining('--token-env') });
    expect((await run(['--version'])).out.trim()).toBe(JSON.parse(readFileSync(path('package.json'))).version);
  });

  it('fails with the cause and no stack', async () => {
    const advice = '\nRun "agent-panel --help" for the options.\n';
    expect(await run(['serve', `--key=${KEY}`])).toEqual({
      code: 1,
      out: '',
      error: `agent-panel: Unknown option '--key'.${advice}`,
    });
    expect(await run(['serve'])).toMatchObject({ code: 1, error: expect.stringContaining('No provider is set') });
  });

  it('prints an origin that it refuses, once', async () => {
    const args = ['serve', '--port', '0', '--origin', 'http://localhost:5173'];
    const child = launch(args, { OPENAI_BASE_URL: 'http://127.0.0.1:1/v1' });
    const [endpoint] = /http\S+/.exec(await once(child.stdout, 'data'));
    const printed = text(child.stderr);
    for (const origin of ['http://localhost:5173', 'http://127.0.0.1:5173', 'http://127.0.0.1:5173']) {
      await fetch(`${endpoint}/chat/completions`, { method: 'OPTIONS', headers: { origin } });
    }
    child.kill();
    expect(await printed).toBe(
      'agent-panel: refused a page from "http://127.0.0.1:5173". If it is yours, name it with --origin.\n',
    );
  });

  /** Resolves to a provider's port, and the keys that it has been sent. */
  async function startProvider() {
    const keys = [];
    const provider = createServer((request, response) => {
      keys.push(request.headers.authorization);
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(chatStream({ content: '你好' }));
    }).listen(0, '127.0.0.1');
    await once(provider, 'listening');
    onTestFinished(() => void provider.close().closeAllConnections());
    return { port: provider.address().port, keys };
  }

  it('by default spends nothing on a caller who can reach only its port, as through a reverse proxy', async () => {
    const { port, keys } = await startProvider();
    const env = { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `http://127.0.0.1:${port}/v1` };
    const [endpoint] = /http\S+/.exec(await once(launch(['serve', '--port', '0'], env).stdout, 'data'));
    const known = new URL(endpoint);
    // It speaks HTTP/1.1 and adds no header.
    const reverseProxy = createServer((incoming, outgoing) => {
      const { method, url, headers } = incoming;
      const forward = (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
      incoming.pipe(request(known.origin + url, { method, headers: { ...headers, host: known.host } }, forward));
    }).listen(0, '127.0.0.1');
    await once(reverseProxy, 'listening');
    onTestFinished(() => void reverseProxy.close().closeAllConnections());
    const outside = `http://127.0.0.1:${reverseProxy.address().port}`;
    const body = JSON.stringify({ messages: [{ role: 'user', content: 'Hi' }] });
    const post = (url) =>
      fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body, redirect: 'manual' });

    const first = await post(`${outside}/v1/chat/completions`);
    expect([first.status, (await first.json()).error.message]).toEqual([307, expect.stringContaining('--token-env')]);
    const second = new URL(first.headers.get('location'));
    expect((await post(outside + second.pathname)).status).toBe(307);
    // A page that has found the second port has not passed the check of its origin.
    expect((await post(`${second.origin}/v1/chat/completions`)).status).toBe(404);
    expect(keys).toEqual([]);

    expect((await ask([], { endpoint, fetch })).reply.text).toBe('你好');
    expect(await run(['serve', '--port', known.port], env)).toMatchObject({
      code: 1,
      error: expect.stringContaining('in use'),
    });
  });

  it('serves those who have the token, and never prints the key', async () => {
    const { port, keys } = await startProvider();
    const env = { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `http://127.0.0.1:${port}/v1?key=${KEY}`, TOKEN };

    const banner = String(await once(launch(['serve', '--port', '0', '--token-env', 'TOKEN'], env).stdout, 'data'));
    const settings = { endpoint: /http\S+/.exec(banner)[0], fetch };
    expect(banner).not.toContain(KEY);
    expect((await ask([], { ...settings, headers: { authorization: 'Bearer wrong' } })).fault.kind).toBe('auth');
    expect((await ask([], { ...settings, headers: { authorization: `Bearer ${TOKEN}` } })).reply.text).toBe('你好');
    expect(keys).toEqual([`Bearer ${KEY}`]);
    expect((await run(['serve', '--port', String(port)], env)).error).toContain(`Port ${port} is in use`);
  });
});
