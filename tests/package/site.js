// Serves an installed app on loopback, and drives its port in a browser.
import { once } from 'node:events';
import { join } from 'node:path';
import { serve } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import { build } from 'esbuild';
import { Hono } from 'hono';
import { cors } from 'hono/cors';
import { rollup } from 'rollup';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from '../../scripts/browser.js';
import { scriptedModel } from '../../src/testing/index.ts';

export const DIST = '/node_modules/agent-panel/dist';

const WORDS = {
  en: { message: 'Message', send: 'Send', reply: 'Added two.' },
  zh: { message: '消息', send: '发送', reply: '已加二。' },
};

/** Registers the counter's port with the `registerPort` that `helpers` evaluates to. */
export const registerWith = (helpers) => `<script type="module">
  import { counterPort } from '/counter.js';
  const output = document.querySelector('output');
  (${helpers}).registerPort(output, counterPort(output));
</script>`;

export const moduleTag = (url) => `<script type="module" src="${url}"></script>`;

/** Each bundles the app's main.js into a folder of its own name. */
export const BUNDLERS = {
  esbuild: (app) =>
    build({
      absWorkingDir: app,
      entryPoints: ['main.js'],
      outdir: 'esbuild',
      bundle: true,
      splitting: true,
      format: 'esm',
      // An import that is there for its effect, in a file that `sideEffects` does not list.
      logOverride: { 'ignored-bare-import': 'error' },
    }),
  async rollup(app) {
    const plugins = [nodeResolve({ browser: true, exportConditions: ['production'], rootDir: app })];
    const bundle = await rollup({ input: join(app, 'main.js'), plugins, logLevel: 'silent' });
    await bundle.write({ dir: join(app, 'rollup') });
  },
};

/** Serves `root` beside `routes` until the test ends. Resolves to the origin. */
export async function serveFolder(root, routes = new Hono().use(cors())) {
  const server = serve({ fetch: routes.use(serveStatic({ root })).fetch, hostname: '127.0.0.1', port: 0 });
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/**
 * Gives a test file its browser. The function returned opens a page of `app` with `scripts`, and has the agent add to
 * the counter. It resolves to the page, once all of that has worked with no error and no failed request.
 */
export function useBrowser() {
  let browser;
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser.close());

  return async function driveCounter(app, scripts, { charset = 'utf-8', lang = 'en' } = {}) {
    const { message, send, reply } = WORDS[lang];
    const model = scriptedModel([{ calls: [{ target: 'counter', action: 'add', input: { amount: 2 } }] }, reply]);
    const markup = `<!doctype html><html lang="${lang}"><link rel="icon" href="data:,"><app-title></app-title>
      <output>0</output><agent-panel endpoint="/v1" model="m" storage-key="k" debug style="height: 90vh"></agent-panel>
      ${scripts}`;
    const routes = new Hono()
      .get('/', (c) => c.body(markup, { headers: { 'content-type': `text/html; charset=${charset}` } }))
      .post('/v1/chat/completions', (c) => model.fetch(c.req.raw))
      // Many servers name no encoding, which leaves a classic script to be read in the page's.
      .use('*', async (c, next) => {
        await next();
        c.header('content-type', c.res.headers.get('content-type').split(';')[0]);
      });

    const page = await browser.newPage();
    const problems = [];
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('console', (entry) => entry.type() === 'error' && problems.push(entry.text()));
    onTestFinished(async () => {
      await page.close();
      expect(problems).toEqual([]);
    });

    await page.goto(await serveFolder(app, routes));
    await page.getByRole('textbox', { name: message }).fill('Add two');
    await page.getByRole('button', { name: send }).click();
    await page.locator('[part~=reply]').getByText(reply).waitFor();
    expect(await page.locator('body > output').textContent()).toBe('2');
    expect(await page.locator('[part~=card-done]').count()).toBe(1);
    return page;
  };
}
