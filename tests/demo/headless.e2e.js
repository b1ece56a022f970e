import { readFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { inProject } from '../hosts/guides.js';
import { accessibilityFaults, useBrowser } from './browser.js';
import { startDemo } from './demo-server.js';

const openPage = useBrowser();

it('draws its own chat with approval and Undo, in under 100 lines and with no element', async () => {
  const source = ['index.html', 'main.ts'].map((name) => readFileSync(inProject(`demo/headless/${name}`), 'utf8'));
  expect(source.join('').split('\n').length).toBeLessThan(100);

  const demo = await startDemo();
  onTestFinished(demo.stop);
  const page = await openPage(`${demo.url}/headless/`);
  const chartShows = (name) => page.getByRole('img', { name }).waitFor();
  const click = (name) => page.getByRole('button', { name }).last().click();
  async function ask(words) {
    await page.getByRole('textbox').fill(words);
    await click('Send');
  }

  await chartShows(/SMA 20/);
  await ask('Add a 50-period EMA');
  await chartShows(/EMA 50/);
  await ask('Reset the indicators');
  await click('Approve');
  await chartShows(/^(?!.*EMA)/);
  await page.getByRole('button', { name: 'Stop' }).waitFor({ state: 'hidden' });
  await click('Undo');
  await chartShows(/EMA 50/);
  await page.getByText('undone').waitFor();
  expect(await page.evaluate(() => [customElements.get('agent-panel'), window.litHtmlVersions])).toEqual([
    undefined,
    undefined,
  ]);
  expect(await accessibilityFaults(page)).toEqual([]);
});
