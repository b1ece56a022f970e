// Real reloads, on a page that the browser treats as plain HTTP.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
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

/** Serves one page with these attributes on its panel. `open` is a new device, or with `beside` a new tab of that page's. */
async function site(attributes) {
  const model = scriptedModel();
  const threads = createThreadsHandler({ database: new Database(':memory:'), authorize: () => 'ann' });
  const state = { isDown: false, status: 503, bodyLimit: Infinity };
  const app = new Hono()
    .post('/v1/*', (context) => model.fetch(context.req.raw))
    .all('/threads', (context) => {
      if (context.req.header('content-length') > state.bodyLimit) return context.text('Too large', 413);
      if (state.isDown && state.status === 'silent') return new Promise(() => {});
      if (state.isDown && state.status === 302) return context.redirect('http://127.0.0.1:' + server.address().port);
      return state.isDown ? context.text('Down', state.status) : threads(context.req.raw);
    })
    .get('/blank', (context) => context.html('<p>No panel</p>'))
    .get('/', (context) =>
      context.html(`<script type="module" src="/dist/agent-panel.js"></script>
        <agent-panel endpoint="/v1" ${attributes} style="height: 600px"></agent-panel>`),
    )
    .use(serveStatic({ root: inProject('.') }));
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 });
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');

  const url = `http://intranet.test:${server.address().port}/`;

  async function open(beside) {
    const context = beside?.context() ?? (await browser.newContext());
    onTestFinished(() => context.close());
    const page = await context.newPage();
    await page.goto(url);
    expect(await page.evaluate(() => [isSecureContext, navigator.locks])).toEqual([false, undefined]);
    const panel = panelOf(page);
    await panel.stored();
    const said = () => panel.root.evaluate(({ messages }) => messages.map(({ content }) => content));
    const send = (text) => panel.root.evaluate((element, text) => element.send(text), text);
    return { page, said, send, composer: page.getByRole('textbox', { name: 'Message' }), ...panel };
  }
  return { model, state, url, open };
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

  it('a closed tab keeps the text so far', async () => {
    const { model, url, open } = await site(attributes);
    async function* text() {
      yield 'The first half';
      await new Promise(() => {});
    }
    model.push({ text: text() });
    const first = await open();
    await first.ask('Tell me');
    await first.says('The first half');
    await first.page.goto(`${url}blank`);
    await first.page.close();
    await (await open(first.page)).says('The first half');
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

describe('in an outage', () => {
  it.each(['', 'storage-key="ann"'])('reloads show the thread, and it goes on as one: %s', async (key) => {
    const { model, state, open } = await site(`threads-endpoint="/threads" ${key}`);
    model.push('One.', 'Two.', 'Three.');
    const desk = await open();
    await desk.send('1');
    state.isDown = true;
    for (const [last, next] of [
      ['One.', '2'],
      ['Two.', '3'],
    ]) {
      await desk.composer.fill(`Before ${next}`);
      await desk.page.reload();
      await desk.says(last);
      await desk.says('cannot be reached');
      expect(await desk.composer.inputValue()).toBe(`Before ${next}`);
      await desk.send(next);
    }
    state.isDown = false;
    await desk.stored();
    await desk.page.reload();
    expect(await desk.stored()).toHaveLength(1);
    expect(await (await open()).said()).toEqual(['1', 'One.', '2', 'Two.', '3', 'Three.']);
  });

  it('with no key, the copy is shown neither after a refusal nor on another page', async () => {
    const { model, state, url, open } = await site('threads-endpoint="/threads"');
    model.push('Private.');
    const { page, send, said, says, stored } = await open();
    await send('1');
    for (const [status, load] of [
      [401, () => page.reload()],
      [302, () => page.reload()],
      [503, () => page.goto(`${url}?next`)],
    ]) {
      Object.assign(state, { isDown: true, status });
      await load();
      await says('cannot be reached');
      expect(await said()).toEqual([]);
      state.isDown = false;
      await page.reload();
      await stored();
      expect(await said()).toEqual(['1', 'Private.']);
    }
  });

  it('a sign-out rejects and loses nothing, and a later one leaves nothing in the browser', async () => {
    const { model, state, url, open } = await site('threads-endpoint="/threads"');
    model.push('One.', 'Two.');
    const { page, root, send } = await open();
    const signOut = () => root.evaluate((panel) => panel.deleteThreads().then(() => 'done', String));
    await send('Private');
    state.isDown = true;
    await send('Private too');
    expect(await signOut()).toContain('could not be deleted');
    state.isDown = false;
    expect(await signOut()).toBe('done');
    await page.goto(`${url}blank`);
    const kept = await page.context().storageState({ indexedDB: true });
    expect(JSON.stringify([kept, await page.evaluate(() => ({ ...sessionStorage }))])).not.toContain('Private');
    expect(await (await open()).said()).toEqual(['Private', 'One.', 'Private too', 'Two.']);
  });

  it.each([
    ['is kept under its key', 'storage-key="ann"', ['1', 'One.'], []],
    ['is not given to whoever is signed in after a reload, with no key', '', [], ['beforeunload']],
  ])('a thread that began before the store ever answered %s', async (_, key, expected, questions) => {
    const { model, state, open } = await site(`threads-endpoint="/threads" ${key}`);
    model.push('One.');
    state.isDown = true;
    const desk = await open();
    await desk.send('1');
    const asked = [];
    desk.page.on('dialog', (dialog) => (asked.push(dialog.type()), dialog.accept()));
    desk.page.on('request', (request) => request.isNavigationRequest() && (state.isDown = false));
    await desk.page.reload();
    await desk.stored();
    expect([await desk.said(), asked]).toEqual([expected, questions]);
  });

  it('a user who is asked about such a thread can stay until it is stored, and then leaves unasked', async () => {
    const { model, state, open } = await site('threads-endpoint="/threads"');
    model.push('One.');
    state.isDown = true;
    const { page, send, said, stored } = await open();
    await send('1');
    const asked = [];
    page.on('dialog', (dialog) => (asked.push(dialog.type()), dialog.dismiss()));
    await Promise.all([page.waitForEvent('dialog'), page.evaluate(() => location.reload())]);
    state.isDown = false;
    await stored();
    await page.reload();
    await stored();
    expect([await said(), asked]).toEqual([['1', 'One.'], ['beforeunload']]);
  });

  it('the browser asks about such a thread while the store is only silent', async () => {
    const { model, state, open } = await site('threads-endpoint="/threads"');
    model.push('One.');
    Object.assign(state, { isDown: true, status: 'silent' });
    const { page, composer, says } = await open();
    await composer.fill('1');
    await composer.press('Enter');
    await says('One.');
    const [dialog] = await Promise.all([page.waitForEvent('dialog'), page.close({ runBeforeUnload: true })]);
    expect(dialog.type()).toBe('beforeunload');
    await dialog.accept();
  });

  it.each([
    ['is stored once the store is back', false, ['1']],
    ['is not stored for the next user, after a sign-out', true, []],
  ])('such a thread, left by "New thread", %s', async (_, signsOut, titles) => {
    const { model, state, open } = await site('threads-endpoint="/threads"');
    model.push('One.');
    state.isDown = true;
    const { page, root, send } = await open();
    await page.clock.install();
    await send('1');
    await Promise.all([page.waitForResponse(/threads\?id/), page.getByRole('button', { name: 'New thread' }).click()]);
    await root.evaluate((panel) => panel.listThreads());
    if (signsOut) await root.evaluate((panel) => panel.deleteThreads().catch(() => {}));
    state.isDown = false;
    const stored = async () => {
      await page.clock.fastForward(31_000);
      await root.evaluate((panel) => panel.listThreads());
      return (await root.evaluate((panel) => panel.listThreads())).map(({ title }) => title);
    };
    await expect.poll(stored).toEqual(titles);
  });

  it("a second tab on the same thread leaves the first tab's unsaved messages alone", async () => {
    const { model, state, open } = await site('threads-endpoint="/threads"');
    model.push('One.', 'Two.');
    const first = await open();
    await first.send('1');
    const second = await open(first.page);
    state.isDown = true;
    await first.send('2');
    await first.page.close();
    await second.stored();
    state.isDown = false;
    await second.stored();
    expect(await (await open(second.page)).said()).toEqual(['1', 'One.', '2', 'Two.']);
  });

  it('what was said becomes one copy, if another device has gone on meanwhile', async () => {
    const { model, state, url, open } = await site('threads-endpoint="/threads"');
    model.push('One.', 'Two.', 'Three.');
    const desk = await open();
    await desk.send('1');
    state.isDown = true;
    await desk.send('2');
    await desk.page.goto(`${url}blank`);
    state.isDown = false;
    await (await open()).send('3');
    await desk.page.goto(url);
    const threads = await desk.root.evaluate(async (panel) => {
      const all = await Promise.all((await panel.listThreads()).map(({ id }) => panel.session.exportThread(id)));
      return all.map(({ messages }) => messages.map(({ parts }) => parts[0].text).join(' '));
    });
    expect(threads.sort()).toEqual(['1 One. 2 Two.', '1 One. 3 Three.']);
  });
});

it('opens other threads while the server refuses one as too large, and stores that one when it can', async () => {
  const { model, state, open } = await site('threads-endpoint="/threads"');
  model.push('One.', 'Two.', 'Three.');
  const { page, root, send, said, stored } = await open();
  await send('1');
  const [{ id }] = await stored();
  await root.evaluate((panel) => panel.newThread());
  await send('2');
  state.bodyLimit = 20_000;
  await send('long '.repeat(5000));
  await root.evaluate((panel, id) => panel.openThread(id), id);
  await page.reload();
  expect([(await stored()).length, await said()]).toEqual([2, ['1', 'One.']]);
  state.bodyLimit = Infinity;
  await root.evaluate(async (panel) => panel.openThread((await panel.listThreads())[0].id));
  expect((await said()).at(-1)).toBe('Three.');
});

it('keeps a draft across a reload, though another device has stored its own empty one', async () => {
  const { model, open } = await site('threads-endpoint="/threads"');
  model.push('One.');
  const desk = await open();
  await desk.send('1');
  const phone = await open();
  await desk.composer.fill('Typed');
  await desk.stored();
  await phone.stored();
  await desk.page.reload();
  await desk.stored();
  expect(await desk.composer.inputValue()).toBe('Typed');
});

it('upgrades version 1 of the database with its thread whole, while an older page has it open', async () => {
  const sample = JSON.parse(readFileSync(new URL('samples/thread-1.json', import.meta.url)));
  const { model, url, open } = await site('storage-key="ann"');
  model.push('Still here.');
  const older = await (await browser.newContext()).newPage();
  await older.goto(`${url}blank`);
  await older.evaluate(async ({ head, batches }) => {
    const request = indexedDB.open('agent-panel', 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore('heads').put(head, ['ann', head.id]);
      const store = request.result.createObjectStore('batches');
      for (const [from, batch] of batches) store.put(batch, ['ann', head.id, from]);
    };
    await new Promise((resolve) => (request.onsuccess = resolve));
    request.result.onversionchange = () => request.result.close();
  }, sample);

  const { page, root, composer, statuses, send, stored } = await open(older);
  const events = () => root.evaluate((panel) => panel.exportTrace().events);
  const written = sample.batches.flatMap(([, batch]) =>
    JSON.parse(batch.replaceAll('"sightings":', '"shownTargets":').replaceAll('"carry":', '"providerState":')),
  );
  await expect.poll(statuses).toEqual(['undone', 'failed']);
  expect([await events(), await composer.inputValue()]).toEqual([written, '还没发送']);
  expect((await send('Hello?')).text).toBe('Still here.');
  await page.reload();
  await stored();
  expect((await events()).slice(0, written.length + 1)).toEqual([
    ...written,
    expect.objectContaining({ text: 'Hello?' }),
  ]);
});
