// The built inspector on the built demo. Faults are planted, and then found with nothing but the inspector.
import { readFile } from 'node:fs/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createChartPort } from '../../demo/shared/agent/chart-port.ts';
import { replay, scriptedModel } from '../../src/testing/index.ts';
import { panelOf, useBrowser } from '../demo/browser.js';
import { startDemo } from '../demo/demo-server.js';
import { openStores } from '../demo/node-workbench.js';

const openPage = useBrowser();

/** Has a scripted model answer in place of the stand-in. */
function useScript(page, turns) {
  const model = scriptedModel(turns);
  return page.route('**/v1/chat/completions', async (route) => {
    const response = await model.fetch('', { body: route.request().postData() });
    await route.fulfill({ contentType: 'text/event-stream', body: await response.text() });
  });
}

async function openDemo(path) {
  const demo = await startDemo();
  onTestFinished(demo.stop);
  const page = await openPage(demo.url + path);
  if (path === '/') {
    await page.getByRole('status', { name: 'Save status' }).getByText('Saved').waitFor();
    await page.getByText('Loading candles').waitFor({ state: 'hidden' });
  }
  const panel = panelOf(page);
  const inspector = page.locator('agent-inspector');
  return {
    page,
    panel,
    inspector,
    send: (text) => panel.root.evaluate((element, text) => element.send(text), text),
    button: (name) => inspector.getByRole('button', { name, exact: true }),
    row: (name) => inspector.getByRole('option', { name }),
    tree: (name) => inspector.getByRole('tree', { name }).getByRole('treeitem').allInnerTexts(),
  };
}

async function exported({ page, button }) {
  const [download] = await Promise.all([page.waitForEvent('download'), button('Export the trace').click()]);
  return readFile(await download.path());
}

describe('planted faults', () => {
  it('swapped arguments: the diff of the call contradicts its input', async () => {
    const { page, panel, inspector, send, row, tree } = await openDemo('/');
    await page.evaluate(() => {
      const range = { from: '2026-01-01', to: '2026-12-31' };
      const setRange = (from, to) => Object.assign(range, { from, to });
      const run = ({ from, to }) => void setRange(to, from);
      const actions = { setRange: { description: 'Set the dates.', run } };
      const port = { name: 'report', description: 'A report.', inspect: () => range, actions };
      document.dispatchEvent(new CustomEvent('agent-port-register', { detail: { version: 1, port } }));
    });
    const call = { target: 'report', action: 'setRange', input: { from: '2026-03-01', to: '2026-03-31' } };
    await useScript(page, [{ calls: [call] }, 'The report covers March.']);
    await send('Report on March');

    await panel.button('Inspector').click();
    await inspector.getByRole('tab', { name: 'Calls' }).click();
    await row(/setRange.*done/).click();
    expect(await tree('Input as validated')).toEqual(['from: "2026-03-01"', 'to: "2026-03-31"']);
    const change = inspector.getByRole('listitem').filter({ hasText: 'from' }).getByRole('insertion');
    expect(await change.innerText()).toContain('"2026-03-31"');
  });

  it('a trimmed-away instruction: the search leads to the trim, and the last request lacks it', async () => {
    const { page, panel, inspector, send, row, button } = await openDemo('/');
    await useScript(page, ['Hello.', 'Noted.', 'Fine.', 'The user greeted me.', 'It costs $180.']);
    await panel.root.evaluate((element) => element.setAttribute('max-messages', '5'));
    for (const text of ['Hello', 'Always quote prices in euros', 'How are you?', 'What does ACME cost?'])
      await send(text);

    await panel.button('Inspector').click();
    await button('See what was lost').waitFor();
    expect(await inspector.getByRole('tabpanel', { name: 'Request' }).innerText()).not.toContain('euros');
    await inspector.getByRole('searchbox').fill('in euros');
    await row(/^Trim/).click();
    const details = await inspector.getByRole('group', { name: 'Details' }).innerText();
    expect(details).toMatch(/Summary\s+Copy\s+The user greeted me\.\s+Removed messages.*Always quote prices in euros/s);
  });

  it('a failed save: Problems lists the call, with the error and a state that lacks the change', async () => {
    const { page, panel, inspector, send, row, button, tree } = await openDemo('/');
    await send('Add a 50-period EMA');
    await page.getByRole('switch', { name: 'Fail next save' }).check();
    await send('Add RSI');

    await panel.button('Inspector').click();
    await button('Problems').click();
    await inspector.getByRole('status').getByText('1 match').waitFor();
    await row(/replaceAllIndicators.*failed/).click();
    expect(await tree('Input as validated')).toContain('type: "rsi"');
    expect(await tree('Receipt')).toContain('status: "failed"');
    expect(await inspector.getByRole('listitem').allInnerTexts()).toEqual([expect.stringMatching(/^save.*Not saved/s)]);
  });
});

