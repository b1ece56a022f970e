// The built panel against Chromium's own WebMCP. The tests stand where the browser's agent does.
import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { launchChromium } from '../../scripts/browser.js';

let server, browser;

beforeAll(async () => {
  const app = new Hono()
    .get('/', (c) => c.html('<!doctype html><link rel="icon" href="data:,"><body>'))
    .use('/dist/*', serveStatic({ root: '.' }));
  server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  browser = await launchChromium(['--enable-features=WebMCP']);
});

afterAll(async () => {
  await browser.close();
  server.close();
});

/** Runs in the page: shows `markup`, with a list's port on each section. */
function setUpPage([markup, { registerPort }]) {
  document.body.innerHTML = markup;
  window.stores = {};
  for (const section of document.querySelectorAll('section')) {
    const store = (window.stores[section.id] = { key: 'A', items: [], gate: Promise.withResolvers() });
    const input = { type: 'object', properties: { word: { type: 'string' } }, required: ['word'] };
    const push = ({ word }) => void store.items.push(word);
    registerPort(section, {
      name: section.id,
      description: 'A list of words.',
      key: () => store.key,
      revision: () => store.items.length,
      inspect: () => ({ items: store.items }),
      actions: {
        add: { description: 'Add.', input, run: (input, call) => (push(input), call.undo(() => store.items.pop())) },
        ask: { description: 'Add, if approved.', input, confirm: true, run: push },
        save: { description: 'Add, slowly.', input, run: (input) => store.gate.promise.then(() => push(input)) },
        queue: { description: 'Start a job.', run: (input, call) => call.pending('Working', store.gate.promise) },
        fail: { description: 'Fail.', run: () => Promise.reject(new Error('The disk is full.')) },
      },
    });
  }
}

const LIST = '<section id="list"></section>';
const PANEL = '<agent-panel webmcp style="height: 600px"></agent-panel>';

async function open(markup = LIST + PANEL, from = browser) {
  const page = await from.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (entry) => entry.type() === 'error' && errors.push(entry.text()));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await page.evaluate(setUpPage, [markup, await page.evaluateHandle("import('/dist/agent-panel.js')")]);

  const names = () => page.evaluate(async () => (await document.modelContext.getTools()).map(({ name }) => name));
  const untilTools = (count) => expect.poll(names).toHaveLength(count);

  /** A handle as the browser's agent keeps it, to the tool whose name and description match. */
  async function handle(pattern = /^frontend_store_/) {
    const find = async (pattern) =>
      (await document.modelContext.getTools()).find(({ name, description }) => pattern.test(`${name} ${description}`));
    await expect.poll(async () => (await page.evaluateHandle(find, pattern)).evaluate((tool) => !!tool)).toBe(true);
    const tool = await page.evaluateHandle(find, pattern);
    return (input) =>
      tool.evaluate(async (tool, input) => {
        const { signal } = (window.lastCall = new AbortController());
        return JSON.parse(await document.modelContext.executeTool(tool, input, { signal }));
      }, input);
  }

  const onPanel = (work, value) => page.locator('agent-panel').first().evaluate(work, value);
  const items = (name = 'list') => page.evaluate((name) => window.stores[name].items, name);
  const events = (type) => onPanel((panel, type) => panel.exportTrace().events.filter((e) => e.type === type), type);
  return { page, names, untilTools, handle, onPanel, items, events };
}

/** A page whose list the browser's agent has found and inspected. */
async function openInspected() {
  const opened = await open();
  const store = await opened.handle();
  const [{ id }] = (await store({ op: 'list' })).targets;
  const seen = await store({ op: 'inspect', target: id });
  const invoke = (action, word, target = id) => store({ op: 'invoke', target, action, input: { word } });
  const button = (name) => opened.page.getByRole('button', { name });
  return { ...opened, store, id, seen, invoke, button };
}

