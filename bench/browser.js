// A widget in a fresh Chromium that can reach only the bench server, and a meter for its main thread.
import { setTimeout as sleep } from 'node:timers/promises';
import { launchChromium } from '../scripts/browser.js';
import { startProfile } from './profile.js';
import { startServer } from './server.js';

const TIME_LIMIT = 120_000;

export class TimedOut extends Error {}

/** Loads `widget`'s script, and calls `work(page, server)`. An error in the page fails the measurement. */
export async function withWidget(widget, work, timeLimit = TIME_LIMIT) {
  const browser = await launchChromium(['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1']);
  const server = await startServer();
  try {
    const page = await browser.newPage({ viewport: { width: 900, height: 760 }, serviceWorkers: 'block' });
    const broken = new Promise((_, reject) => page.on('pageerror', reject));
    async function loadAndWork() {
      await page.goto(`${server.origin}/page/index.html`);
      await page.evaluate((name) => bench.load(name), widget);
      return work(page, server);
    }
    const late = sleep(timeLimit, null, { ref: false }).then(() => {
      throw new TimedOut(`${widget} did not finish within ${timeLimit / 1000} s.`);
    });
    return await Promise.race([loadAndWork(), broken, late]);
  } finally {
    await browser.close();
    server.close();
  }
}

export const stage = (page, options) =>
  page.evaluate((json) => bench.stage(json), JSON.stringify({ history: [], ...options }));

export async function mount(page, options) {
  await stage(page, options);
  await page.evaluate(() => bench.mount());
}

/** Resolves to `stop()`, which gives the thread's CPU time and its longest task by the clock (0 if under 50 ms). */
export async function startMeter(page, { profile } = {}) {
  const cdp = await page.context().newCDPSession(page);
  await cdp.send('Performance.enable', { timeDomain: 'threadTicks' });
  const read = async () => {
    const { metrics } = await cdp.send('Performance.getMetrics');
    return Object.fromEntries(metrics.map(({ name, value }) => [name, value * 1000]));
  };
  const stopProfile = profile && (await startProfile(page));
  await page.evaluate(() => bench.takeLongTasks());
  const before = await read();

  return async function stop() {
    const after = await read();
    const spent = (name) => after[name] - before[name];
    const longest = Math.max(0, ...(await page.evaluate(() => bench.takeLongTasks())));
    if (stopProfile) await stopProfile();
    await cdp.detach();
    return { cpu: spent('TaskDuration'), layout: spent('LayoutDuration') + spent('RecalcStyleDuration'), longest };
  };
}