describe('a trace from the demo', () => {
  it('replays green against the real stores, and red once a store is broken', async () => {
    const app = await openDemo('/');
    await app.send('Show the weekly chart with a 50-period EMA');
    await app.send('Draw a line at 180');
    await app.panel.button('Inspector').click();
    const trace = await exported(app);

    const { chart } = await openStores();
    expect(await replay(trace, { ports: [createChartPort(chart)] })).toEqual({ ok: true, calls: 3, skipped: 0 });

    const { chart: other } = await openStores();
    const broken = { ...other, setIndicators: (indicators) => other.setIndicators(indicators.slice(0, -1)) };
    const { difference } = await replay(trace, { ports: [createChartPort(broken)] });
    expect(difference).toMatchObject({
      action: 'replaceAllIndicators',
      path: 'state.indicators[1]',
      expected: { type: 'ema', period: 50 },
    });
  });

  it("is exported through the host's redact hook, and opens again", async () => {
    const app = await openDemo('/orders/');
    await app.panel.root.evaluate((panel) => void (panel.redact = (text) => text.replace(/SO\d+/g, 'SO-hidden')));
    await app.send('Where is order SO20241221001?');
    const buffer = await exported(app);
    expect(String(buffer)).not.toContain('SO20241221001');

    await app.page.reload();
    const [chooser] = await Promise.all([app.page.waitForEvent('filechooser'), app.button('Import a trace').click()]);
    await chooser.setFiles({ name: 'bug.json', mimeType: 'application/json', buffer });
    await app.inspector.getByText('getOrderStatus({orderId: "SO-hidden"})').waitFor();
  });
});

describe('loading', () => {
  it('happens only on use, and can be tried again after a failure', async () => {
    const { page, panel, inspector, button } = await openDemo('/');
    await page.route('**/inspector-view-*', (route) => route.abort(), { times: 1 });
    await panel.button('Inspector').click();
    await inspector.getByRole('alert').getByText('failed to load').waitFor();
    await button('Try again').click();
    await button('Close').press('Escape');
    await inspector.waitFor({ state: 'detached' });
  });

  it('breaks no strict policy in any view', async () => {
    const { page, inspector, send, row } = await openDemo('/orders/');
    // The page's own script is inline, so it runs first and the policy starts after it.
    await page.evaluate(() => {
      window.violations = [];
      addEventListener('securitypolicyviolation', (event) => window.violations.push(event.violatedDirective));
      const content = "default-src 'self'; require-trusted-types-for 'script'";
      document.head.append(
        Object.assign(document.createElement('meta'), { httpEquiv: 'Content-Security-Policy', content }),
      );
    });
    await send('Where is order SO20241221001?');
    await inspector.locator('summary').last().click();
    expect((await inspector.locator('.budget i').first().boundingBox()).width).toBeGreaterThan(50);
    await inspector.getByRole('tab', { name: 'Reply' }).click();
    await row('getOrderStatus').click();
    await inspector.getByRole('tab', { name: 'Ports' }).click();
    await inspector.getByRole('textbox', { name: 'Input for' }).fill('{"orderId": "SO20241221002"}');
    await page.keyboard.press('Control+Enter');
    await inspector.getByText('"being packed"').waitFor();
    expect(await page.evaluate(() => window.violations)).toEqual([]);
  });
});
