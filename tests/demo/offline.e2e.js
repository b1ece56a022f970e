// The demo as `npm start` gives it, with no provider.
import { expect, it, onTestFinished } from 'vitest';
import { accessibilityFaults, panelOf, useBrowser } from './browser.js';
import { spawnDemo, startDemo } from './demo-server.js';

const openPage = useBrowser();

async function open(path, options, start = startDemo) {
  const demo = await start();
  onTestFinished(demo.stop);
  const page = await openPage(demo.url + path, options);
  return { page, panel: panelOf(page) };
}

it('says that a stand-in answers, and does what an example prompt asks', async () => {
  const { page, panel } = await open('/', {}, spawnDemo);
  await page.getByText(/not a language model\. To connect one/).waitFor();
  await page.getByRole('img', { name: /1000 candles of 1D, SMA 20/ }).waitFor();
  await panel.button('切换到周线').click();
  await page.getByRole('img', { name: /366 candles of 1W, SMA 20, Bollinger 20/ }).waitFor();
});

it.each(['light', 'dark'])('looks an order up at /orders/, beside the inspector: %s', async (colorScheme) => {
  const { page, panel } = await open('/orders', { colorScheme, reducedMotion: 'reduce' });
  await panel.ask('Where is order SO20241221001?');
  await panel.says('is in transit, at Hangzhou sorting centre');
  await page.locator('agent-inspector').getByText('getOrderStatus').first().waitFor();
  await panel.ask('Where is order SO99999?');
  await panel.says('failed. There is no order SO99999.');
  expect(await accessibilityFaults(page)).toEqual([]);
});

it('names the cause when it cannot start', async () => {
  const demo = await startDemo();
  onTestFinished(demo.stop);
  await expect(spawnDemo({ PORT: new URL(demo.url).port })).rejects.toThrow(/in use.*Set PORT/);
  await expect(spawnDemo({ PORT: 'http' })).rejects.toThrow('not a port number');
});