describe('a call from the browser', () => {
  it('runs the action, answers with its receipt and state, and shows in the panel', async () => {
    const { page, seen, invoke, events } = await openInspected();
    expect(seen.actions.add.input.required).toEqual(['word']);
    expect(await invoke('add', 'a')).toEqual({ receipt: { status: 'done' }, state: { items: ['a'] } });
    expect((await invoke('add', 'b')).state.items).toEqual(['a', 'b']);
    expect((await events('direct-call')).map(({ source }) => source)).toEqual(Array(4).fill('webmcp'));
    await page.locator('[part~=card-done]').first().waitFor();
  });

  it('is validated, which the browser does not do', async () => {
    const { invoke, items } = await openInspected();
    expect(await invoke('add')).toMatchObject({ receipt: { code: 'invalid_input' }, schema: { required: ['word'] } });
    expect(await items()).toEqual([]);
  });

  it("keeps a failure's reason", async () => {
    const { receipt } = await (await openInspected()).invoke('fail');
    expect(receipt).toMatchObject({ status: 'failed', message: expect.stringContaining('The disk is full.') });
  });

  it.each(['id', 'name'])('never reaches a new target by the old %s', async (kind) => {
    const { page, id, invoke, items } = await openInspected();
    await page.evaluate(() => (window.stores.list.key = 'B'));
    const answer = await invoke('add', 'a', kind === 'id' ? id : 'list');
    expect(answer.receipt.code).toBe('target_gone');
    expect(answer.targets[0].id).not.toBe(id);
    expect(await items()).toEqual([]);
  });

  it('conflicts with an edit that it was not shown, and goes through once it has been', async () => {
    const { page, invoke, items } = await openInspected();
    await page.evaluate(() => window.stores.list.items.push('mine'));
    expect(await invoke('add', 'a')).toMatchObject({ receipt: { code: 'conflict' }, state: { items: ['mine'] } });
    await invoke('add', 'a');
    expect(await items()).toEqual(['mine', 'a']);
  });

  it('does not overwrite a state that it never looked at', async () => {
    const store = await (await open()).handle();
    const [{ id }] = (await store({ op: 'list' })).targets;
    const { receipt } = await store({ op: 'invoke', target: id, action: 'add', input: { word: 'a' } });
    expect(receipt.code).toBe('conflict');
  });

  it('builds on the calls that were sent with it', async () => {
    const { page, id, items } = await openInspected();
    await page.evaluate(async (target) => {
      const [tool] = await document.modelContext.getTools();
      const call = (action, word) =>
        document.modelContext.executeTool(tool, { op: 'invoke', target, action, input: { word } });
      setTimeout(window.stores.list.gate.resolve, 100);
      await Promise.all([call('save', 'a'), call('add', 'b'), call('add', 'c')]);
    }, id);
    expect(await items()).toEqual(['a', 'b', 'c']);
  });

  it.each([
    ['Approve', { status: 'done' }, ['a']],
    ['Decline', { status: 'refused', code: 'declined' }, []],
  ])('waits for the user to press %s', async (name, receipt, expected) => {
    const { invoke, items, button } = await openInspected();
    const answer = invoke('ask', 'a');
    await button(name).waitFor();
    expect(await items()).toEqual([]);
    await button(name).click();
    expect(await answer).toMatchObject({ receipt });
    expect(await items()).toEqual(expected);
  });

  it('closes its approval when the browser cancels it', async () => {
    const { page, invoke, items, button } = await openInspected();
    const rejected = expect(invoke('ask', 'a')).rejects.toThrow('AbortError');
    await button('Approve').waitFor();
    await page.evaluate(() => window.lastCall.abort());
    await rejected;
    await button('Approve').waitFor({ state: 'detached' });
    expect(await items()).toEqual([]);
  });

  it('hears once, in its next answer, how pending work ended', async () => {
    const { page, id, store, invoke } = await openInspected();
    expect((await invoke('queue')).receipt.status).toBe('pending');
    await page.evaluate(() => window.stores.list.gate.reject(new Error('Too late.')));
    const { updates } = await store({ op: 'list' });
    expect(updates).toMatchObject([{ event: 'ended', action: 'queue', target: id, receipt: { status: 'failed' } }]);
    expect(await store({ op: 'list' })).not.toHaveProperty('updates');
  });

  it('hears that the user undid it', async () => {
    const { store, invoke, items, button } = await openInspected();
    await invoke('add', 'a');
    await button('Undo').first().click();
    await expect.poll(items).toEqual([]);
    expect((await store({ op: 'list' })).updates).toMatchObject([{ event: 'undone', action: 'add' }]);
  });
});

