import { expect, it, onTestFinished } from 'vitest';
import { panelOf, useBrowser } from './browser.js';
import { startDemo } from './demo-server.js';

const openPage = useBrowser();

/** Names that are the same in both languages. */
const NAMES =
  /ACME|NIMBUS|ORCHID|TIDAL|ZEPHYR|Acme|Nimbus|Orchid|Tidal|Zephyr|SMA|EMA|RSI|Vue|Angular|English|HTML|OPENAI_\w+|TradingView|Lightweight Charts|agent-panel/g;

/** The English words that are left in the page's own title, text and labels. */
async function englishIn(page) {
  const text = await page.evaluate(() => {
    const labels = [...document.querySelectorAll('[aria-label]')].map(({ ariaLabel }) => ariaLabel);
    return [document.title, document.body.innerText, ...labels].join('\n');
  });
  return text.replace(NAMES, '').match(/[a-z]{3,}/gi) ?? [];
}

async function open(path, options) {
  const demo = await startDemo();
  onTestFinished(demo.stop);
  const page = await openPage(demo.url + path, options);
  return { page, demo, panel: panelOf(page), lang: () => page.locator('html').getAttribute('lang') };
}

it('switches to Chinese and back, and every page remembers the choice', async () => {
  const { page, demo, lang } = await open('/#/backtest');
  await page.getByRole('button', { name: '中文' }).click();
  await page.getByRole('button', { name: '运行回测' }).click();
  await page.getByText('期末资金').waitFor();

  for (const path of ['/', '/vue/', '/angular/']) {
    await page.goto(demo.url + path);
    await page.getByRole('img', { name: /1000 根 K 线/ }).waitFor();
    await page.getByLabel('周期', { exact: true }).fill('500');
    await page.getByRole('button', { name: '添加指标' }).click();
    await page.getByText('未保存（ACME）：周期必须是 2 到 200 的整数。').waitFor();
    expect([path, await lang(), await englishIn(page)]).toEqual([path, 'zh-CN', []]);
    await page.getByRole('link', { name: '回测' }).click();
    await page.getByText('期末资金').waitFor();
    expect([path, await englishIn(page)]).toEqual([path, []]);
  }
  for (const path of ['/synth/', '/orders/']) {
    await page.goto(demo.url + path);
    expect([path, await lang(), await englishIn(page)]).toEqual([path, 'zh-CN', []]);
  }

  await page.getByRole('button', { name: 'English' }).click();
  await page.getByRole('heading', { name: 'Order status' }).waitFor();
  expect(await lang()).toBe('en');
});

it.each([
  ['/', ['切换到周线，加上 50', '从近期高点', 'NIMBUS 的股价', '回测 10/30'], 7],
  ['/synth/', ['添加一个 220', '把截止频率', '删除增益'], 6],
])('carries out the Chinese suggestions of %s, on cards in Chinese', async (path, suggestions, calls) => {
  const { panel } = await open(path, { locale: 'zh-CN' });
  await panel.button(suggestions[0]).waitFor();
  const offered = await panel.root.evaluate((element) => element.suggestions);
  for (const start of suggestions) {
    const words = offered.find((each) => each.startsWith(start));
    const sent = panel.root.evaluate((element, text) => element.send(text), words);
    if (start === suggestions.at(-1)) await panel.root.locator('[part~="approval"] button').first().click();
    expect((await sent).text).not.toContain('没有看懂');
  }
  await expect.poll(panel.statuses).toEqual(Array(calls).fill('done'));
  const heads = await panel.cards.locator('.card-head').allInnerTexts();
  expect(heads.join().replace(NAMES, '')).toMatch(/^[^a-z]+$/i);
});

it('works, and switches its language, where storage is blocked', async () => {
  const { page, demo } = await open('/icon.svg');
  await page.addInitScript(() => {
    function get() {
      throw new DOMException('Access is denied for this document.', 'SecurityError');
    }
    for (const name of ['sessionStorage', 'localStorage']) Object.defineProperty(window, name, { get });
  });
  for (const path of ['/', '/vue/', '/angular/']) {
    await page.goto(demo.url + path);
    await page.getByRole('button', { name: '1W' }).click();
    await page.getByRole('img', { name: /366 candles of 1W/ }).waitFor();
  }
  await page.getByRole('button', { name: '中文' }).click();
  await page.getByRole('heading', { name: '指标' }).waitFor();
});
