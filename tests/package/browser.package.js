import { cpSync, mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, inject, it } from 'vitest';
import { installApp, locked, peerDependencies, run } from './install.js';
import { BUNDLERS, DIST, moduleTag, registerWith, serveFolder, useBrowser } from './site.js';

const { folder, repository, app: packed } = inject('package');
const driveCounter = useBrowser();

const moduleBuild = (origin = '') =>
  moduleTag(`${origin}${DIST}/agent-panel.js`) + registerWith(`await import('${origin}${DIST}/agent-panel.js')`);

describe.each([
  ['npm pack', () => packed],
  ['a git URL', () => installApp(folder, [`git+${pathToFileURL(repository)}`, locked('lit')])],
])('installed from %s', (source, install) => {
  let app;
  beforeAll(async () => void (app = await install()));

  it('brings no optional peer and no development tool', async () => {
    const paths = await run(app, 'npm', 'ls', '--all', '--parseable');
    const names = paths.split('\n').map((path) => path.split('node_modules/').at(-1));
    expect(names).toContain('agent-panel');
    const unwanted = /langchain|sql|^pg$|vue|angular|^(typescript|rollup)$/;
    expect(names.filter((name) => name in peerDependencies || unwanted.test(name))).toEqual([]);
  });

  it('drives a port by script tag', () => driveCounter(app, moduleBuild()));

  it.each(Object.keys(BUNDLERS))('drives a port through %s, with one copy of Lit', async (bundler) => {
    await BUNDLERS[bundler](app);
    const page = await driveCounter(app, moduleTag(`/${bundler}/main.js`));
    await page.getByRole('heading', { name: 'Counter' }).waitFor();
    const copies = await page.evaluate(() => [window.litHtmlVersions.length, window.litElementVersions.length]);
    expect(copies).toEqual([1, 1]);

    // The inspector's inner elements are imported only for their effect, which a bundler may drop.
    await page.getByRole('button', { name: 'Inspector' }).click();
    await page.locator('agent-inspector').getByRole('tab').first().waitFor();
    expect(await page.locator('agent-inspector :not(:defined)').count()).toBe(0);
  });

  it('has its command', async () => {
    expect(await run(app, join(app, 'node_modules/.bin/agent-panel'), '--help')).toContain('agent-panel serve');
  });
});

describe('the module build', () => {
  it('loads from another origin, with its lazy chunks', async () => {
    const elsewhere = await serveFolder(packed);
    const page = await driveCounter(packed, moduleBuild(elsewhere));
    const loaded = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
    const chunks = loaded.filter((url) => url.includes('/chunks/')).map((url) => new URL(url).origin);
    expect(new Set(chunks)).toEqual(new Set([elsewhere]));
  });

  it('works beside a second copy of itself', async () => {
    await driveCounter(packed, moduleTag(`${await serveFolder(packed)}${DIST}/agent-panel.js`) + moduleBuild());
  });

  it('works after the classic script', () =>
    driveCounter(packed, `<script src="${DIST}/agent-panel.iife.js"></script>${moduleBuild()}`));
});

describe('the classic script', () => {
  const script = join(packed, DIST, 'agent-panel.iife.js');

  it.each([
    ['utf-8', 'en'],
    ['gbk', 'zh'],
    ['windows-1252', 'zh'],
  ])('works as one copied file, on a page in %s', async (charset, lang) => {
    const site = mkdtempSync(join(folder, 'site-'));
    cpSync(script, join(site, 'widget.js'));
    cpSync(join(packed, 'counter.js'), join(site, 'counter.js'));
    const page = await driveCounter(site, `<script src="/widget.js"></script>${registerWith('window.AgentPanel')}`, {
      charset,
      lang,
    });
    expect(await page.evaluate(() => document.characterSet.toLowerCase())).toBe(charset);
    expect(await page.locator('[part~=changes]').textContent()).toContain('→');
  });

  it('is ASCII throughout, so that no encoding changes it', () => {
    expect(readFileSync(script, 'utf8').match(/.{0,20}\P{ASCII}+/gu)).toBeNull();
  });
});
