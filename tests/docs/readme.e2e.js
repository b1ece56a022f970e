import { expect, it, onTestFinished } from 'vitest';
import { panelOf, useBrowser } from '../demo/browser.js';
import { startDemo } from '../demo/demo-server.js';
import { READMES, tokensOf } from './pages.js';

const openPage = useBrowser();

it.each(READMES)('the first example of %s runs as it stands, beside the demo', async (readme) => {
  const { text } = tokensOf(readme, 'code').find(({ lang }) => lang === 'html');
  const demo = await startDemo();
  onTestFinished(demo.stop);
  const page = await openPage(`${demo.url}/orders/`);
  await page.route('**/example', (route) => route.fulfill({ contentType: 'text/html; charset=utf-8', body: text }));
  await page.goto(`${demo.url}/example`);

  const panel = panelOf(page);
  await panel.button('Open').click();
  await panel.ask('Switch to weekly');
  await expect.poll(panel.statuses).toEqual(['done']);
  expect(await panel.cards.innerText()).toMatch(/1d\W+1w/);
});
