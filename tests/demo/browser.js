import { createRequire } from 'node:module';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from '../../scripts/browser.js';

const AXE = createRequire(import.meta.url).resolve('axe-core/axe.min.js');

/**
 * Keeps one Chromium for the enclosing suite, and returns the function that opens a URL in a fresh profile. A test
 * fails if its page throws, or asks another origin for anything. The arguments are those of `launchChromium`.
 */
export function useBrowser(...launch) {
  let browser;
  beforeAll(async () => void (browser = await launchChromium(...launch)));
  afterAll(() => browser.close());

  return async (url, options) => {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, locale: 'en-US', ...options });
    const faults = [];
    page.setDefaultTimeout(20_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('request', (request) => {
      if (new URL(request.url()).origin !== new URL(url).origin) faults.push(`Requested ${request.url()}`);
    });
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

/** What axe finds on the page, one line for each element. */
export async function accessibilityFaults(page) {
  await page.addScriptTag({ path: AXE });
  const { violations } = await page.evaluate(() => window.axe.run());
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ target, failureSummary }) => `${id} ${target} ${failureSummary}`),
  );
}

/** The parts of `<agent-panel>`, by the names that its contract gives them. */
export function panelOf(page) {
  const root = page.locator('agent-panel');
  const cards = root.locator('[part~="card"][data-status]');
  return {
    root,
    cards,
    button: (name) => root.getByRole('button', { name: new RegExp(`^${name}`) }),
    statuses: () => cards.evaluateAll((all) => all.map((card) => card.dataset.status)),
    /** Resolves once the conversation shows these words. */
    says: (words) => root.getByText(words).first().waitFor(),
    /** Resolves once all that the panel shows is stored: listing the threads waits for that. */
    stored: () => root.evaluate((panel) => panel.listThreads()),
    async ask(words) {
      await root.getByRole('textbox', { name: 'Message' }).fill(words);
      await page.keyboard.press('Enter');
    },
  };
}
