// The built script in a real page: real keys, real reloads, real tabs, a real Content Security Policy.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { launchChromium } from '../../scripts/browser.js';
import { nodeListener } from '../../src/server/index.ts';
import { scriptedModel } from '../../src/testing/index.ts';
import { violations } from '../support/strict-provider.js';

const POLICY = "default-src 'self'; require-trusted-types-for 'script'";

const pageOf = (attributes) => `<!doctype html><html lang="en"><title>Host</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="/host.js">
<script type="module" src="/host.js"></script><script type="module" src="/dist/agent-panel.js"></script>
<main><h1>Host</h1><button>Host button</button><agent-panel endpoint="/v1" ${attributes}></agent-panel></main>`;

/** A host with no import. Its save is a request that the test answers. */
const HOST = `
window.seen = { keys: [], violations: [] };
addEventListener('securitypolicyviolation', (event) => seen.violations.push(event.violatedDirective));
for (const capture of [true, false]) document.addEventListener('keydown', ({ key }) => seen.keys.push(key), capture);
const port = { name: 'note', description: 'A note.', inspect: () => ({}), actions: { save: {
  description: 'Saves.', input: { type: 'object', properties: { ask: { type: 'boolean' } } }, confirm: ({ ask }) => ask,
  run: async () => void (await fetch('/save', { method: 'POST' })),
} } };
const announce = () => document.dispatchEvent(new CustomEvent('agent-port-register', { detail: { version: 1, port } }));
document.addEventListener('agent-port-discover', announce);
announce();`;

const save = (input = {}) => ({ target: 'note', action: 'save', input });
const never = () => new Promise(() => {});

let browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser.close());

