// One task across the pages of a server-rendered app, and every way to come back to a page.
import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { scriptedModel } from 'agent-panel/testing';
import { Hono } from 'hono';
import { describe, expect, it, onTestFinished } from 'vitest';
import { panelOf, useBrowser } from '../demo/browser.js';
import { inProject } from '../hosts/guides.js';
import { deferred } from '../support/agent.js';
import { testServer } from '../support/server-loop.js';

const openPage = useBrowser(['--host-resolver-rules=MAP intranet.test 127.0.0.1'], {
  ignoreDefaultArgs: ['--disable-back-forward-cache'],
});

const PORT = `<form method="post" action="/save"><button>Save</button></form>
<script>
  const actions = {
    open: { description: 'Open a path.', effect: 'view', run: ({ path }, call) => call.handOver(() => location.assign(path)) },
    save: { description: 'Save.', run: (_, call) => call.handOver(() => document.forms[0].submit()) },
    wait: { description: 'Wait.', run: (_, call) => call.handOver(() => (window.isWaiting = true)) },
    stay: { description: 'Stay.', timeout: 50, run: (_, call) => call.handOver(() => {}) },
  };
  const detail = { version: 1, port: { name: 'page', description: 'The page.', inspect: () => location.pathname, actions } };
  const announce = () => document.dispatchEvent(new CustomEvent('agent-port-register', { detail }));
  document.addEventListener('agent-port-discover', announce);
  addEventListener('pageshow', ({ persisted }) => (window.isFromCache = persisted));
</script>`;

const act = (action, input) => ({ calls: [{ target: 'page', action, input }] });

/** `afterSave` resolves to where a POST redirects. A page's `?receipt=` is its meta tag. */
async function site(
  attributes,
  turns,
  { afterSave = () => '/list?receipt=done', start = '/list', host = '127.0.0.1' } = {},
) {
  const loop = attributes.includes('ag-ui') && testServer({ turns });
  const model = loop ? loop.model : scriptedModel(turns);
  const posts = [];
  const panel = `<script type="module" src="/dist/agent-panel.js"></script>
    <agent-panel endpoint="/v1" layout="floating" ${attributes}></agent-panel>`;
  const app = new Hono()
    .post('/v1/*', ({ req }) => (loop ? loop.handler(req.raw) : model.fetch(req.raw)))
    .post('/save', async (context) => (posts.push(1), context.redirect(await afterSave(), 303)))
    .get('/login', (context) => context.html('<a href="/list?receipt=done">Sign in</a>'))
    .get('/shell', (context) => context.html(`${panel}<iframe src="/list?framed=1"></iframe>`))
    .get('/:name{list|form}', ({ req, html }) => {
      const meta = req.query('receipt') ? `<meta name="agent-receipt" content="${req.query('receipt')}">` : '';
      return html(`<meta charset="utf-8">${meta}${PORT}${req.query('framed') ? '' : panel}`);
    })
    .use(serveStatic({ root: inProject('.') }));
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  const page = await openPage(`http://${host}:${server.address().port}${start}`);
  const chat = panelOf(page);
  await chat.button('Open').click();
  const told = () =>
    model.requests.at(-1).messages.flatMap(({ role, content }) => (role === 'tool' ? JSON.parse(content).receipt : []));
  return { page, model, posts, told, ...chat };
}

/** Moves through the tab's history. A page from the back-forward cache has no `load` event to wait for. */
async function go(page, steps) {
  const options = { waitUntil: 'commit' };
  await (steps < 0 ? page.goBack(options) : steps ? page.goForward(options) : page.reload());
  await page.waitForFunction(() => document.readyState === 'complete' && 'isFromCache' in window);
}

describe.each(['storage-key="ann"', '', 'storage-key="ann" api="ag-ui"', 'api="ag-ui"'])(
  'a task across pages, with %j',
  (attributes) => {
    it('opens a form, saves it and answers, in an open panel with the draft in place', async () => {
      const typed = deferred();
      const turns = [() => typed.promise.then(() => act('open', { path: '/form' })), act('save'), 'All saved.'];
      const { page, ask, says, statuses, told, posts, model } = await site(attributes, turns);
      await ask('Save it');
      await page.getByRole('textbox').fill('Next');
      typed.resolve();
      await says('All saved.');
      expect(told()).toEqual([
        { status: 'done', result: { path: '/form' } },
        { status: 'done', result: { path: '/list?receipt=done' } },
      ]);
      expect([await statuses(), await page.getByRole('textbox').inputValue()]).toEqual([['done', 'done'], 'Next']);

      for (const steps of [0, -1, -1, 1]) {
        await go(page, steps);
        await panelOf(page).stored();
      }
      expect([posts.length, model.requests.length]).toEqual([1, 3]);
    });

    it('counts its steps across pages', async () => {
      const turns = Array.from({ length: 4 }, (_, n) => act('open', { path: `/list?n=${n}` }));
      const { ask, says, model } = await site(`${attributes} max-steps="2"`, turns);
      await ask('Go round');
      await says('step limit');
      expect(model.requests).toHaveLength(2);
    });
  },
);

