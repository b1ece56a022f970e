import { expect, it, onTestFinished } from 'vitest';
import { panelOf, useBrowser } from './browser.js';
import { startDemo } from './demo-server.js';

const openPage = useBrowser();

/** Each text and control of the page, with its place and size. */
function layout() {
  const parts = [...document.querySelectorAll('a, h1, h2, p, b, dt, dd, label, button, input, select, svg, .card')];
  return parts
    .filter((part) => part.checkVisibility() && !part.closest('agent-panel, .chart'))
    .map((part) => {
      const { x, y, width, height } = part.getBoundingClientRect();
      const words = part.matches('input:not([type=checkbox]), select')
        ? part.value
        : part.innerText?.replace(/\s+/g, ' ');
      return `${part.localName} ${[x, y, width, height].map(Math.round)} ${words}`;
    });
}

it.each([1440, 360])('links the three workbenches, which are laid out alike at %i px', async (width) => {
  const demo = await startDemo();
  onTestFinished(demo.stop);
  const page = await openPage(`${demo.url}/#/backtest`, { viewport: { width, height: 900 }, reducedMotion: 'reduce' });
  await page.getByRole('button', { name: 'Run backtest' }).click();
  await page.getByText('Final equity').waitFor();

  async function visit(name, path) {
    const link = page.getByRole('link', { name, exact: true });
    await link.click();
    await page.waitForURL(({ pathname }) => pathname === path);
    await page.getByRole('img', { name: /1000 candles of 1D, SMA 20/ }).waitFor();
    await page.getByText('not a language model. To connect').waitFor();
    expect(await link.getAttribute('aria-current')).toBe('page');
    if (width > 900) await panelOf(page).button('Inspector').waitFor();
    const chart = await page.evaluate(layout);
    await page.getByRole('link', { name: 'Backtest' }).click();
    await page.getByText('Final equity').waitFor();
    return [...chart, ...(await page.evaluate(layout))];
  }

  const [vue, angular, plain] = [
    await visit('Vue', '/vue/'),
    await visit('Angular', '/angular/'),
    await visit('Plain', '/'),
  ];
  expect(plain).toContainEqual(expect.stringMatching(/^button .* Run backtest$/));
  expect(vue).toEqual(plain);
  expect(angular).toEqual(plain);
});
