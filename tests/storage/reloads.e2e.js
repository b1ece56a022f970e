// Real reloads, on a page that the browser treats as plain HTTP.
import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { scriptedModel } from 'agent-panel/testing';
import { Hono } from 'hono';
import Database from 'libsql';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { launchChromium } from '../../scripts/browser.js';
import { createThreadsHandler } from '../../src/server/index.ts';
import { panelOf } from '../demo/browser.js';
import { inProject } from '../hosts/guides.js';

let browser;
beforeAll(async () => void (browser = await launchChromium(['--host-resolver-rules=MAP intranet.test 127.0.0.1'])));
afterAll(() => browser.close());

/** Serves one page with these attributes on its panel. `open` is a new device. */
async function site(attributes) {
  const model = scriptedModel();
  const threads = createThreadsHandler({ database: new Database(':memory:'), authorize: () => 'ann' });
  const state = { isDown: false };
  const app = new Hono()
    .post('/v1/*', (context) => model.fetch(context.req.raw))
    .all('/threads', (context) => (state.isDown ? context.text('Down', 503) : threads(context.req.raw)))
    .get('/', (context) =>
      context.html(`<script type="module" src="/dist/agent-panel.js"></script>
        <agent-panel endpoint="/v1" ${attributes} style="height: 600px"></agent-panel>`),
    )
    .use(serveStatic({ root: inProject('.') }));
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 });
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');

  async function open() {
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    await page.goto(`http://intranet.test:${server.address().port}/`);
    expect(await page.evaluate(() => [isSecureContext, navigator.locks])).toEqual([false, undefined]);
    const panel = panelOf(page);
    await panel.stored();
    const said = () => panel.root.evaluate(({ messages }) => messages.map(({ content }) => content));
    const send = (text) => panel.root.evaluate((element, text) => element.send(text), text);
    return { page, said, send, composer: page.getByRole('textbox', { name: 'Message' }), ...panel };
  }
  return { model, state, open };
}

describe.each(['storage-key="ann"', 'threads-endpoint="/threads"'])('with %s', (attributes) => {
  it('a reload keeps the text so far, and puts the queued and the typed message in the composer', async () => {
    const { model, open } = await site(attributes);
    async function* text() {
      yield 'The first half';
      await new Promise(() => {});
    }
    model.push({ text: text() }, 'Whole.');
    const { page, ask, says, send, composer } = await open();
    await ask('Tell me');
    await says('The first half');
    await ask('Queued one');
    await says('Queued one');
    await composer.fill('Typed');
    for (let reloads = 0; reloads < 2; reloads++) {
      await page.reload();
      await says('This reply broke off.');
      await says('The first half');
      expect(await composer.inputValue()).toBe('Queued one\n\nTyped');
    }
    expect(model.requests).toHaveLength(1);
    expect((await send('Go on')).text).toBe('Whole.');
  });
});

it('loses nothing that was said during an outage, though the tab is left, and a second device goes on', async () => {
  const { model, state, open } = await site('threads-endpoint="/threads"');
  model.push('One.', 'Two.', 'Three.');
  const desk = await open();
  await desk.send('1');
  state.isDown = true;
  await desk.send('2');
  await desk.says('cannot be reached');
  await desk.page.reload();
  await desk.says('cannot be reached');
  // As in a new tab, only IndexedDB is left.
  await desk.page.evaluate(() => sessionStorage.clear());
  state.isDown = false;
  await desk.page.reload();
  await desk.says('Two.');
  const phone = await open();
  await phone.send('3');
  expect(await phone.said()).toEqual(['1', 'One.', '2', 'Two.', '3', 'Three.']);
  expect(await phone.stored()).toHaveLength(1);
});