async function host({ attributes = '', turns, onSave = () => {}, ...contextOptions } = {}) {
  const model = scriptedModel(turns);
  const state = { saves: 0, fetched: [], broken: undefined };
  const typed = (body, type) =>
    new Response(body, { headers: { 'content-type': type, 'content-security-policy': POLICY } });
  const server = createServer(
    nodeListener(async (request) => {
      const { pathname } = new URL(request.url);
      state.fetched.push(pathname);
      if (state.broken?.test(pathname)) return new Response('', { status: 503 });
      if (pathname.startsWith('/v1/')) return model.fetch(request);
      if (pathname === '/save') return new Response(await onSave(++state.saves));
      if (pathname === '/') return typed(pageOf(attributes), 'text/html');
      return typed(pathname === '/host.js' ? HOST : await readFile(`.${pathname}`), 'text/javascript');
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const context = await browser.newContext(contextOptions);
  const errors = [];
  context.on('weberror', (error) => errors.push(error.error().message));
  onTestFinished(async () => {
    await context.close();
    server.close().closeAllConnections();
    expect([...errors, ...model.requests.flatMap(violations)]).toEqual([]);
  });
  const open = async () => {
    const page = await context.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    return page;
  };
  return { model, state, open, page: await open() };
}

const composer = (page) => page.getByRole('textbox', { name: 'Message' });
const button = (page, name) => page.getByRole('button', { name });
const shows = (page, text) => page.getByRole('log').getByText(text).waitFor();
const statuses = (page) =>
  page.locator('[part~=card]').evaluateAll((cards) => cards.map((card) => card.dataset.status));
const receipts = ({ messages }) =>
  messages.filter(({ role }) => role === 'tool').map(({ content }) => JSON.parse(content).receipt.code);

async function say(page, text) {
  await composer(page).fill(text);
  await page.keyboard.press('Enter');
}

describe('in a strict page', () => {
  it('is styled and working, with no violation and no request elsewhere', async () => {
    const reply =
      '## Title\n\n| a | b |\n|:-:|--:|\n| 1 &amp; 2 | &copy; |\n\n```js\ncode\n```\n\n![x](https://example.com/x.png)';
    const { page } = await host({
      attributes: 'debug storage-key="a"',
      turns: [{ calls: [save({ ask: true })] }, reply],
    });
    const origins = new Set();
    page.on('request', (request) => origins.add(new URL(request.url()).origin));
    await page
      .locator('[type=file]')
      .setInputFiles({ name: 'a.png', mimeType: 'image/png', buffer: await page.screenshot() });
    await say(page, 'Save');
    await button(page, 'Approve').click();
    await page.getByRole('cell', { name: '©' }).waitFor();
    expect(await page.locator('[part~=card]').evaluate((card) => getComputedStyle(card).borderRadius)).toBe('12px');
    await button(page, 'Inspector').click();
    await page.getByRole('tab').first().waitFor();
    expect(await page.evaluate(() => window.seen.violations)).toEqual([]);
    expect([...origins]).toEqual([new URL(page.url()).origin]);
  });
});

describe('with a real keyboard', () => {
  it("fires none of the host's shortcuts, and sends nothing while pinyin is being composed", async () => {
    const { page, model } = await host({ turns: ['好的'] });
    await composer(page).click();
    await page.keyboard.type('g/? ');
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Input.imeSetComposition', { text: 'zhou', selectionStart: 4, selectionEnd: 4 });
    await devtools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
    await devtools.send('Input.insertText', { text: '周' });
    expect(await composer(page).inputValue()).toBe('g/? 周');
    expect(await page.evaluate(() => window.seen.keys)).toEqual([]);
    await page.keyboard.press('Shift+Enter');
    await page.keyboard.type('x');
    await page.keyboard.press('Enter');
    await shows(page, '好的');
    expect(model.requests.map(({ messages }) => messages[1].content.split('\n\n').at(-1))).toEqual(['g/? 周\nx']);
  });

  it('opens, approves and closes without a pointer', async () => {
    const { page, state } = await host({
      attributes: 'layout="floating"',
      turns: [{ calls: [save({ ask: true })] }, 'Saved.'],
    });
    const focused = () =>
      page
        .locator('agent-panel')
        .evaluate(({ shadowRoot: { activeElement } }) => activeElement.ariaLabel ?? activeElement.textContent.trim());
    await button(page, 'Open Assistant').waitFor();
    for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    await expect.poll(focused).toBe('Message');
    await page.keyboard.type('Save\n');
    await button(page, 'Approve').waitFor();
    for (const key of ['Shift+Tab', 'Shift+Tab']) await page.keyboard.press(key);
    expect(await focused()).toBe('Approve');
    await page.keyboard.press('Space');
    await shows(page, 'Saved.');
    await page.keyboard.press('Escape');
    await expect.poll(focused).toBe('Open Assistant');
    expect(state.saves).toBe(1);
  });
});

describe('on other screens', () => {
  it('fills a phone, and holds still for reduced motion', async () => {
    const viewport = { width: 320, height: 568 };
    const { page } = await host({
      attributes: 'layout="floating" open',
      turns: [never],
      viewport,
      isMobile: true,
      reducedMotion: 'reduce',
    });
    expect(await page.getByRole('dialog').boundingBox()).toEqual({ x: 0, y: 0, ...viewport });
    await say(page, 'Hi');
    const moving = () => page.locator('[part=activity] svg').evaluate((icon) => icon.getAnimations().length);
    expect(await moving()).toBe(0);
    await page.emulateMedia({ reducedMotion: 'no-preference' });
    await expect.poll(moving).toBe(1);
  });
});

describe('across reloads and tabs', () => {
  const attributes = 'storage-key="ann"';

  it('reports a started call as unknown and the next as cancelled, runs neither, and asks before a repeat', async () => {
    const { page, state, model } = await host({
      attributes,
      onSave: never,
      turns: [{ calls: [save(), save()] }, { calls: [save()] }],
    });
    await say(page, 'Save twice');
    await expect.poll(() => state.saves).toBe(1);
    await page.reload();
    await expect.poll(() => statuses(page)).toEqual(['unknown', 'refused']);
    await button(page, 'Continue').click();
    await shows(page, 'An earlier try may already have gone through');
    expect([receipts(model.requests[1]), state.saves]).toEqual([['interrupted', 'cancelled'], 1]);
  });

  it('starts nothing after a request that was cut as the page began to unload, with no store too', async () => {
    let cut;
    const { page, model } = await host({ turns: [{ calls: [save()] }, 'Unsure.'] });
    await page.route('**/save', (route) => void (cut = () => route.abort()));
    await page.clock.install();
    await say(page, 'Save');
    await expect.poll(() => cut).toBeDefined();
    await page.evaluate(() => dispatchEvent(new Event('beforeunload')));
    await Promise.all([page.waitForEvent('requestfailed'), cut()]);
    await page.clock.runFor(1000);
    expect([await statuses(page), model.requests.length]).toEqual([['running'], 1]);
    await page.clock.runFor(5000);
    await shows(page, 'Unsure.');
  });

  it('cancels an open approval, and keeps the draft', async () => {
    const { page, state } = await host({ attributes, turns: [{ calls: [save({ ask: true })] }] });
    await say(page, 'Save');
    await button(page, 'Approve').waitFor();
    await composer(page).fill('Wait');
    await page.locator('agent-panel').evaluate((panel) => panel.listThreads());
    await page.reload();
    await shows(page, 'cancelled before it started');
    expect([await composer(page).inputValue(), await button(page, 'Approve').count(), state.saves]).toEqual([
      'Wait',
      0,
      0,
    ]);
  });

  it('never reports as not run a call that ran while storage was full', async () => {
    const { page, state } = await host({ attributes, onSave: never, turns: [{ calls: [save({ ask: true })] }] });
    await say(page, 'Save');
    await button(page, 'Approve').waitFor();
    await page.locator('agent-panel').evaluate(async (panel) => {
      await panel.listThreads();
      IDBObjectStore.prototype.put = () => {
        throw new DOMException('Full', 'QuotaExceededError');
      };
    });
    await button(page, 'Approve').click();
    await expect.poll(() => state.saves).toBe(1);
    await page.reload();
    await expect.poll(() => statuses(page)).toEqual(['unknown']);
  });

  it('keeps each tab on its own thread', async () => {
    const { page, open } = await host({ attributes, turns: ['First tab.', 'Second tab.'] });
    const send = (tab) => tab.locator('agent-panel').evaluate((panel) => panel.send('Hi'));
    await send(page);
    const other = await open();
    await other.getByText('open in another tab').waitFor();
    await send(other);
    await page.reload();
    await shows(page, 'First tab.');
    expect(await other.getByRole('log').getByText('First tab.').count()).toBe(0);
  });
});

describe('a removed panel', () => {
  const isCollected = (page) => page.requestGC().then(() => page.evaluate(() => !window.removed.deref()));

  it('is collected, with its thread', async () => {
    const { page } = await host({ attributes: 'storage-key="ada"', turns: [{ calls: [save()] }, '**Saved.**'] });
    await page.evaluate(async () => {
      const panel = document.querySelector('agent-panel');
      await panel.send('Save it.');
      window.removed = new WeakRef(panel);
      panel.remove();
    });
    await expect.poll(() => isCollected(page), { interval: 500 }).toBe(true);
  });

  it.each(['', 'storage-key="ada"'])(
    'is collected with a paused run, whose call never starts: %s',
    async (attributes) => {
      let reply;
      const held = new Promise((resolve) => (reply = resolve));
      const { page, state, model } = await host({ attributes, turns: [() => held] });
      await page.evaluate(() => {
        // Each timer of the minute that a stored thread waits for its work ends at once.
        const { setTimeout } = window;
        window.setTimeout = (act, ms) => setTimeout(act, ms === 100 ? 0 : ms);
      });
      await page.evaluate(() => {
        const panel = document.querySelector('agent-panel');
        window.removed = new WeakRef(panel);
        const { promise, resolve } = Promise.withResolvers();
        window.replied = promise;
        panel.addEventListener('agent-reply', () => resolve());
        panel.addEventListener('agent-request', ({ target }) => target.remove());
        return panel.send('Save it.');
      });
      reply({ calls: [save()] });
      await page.evaluate(() => window.replied);
      await expect.poll(() => isCollected(page), { interval: 500, timeout: 10_000 }).toBe(true);
      expect([state.saves, model.requests.length]).toEqual([0, 1]);
    },
  );
});

describe('lazy chunks', () => {
  it('fetches none until the user types, and then all that a reply and its call need', async () => {
    const { page, state } = await host({ turns: [{ calls: [save()] }, '**Hello.**'] });
    const chunks = () => state.fetched.filter((path) => path.includes('/chunks/'));
    await composer(page).waitFor();
    expect(chunks()).toEqual([]);
    await composer(page).pressSequentially('Hi');
    await expect.poll(() => chunks().length).toBeGreaterThan(0);
    await page.waitForLoadState('networkidle');
    state.broken = /chunks/;
    await page.keyboard.press('Enter');
    await shows(page, 'Hello.');
    expect(state.saves).toBe(1);
    expect(
      chunks()
        .map((path) => /chunks\/(.+)-.{8}\.js/.exec(path)[1])
        .sort(),
    ).toEqual(['calls', 'chat', 'dialogs', 'json-schema', 'shared-with-calls', 'shared-with-chat']);
  });

  it('needs no code for calls for a reply, and runs a call once after that code has failed to load', async () => {
    const { page, state } = await host({ turns: ['Hello.', { calls: [save()] }, { calls: [save()] }, 'Saved.'] });
    state.broken = /chunks\/calls-/;
    await say(page, 'Hi');
    await shows(page, 'Hello.');
    await say(page, 'Save it');
    await shows(page, 'Part of the assistant failed to load');
    expect([state.saves, await statuses(page)]).toEqual([0, []]);
    state.broken = undefined;
    await button(page, 'Retry').click();
    await shows(page, 'Saved.');
    expect([state.saves, await statuses(page)]).toEqual([1, ['done']]);
  });

  it('keeps the calls of a stored thread while their code fails to load', async () => {
    const { page, state } = await host({ attributes: 'storage-key="u"', turns: [{ calls: [save()] }, 'Saved.'] });
    await page.evaluate(() => document.querySelector('agent-panel').send('Save it'));
    state.broken = /chunks\/calls-/;
    await page.reload();
    await page.getByText('failed to load').waitFor();
    state.broken = undefined;
    await button(page, 'Retry').click();
    await shows(page, 'Saved.');
    expect([state.saves, await statuses(page)]).toEqual([1, ['done']]);
  });

  it('draws no transcript on a Chinese page until its Chinese texts are there', async () => {
    const { page } = await host({ attributes: 'lang="zh"', turns: ['你好。'] });
    const held = new Promise((resolve) => page.route('**/chunks/strings.chat.zh-*', resolve));
    const response = page.waitForResponse('**/chunks/chat-*');
    await page.getByRole('textbox', { name: '消息' }).fill('你好');
    await page.keyboard.press('Enter');
    const [route, chat] = await Promise.all([held, response]);
    await page.evaluate(`import('${chat.url()}').then(() => new Promise(requestIdleCallback))`);
    expect(await page.getByRole('log').count()).toBe(0);
    await route.fallback();
    await button(page, '重新生成回复').waitFor();
  });

  it("asks for the adapter and the validator without waiting for the chat's chunk", async () => {
    const { page, state } = await host({ attributes: 'api="responses"', turns: [] });
    await page.route('**/chunks/chat-*', never);
    await composer(page).pressSequentially('Hi');
    await expect.poll(() => state.fetched.filter((path) => /chunks\/(responses|json|calls)/.test(path)).length).toBe(3);
  });

  it('says when they fail to load, keeps the message, and tries again', async () => {
    const { page, state } = await host({ turns: [{ calls: [save()] }, 'Hello.'] });
    state.broken = /chunks/;
    await say(page, 'Hi');
    await page.getByText('failed to load').waitFor();
    expect(await composer(page).inputValue()).toBe('Hi');
    state.broken = undefined;
    await button(page, 'Retry').click();
    await page.getByText('failed to load').waitFor({ state: 'detached' });
    await page.keyboard.press('Enter');
    await shows(page, 'Hello.');
    expect(state.saves).toBe(1);
  });
});

describe('a port with no revision', () => {
  it.each([
    ['typing in the page is a conflict', (page) => page.getByLabel('Note').pressSequentially('mine'), 'conflict'],
    ['a choice from a list is a conflict', (page) => page.getByLabel('Size').press('ArrowDown'), 'conflict'],
    ['typing in the panel is none', (page) => composer(page).pressSequentially('next'), undefined],
    ["a script's click is none", (page) => page.getByLabel('Urgent').evaluate((box) => box.click()), undefined],
  ])('%s', async (_, act, code) => {
    const reply = async () => (await act(page), { calls: [{ target: 'form', action: 'save' }] });
    const { page, model } = await host({ turns: [reply, 'Over.'] });
    await page.evaluate(() => {
      const field = (tag, ariaLabel, more) =>
        document.querySelector('main').appendChild(Object.assign(document.createElement(tag), { ariaLabel, ...more }));
      const fields = [field('input', 'Note'), field('select', 'Size'), field('input', 'Urgent', { type: 'checkbox' })];
      fields[1].append(new Option('S'), new Option('M'));
      // The clock makes the state differ in every case, so only the user's input decides.
      const inspect = () => ({ values: fields.map(({ value }) => value), clock: performance.now() });
      const port = {
        name: 'form',
        description: 'A form.',
        inspect,
        actions: { save: { description: 'Saves.', run() {} } },
      };
      const announce = () =>
        document.dispatchEvent(new CustomEvent('agent-port-register', { detail: { version: 1, port } }));
      document.addEventListener('agent-port-discover', announce);
    });
    await say(page, 'Save');
    await shows(page, 'Over.');
    expect(receipts(model.requests[1])).toEqual([code]);
  });
});