describe("the browser's list of tools", () => {
  const setTool = (panel, description) => {
    panel.tools = [{ name: 'price', description, readOnly: true, run: () => description }];
    return panel.updateComplete;
  };

  it("follows the panel's plain tools, and an old handle does not run a new one", async () => {
    const { handle, onPanel, untilTools } = await open();
    await onPanel(setTool, 'In euros.');
    const old = await handle(/^price_/);
    await onPanel(setTool, 'In euros.');
    expect(await old({})).toEqual({ receipt: { status: 'done', result: 'In euros.' } });
    await onPanel(setTool, 'In yen.');
    expect((await (await handle(/yen/))({})).receipt.result).toBe('In yen.');
    await expect(old({})).rejects.toThrow();
    await untilTools(2);
  });

  it('gives each of two panels its own tool, scope and thread', async () => {
    const side = (id) => `<section id="${id}"><agent-panel webmcp scope="#${id}"></agent-panel></section>`;
    const { handle, items, onPanel, untilTools } = await open(side('left') + side('right'));
    const [left, right] = [await handle(/#left/), await handle(/#right/)];
    const { targets } = await right({ op: 'list' });
    expect(targets.map(({ name }) => name)).toEqual(['right']);
    const call = { op: 'invoke', target: targets[0].id, action: 'add', input: { word: 'a' } };
    expect((await left(call)).receipt.code).toBe('target_gone');
    await onPanel((panel) => panel.remove());
    await untilTools(1);
    await right({ op: 'inspect', target: call.target });
    await right(call);
    expect([await items('left'), await items('right')]).toEqual([[], ['a']]);
  });

  it('survives a move of the panel', async () => {
    const { onPanel, invoke } = await openInspected();
    await onPanel((panel) => (document.body.prepend(panel), new Promise((resolve) => setTimeout(resolve))));
    expect((await invoke('add', 'a')).receipt.status).toBe('done');
  });

  describe.each([
    ['the panel is removed', (panel) => panel.remove(), (panel) => document.body.append(panel)],
    ['webmcp is turned off', (panel) => panel.setAttribute('webmcp', 'false'), (panel) => (panel.webmcp = true)],
  ])('when %s', (how, withdraw, restore) => {
    it('empties, and comes back under a name that no old handle has', async () => {
      const { page, store, untilTools } = await openInspected();
      const panel = await page.locator('agent-panel').elementHandle();
      await panel.evaluate(withdraw);
      await untilTools(0);
      await panel.evaluate(restore);
      await untilTools(1);
      await expect(store({ op: 'list' })).rejects.toThrow();
    });

    it('cancels a call that waits for approval', async () => {
      const { invoke, onPanel, button } = await openInspected();
      const answer = invoke('ask', 'a');
      await button('Approve').waitFor();
      await onPanel(withdraw);
      expect((await answer).receipt.code).toBe('cancelled');
    });

    it('lets a save under way finish, with its real receipt', async () => {
      const { page, invoke, onPanel, events, untilTools } = await openInspected();
      const answer = invoke('save', 'a');
      await expect.poll(() => events('call-start')).toHaveLength(1);
      await onPanel(withdraw);
      await untilTools(0);
      await page.evaluate(() => window.stores.list.gate.resolve());
      expect((await answer).receipt.status).toBe('done');
    });
  });
});

describe('nothing is published or fetched', () => {
  async function expectNoDownload({ page, onPanel }) {
    // The message takes the panel through a lazy chunk of its own, so an earlier one would have arrived.
    await onPanel((panel) => panel.send('Hello'));
    const urls = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
    expect(urls.join()).toContain('/chunks/');
    expect(urls.join()).not.toContain('webmcp');
  }

  it('without the attribute', async () => {
    const opened = await open(`${LIST}<agent-panel></agent-panel>`);
    await expectNoDownload(opened);
    expect(await opened.names()).toEqual([]);
  });

  it('in a browser without WebMCP', async () => {
    const plain = await launchChromium(['--disable-features=WebMCP']);
    onTestFinished(() => plain.close());
    const opened = await open(LIST + PANEL, plain);
    expect(await opened.page.evaluate(() => 'modelContext' in document)).toBe(false);
    await expectNoDownload(opened);
  });
});
