// Serves the built panel on a page of the test's own, which the browser treats as plain HTTP.
import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { build } from 'esbuild';
import { Hono } from 'hono';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from '../../../scripts/browser.js';
import { scriptedModel } from '../../../src/testing/index.ts';
import { panelOf } from '../../demo/browser.js';
import { inProject } from '../../hosts/guides.js';

const bundles = new Map();

/** A script of this folder, and its styles. */
async function bundle(name) {
  const { outputFiles } = await build({
    entryPoints: [inProject(`tests/panel/guest/${name}.js`)],
    outdir: '/host',
    bundle: true,
    write: false,
    format: 'esm',
    define: { 'process.env.NODE_ENV': '"production"' },
  });
  return outputFiles;
}

/** Returns the function that opens a page with this body, and optionally with a `script` of this folder. */
export function useSite() {
  let browser;
  beforeAll(async () => void (browser = await launchChromium(['--host-resolver-rules=MAP intranet.test 127.0.0.1'])));
  afterAll(() => browser.close());

  return async ({ body, script, turns, ...options }) => {
    const model = scriptedModel(turns);
    if (script && !bundles.has(script)) bundles.set(script, await bundle(script));
    const file = (extension) => bundles.get(script)?.find(({ path }) => path.endsWith(extension))?.text ?? '';
    const app = new Hono()
      .post('/v1/*', (context) => model.fetch(context.req.raw))
      .get('/host.js', (context) => context.body(file('.js'), 200, { 'content-type': 'text/javascript' }))
      .get('/host.css', (context) => context.body(file('.css'), 200, { 'content-type': 'text/css' }))
      .get('/', (context) =>
        context.html(`<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
          <link rel="stylesheet" href="/host.css"><script type="module" src="/dist/agent-panel.js"></script>
          <script type="module" src="/host.js"></script><body>${body}`),
      )
      .use(serveStatic({ root: inProject('.') }));
    const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 });
    await once(server, 'listening');
    const page = await browser.newPage({ viewport: { width: 1440, height: 800 }, ...options });
    page.setDefaultTimeout(15_000);
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    onTestFinished(async () => {
      await page.close();
      server.close().closeAllConnections();
      expect(faults).toEqual([]);
    });
    await page.goto(`http://intranet.test:${server.address().port}/`);
    return { page, model, composer: page.getByRole('textbox', { name: 'Message' }), ...panelOf(page) };
  };
}
