// How the suite sees a workbench: by role and label, as a user does, so that it fits any framework's markup.
import { expect, onTestFinished } from 'vitest';
import { indicatorLabel } from '../../../demo/shared/domain/chart-settings.ts';
import { toolResults } from '../../support/agent.js';
import { violations } from '../../support/strict-provider.js';
import { panelOf } from '../browser.js';
import { startDemo } from '../demo-server.js';
import { startProvider } from '../provider.js';

export const API_KEY = 'sk-kept-on-the-server';

/** Starts a demo with an empty database, and opens the workbench at `path` once its chart has loaded. */
export async function openWorkbench(openPage, path, { start = startDemo, ...options } = {}) {
  const provider = await startProvider();
  onTestFinished(() => {
    provider.stop();
    expect(provider.requests.flatMap(violations)).toEqual([]);
  });
  const demo = await start({ OPENAI_BASE_URL: provider.url, OPENAI_API_KEY: API_KEY, OPENAI_MODEL: 'test-model' });
  onTestFinished(demo.stop);
  const page = await openPage(demo.url + path, options);

  const main = page.getByRole('main');
  const button = (name) => main.getByRole('button', { name, exact: typeof name === 'string' });
  const rows = (name) => main.getByRole('region', { name }).getByRole('listitem');
  const removable = (name) =>
    rows(name)
      .getByRole('button', { name: /^Remove/ })
      .evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel.replace('Remove ', '')));
  const chart = main.getByRole('img', { name: /^\w+ chart:/ });
  const saveStatus = () => main.getByRole('status', { name: 'Save status' }).innerText();
  const field = (label) => main.getByLabel(label, { exact: true });

  async function loaded() {
    await main.getByRole('img', { name: /chart: [1-9]\d* candles/ }).waitFor();
    await expect.poll(saveStatus).toBe('Saved');
  }
  await loaded();

  return {
    page,
    demo,
    provider,
    panel: panelOf(page),
    chart,
    button,
    field,
    saveStatus,
    loaded,
    goTo: (name) => page.getByRole('link', { name, exact: true }).click(),
    turnOn: (name) => page.getByRole('switch', { name }).check(),
    /** What the chart says that it has drawn. */
    drawn: () => chart.getAttribute('aria-label'),
    /** What the settings panel lists. */
    indicators: () => removable('Indicators'),
    drawings: () => removable('Drawings'),
    period: () => main.getByRole('group', { name: 'Candle period' }).getByRole('button', { pressed: true }).innerText(),
    run: (id) => main.getByRole('article', { name: `Backtest ${id}` }),

    async addIndicator(name, period) {
      await field('Indicator').selectOption({ label: name });
      await field('Period').fill(period);
      await button('Add indicator').click();
    },
    async addLine(price) {
      await field('Line at price').fill(price);
      await button('Add line').click();
    },

    /** A symbol's row in the database. Undefined while nothing has been saved. */
    stored(symbol = 'ACME') {
      const [row] = demo.query('SELECT version, settings FROM charts WHERE symbol = ?', symbol);
      const settings = row && JSON.parse(row.settings);
      return (
        row && { saves: row.version, indicators: settings.indicators.map(indicatorLabel), drawings: settings.drawings }
      );
    },
    storedJobs: () =>
      demo
        .query('SELECT params, progress FROM backtests ORDER BY id')
        .map(({ params, progress }) => ({ ...JSON.parse(params), ...JSON.parse(progress) })),

    /** The receipts in the newest model request. */
    receipts: () => toolResults(provider.requests.at(-1)).map(({ receipt }) => receipt),
  };
}