describe('a write that loads another page', () => {
  const KEY = 'storage-key="ann"';

  it.each([
    ['failed: Phone is too short', { status: 'failed', message: expect.stringContaining('Phone is too short') }],
    ['Failed：电话太短', { status: 'failed', message: expect.stringContaining('电话太短') }],
    ['', { status: 'unknown' }],
    ['done?', { status: 'unknown' }],
  ])('is settled by the tag %j, and the calls after it do not run', async (receipt, expected) => {
    const afterSave = () => `/form?${new URLSearchParams({ receipt })}`;
    const twice = { calls: [...act('save').calls, ...act('save').calls] };
    const { ask, says, told, posts } = await site(KEY, [twice, 'Told.'], { afterSave });
    await ask('Save');
    await says('Told.');
    expect([told(), posts.length]).toMatchObject([[expected, { status: 'refused' }], 1]);
  });

  it('is unknown after a sign-in page, whatever a later page says, and the run does not go on', async () => {
    const { page, ask, statuses, model, stored } = await site(KEY, [act('save')], { afterSave: () => '/login' });
    await ask('Save');
    await page.waitForURL('**/login');
    // Nobody signs in within the slack that is allowed between two pages' clocks.
    await page.waitForFunction(() => performance.now() > 300);
    await page.getByRole('link').click();
    await expect.poll(statuses).toEqual(['unknown']);
    await stored();
    expect(model.requests).toHaveLength(1);
  });

  it('is unknown after a reload during the POST, though the old page has a tag', async () => {
    const [posted, never] = [deferred(), deferred()];
    const afterSave = () => (posted.resolve(), never.promise);
    const { page, ask, statuses, model, posts } = await site(KEY, [act('save')], {
      afterSave,
      start: '/list?receipt=done',
    });
    const devTools = await page.context().newCDPSession(page);
    await ask('Save');
    await posted.promise;
    await devTools.send('Page.stopLoading');
    await page.reload();
    await expect.poll(statuses).toEqual(['unknown']);
    expect([posts.length, model.requests.length]).toEqual([1, 1]);
  });

  it.each([
    ['an action', act('wait')],
    ['a plain tool', { calls: [{ tool: 'wait' }] }],
  ])("of %s is unknown when the user's own click loads the next page", async (_, turn) => {
    const { page, root, ask, statuses, stored, model } = await site(KEY, [turn]);
    /* global actions */
    await root.evaluate((panel) => void (panel.tools = [{ name: 'wait', ...actions.wait }]));
    await ask('Wait');
    await page.waitForFunction(() => window.isWaiting);
    await page.getByRole('button', { name: 'Save', exact: true }).click();
    await page.waitForURL(/receipt=done/);
    await stored();
    await expect.poll(statuses).toEqual(['unknown']);
    expect(model.requests).toHaveLength(1);
  });

  it('leaves nothing for a duplicate of the tab, or for a later page, if the page stays', async () => {
    const { page, ask, says, told, statuses, stored, model } = await site(KEY, [act('stay'), 'Unsure.']);
    await ask('Stay');
    await says('Unsure.');
    expect(told()).toMatchObject([{ status: 'unknown', code: 'timeout' }]);
    expect(await page.evaluate(() => Object.keys(sessionStorage).filter((key) => /hand-over/.test(key)))).toEqual([]);
    await page.getByRole('button', { name: 'Save', exact: true }).click();
    await page.waitForURL(/receipt=done/);
    await stored();
    expect([await statuses(), model.requests.length]).toEqual([['unknown'], 2]);
  });

  it('is settled by the next page of its own frame, while the panel stays', async () => {
    const afterSave = () => '/form?framed=1&receipt=done';
    const { ask, says, told, model } = await site('', [act('save'), 'Saved.'], { afterSave, start: '/shell' });
    await ask('Save');
    await says('Saved.');
    expect(told()).toEqual([{ status: 'done', result: { path: '/form?framed=1&receipt=done' } }]);
    expect(JSON.parse(model.requests[1].messages.at(-1).content).page).toMatchObject({
      gone: [expect.stringMatching(/^page-/)],
      targets: [{ state: '/form' }],
    });
  });
});

describe.each([
  ['127.0.0.1', 'storage-key="ann"'],
  ['intranet.test', 'storage-key="ann"'],
  ['intranet.test', ''],
])('on %s with %j, a save runs once', (host, attributes) => {
  it('though its page comes back from the back-forward cache, where the chat goes on', async () => {
    const { page, ask, says, posts, model } = await site(attributes, [act('save'), 'Saved.', 'Again.'], { host });
    await ask('Save');
    await says('Saved.');
    await panelOf(page).stored();
    await go(page, -1);
    expect(await page.evaluate(() => window.isFromCache)).toBe(true);
    const after = await page.evaluate(async () => {
      const { session } = document.querySelector('agent-panel');
      const { text } = await session.send('More');
      const calls = session.state.messages.flatMap(({ parts }) => parts).filter(({ type }) => type === 'call');
      return { text, statuses: calls.map(({ status }) => status), notice: session.state.notice };
    });
    // With no store, what the next page learnt has stayed there.
    expect(after).toEqual({ text: 'Again.', statuses: [attributes ? 'done' : 'unknown'] });
    expect([posts.length, model.requests.length]).toEqual([1, 3]);
  });

  it('though the tab is duplicated before the next page has taken the run over', async () => {
    const { page, ask, says, posts, model } = await site(attributes, [act('save'), 'Saved.'], { host });
    const [held, released] = [deferred(), deferred()];
    await page.route('**/agent-panel.js', (route) => (held.resolve(), released.promise.then(() => route.continue())));
    await ask('Save');
    await held.promise;
    await page.waitForFunction(() => location.search && performance.now() > 300);
    // A window that a page opens gets a copy of its sessionStorage, as a duplicated tab does.
    const [copy] = await Promise.all([page.waitForEvent('popup'), page.evaluate(() => void open('/login'))]);
    await copy.waitForLoadState();
    expect(await copy.evaluate(() => JSON.stringify(sessionStorage))).toContain('leftAt');
    await copy.getByRole('link').click();
    await copy.waitForURL(/receipt=done/);
    await panelOf(copy).stored();
    expect(model.requests).toHaveLength(1);
    await copy.close();
    released.resolve();
    await says('Saved.');
    expect([posts.length, model.requests.length]).toEqual([1, 2]);
  });
});
