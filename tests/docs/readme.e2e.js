// What a new user follows first: the first example of each README, and the tutorial.
import { serveStatic } from '@hono/node-server/serve-static';
import { scriptedModel } from 'agent-panel/testing';
import { build } from 'esbuild';
import { Hono } from 'hono';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { expect, it, onTestFinished } from 'vitest';
import { panelOf, useBrowser } from '../demo/browser.js';
import { examplesOf, inProject } from '../hosts/guides.js';
import { READMES, tokensOf } from './pages.js';
import { serveWithModel } from './site.js';

const openPage = useBrowser();

it.each(READMES)('the first example of %s runs as it stands', async (readme) => {
  const { text } = tokensOf(readme, 'code').find(({ lang }) => lang === 'html');
  const [receiptTag] = tokensOf(readme, 'codespan').flatMap(({ raw }) => /<meta.*>/.exec(raw) ?? []);
  const posted = [];
  const app = new Hono()
    .get('/', (context) => context.html(text))
    .post('/', async (context) => (posted.push(await context.req.text()), context.html(receiptTag + text)))
    .get('/dist/*', serveStatic({ root: inProject('') }));
  const model = scriptedModel([
    { calls: [{ target: 'customer', action: 'fill', input: { phone: '555' } }] },
    { calls: [{ target: 'customer', action: 'submit', input: {} }] },
    'The phone is saved.',
  ]);
  const panel = panelOf(await openPage(await serveWithModel(app, model)));

  await panel.ask('Set the phone to 555');
  await panel.button('Approve').waitFor();
  expect(posted).toEqual([]);
  await panel.button('Approve').click();
  await panel.says('The phone is saved.');
  expect([await panel.statuses(), posted]).toEqual([['done', 'done'], ['phone=555']]);
});

/** Bundles the tutorial's files, and returns an app that serves them. The model takes the place of the proxy. */
async function tutorialApp() {
  // Inside the project, where "agent-panel" resolves.
  const folder = inProject(`.data/tutorial-${process.pid}`);
  await mkdir(folder, { recursive: true });
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  const { files } = examplesOf('tutorial');
  for (const { name, code } of files) await writeFile(`${folder}/${name}`, code);
  const entryPoints = [`${folder}/users.js`, `${folder}/agent.js`];
  await build({ entryPoints, outdir: `${folder}/site`, bundle: true, splitting: true, format: 'esm' });
  const page = files.find(({ name }) => name === 'index.html').code.replace('http://127.0.0.1:8787/v1', '/v1');
  return new Hono().get('/', (context) => context.html(page)).get('/:file', serveStatic({ root: `${folder}/site` }));
}

it('the tutorial ends in an approved save that can be undone, and shows the reason for a refused one', async () => {
  let ada = { id: 1, name: 'Ada', role: 'viewer', salary: 98765 };
  const savedRoles = [];
  const app = (await tutorialApp())
    .get('/api/users', (context) => context.json([ada, { id: 2, name: 'Root', role: 'editor' }]))
    .put('/api/users/1', async (context) => (savedRoles.push((ada = await context.req.json()).role), context.json(ada)))
    .put('/api/users/2', (context) => context.json({ message: 'Root keeps its role.' }, 403));
  const update = (input) => ({ calls: [{ target: 'users', action: 'update', input }] });
  const model = scriptedModel([update({ id: 1, role: 'editor' }), 'Done.', update({ id: 2, role: 'viewer' }), 'No.']);
  const page = await openPage(await serveWithModel(app, model));
  const panel = panelOf(page);

  await panel.ask('Make Ada an editor');
  await expect.poll(() => panel.root.locator('[part~="approval"]').innerText()).toMatch(/Ada\s+Role\s+editor/);
  expect(savedRoles).toEqual([]);
  await panel.button('Approve').click();
  await page.getByText('Ada: editor').waitFor();
  await panel.button('Undo').click();
  await page.getByText('Ada: viewer').waitFor();
  expect(savedRoles).toEqual(['editor', 'viewer']);
  expect(JSON.stringify(model.requests)).not.toContain('98765');

  await panel.ask('Make Root a viewer');
  await panel.button('Approve').click();
  await panel.says('Root keeps its role.');
});
