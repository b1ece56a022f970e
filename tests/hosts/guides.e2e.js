// Every guide builds the same small app, so one set of tests fits them all.
import { rm } from 'node:fs/promises';
import { serveStatic } from '@hono/node-server/serve-static';
import { scriptedModel } from 'agent-panel/testing';
import { Hono } from 'hono';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { panelOf, useBrowser } from '../demo/browser.js';
import { serveWithModel } from '../docs/site.js';
import { buildGuide, GUIDES } from './guide-apps.js';
import { inProject } from './guides.js';

const BUILD_TIMEOUT = 300_000;
const openPage = useBrowser();

/** Serves `site` with a scripted model, and a backend that refuses the name "Taken". */
async function open(site) {
  const model = scriptedModel();
  const saved = [];
  const app = new Hono()
    .put('/api/profile', async (context) => {
      const { name } = await context.req.json();
      if (name === 'Taken') return context.json({}, 409);
      saved.push(name);
      return context.json({});
    })
    .get('*', serveStatic({ root: site }));
  const page = await openPage(await serveWithModel(app, model));
  const heading = (name) => page.getByRole('heading', { name }).waitFor();
  await heading('Ada');

  /** Has the model make one call, and resolves to what it is told. */
  async function call(scripted) {
    model.push({ calls: [scripted] }, 'Finished.');
    await page.locator('agent-panel').evaluate((panel) => panel.send('Go on.'));
    return JSON.parse(model.requests.at(-1).messages.at(-1).content);
  }
  return {
    page,
    saved,
    heading,
    rename: (name) => call({ target: 'profile', action: 'rename', input: { name } }),
    ids: async () => (await call({ name: 'frontend_store', arguments: '{"op":"list"}' })).targets.map(({ id }) => id),
  };
}

describe.each(GUIDES)('the example in docs/%s.md', (guide) => {
  // Inside the project, where "agent-panel" and the frameworks resolve.
  const folder = inProject(`.data/guide-${guide}-${process.pid}`);
  beforeAll(() => buildGuide(guide, folder), BUILD_TIMEOUT);
  afterAll(() => rm(folder, { recursive: true, force: true }));

  it('saves once and shows it, for the agent as for a click', async () => {
    const { page, saved, heading, rename } = await open(`${folder}/site`);
    expect(await rename('Grace')).toMatchObject({ receipt: { status: 'done' }, state: { name: 'Grace' } });
    await heading('Grace');
    await panelOf(page).cards.getByText('Saved').waitFor();
    await page.getByRole('button', { name: 'Go anonymous' }).click();
    await heading('Anonymous');
    expect(saved).toEqual(['Grace', 'Anonymous']);
  });

  it('reports a failed save and a wrong input, and changes nothing', async () => {
    const { saved, rename } = await open(`${folder}/site`);
    expect(await rename('Taken')).toMatchObject({ receipt: { status: 'failed' }, state: { name: 'Ada' } });
    expect((await rename('')).receipt.code).toBe('invalid_input');
    expect(saved).toEqual([]);
  });

  if (guide !== 'plain') {
    it('binds a property and an event of the panel', async () => {
      const { page, rename } = await open(`${folder}/site`);
      await panelOf(page).button('Call me Grace').waitFor();
      await rename('Taken');
      await expect.poll(() => page.locator('output').innerText()).toBe('failed');
    });
  }

  if (guide === 'react') {
    it('has one target under StrictMode, which outlasts renders and leaves with its component', async () => {
      const { page, rename, ids } = await open(`${folder}/site`);
      const toggle = () => page.getByRole('button', { name: 'Profile', exact: true }).click();
      const first = await ids();
      await rename('Grace');
      expect([first.length, await ids()]).toEqual([1, first]);
      await toggle();
      expect(await ids()).toEqual([]);
      await toggle();
      expect(await ids()).toEqual([expect.not.stringContaining(first[0])]);
    });
  }
});
