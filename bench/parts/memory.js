// What is left behind by panels and ports that have come and gone.
import { setTimeout as sleep } from 'node:timers/promises';
import { withWidget } from '../browser.js';
import { chartModel } from '../chart.js';
import { goal, MB, number, table } from '../report.js';

const PANELS = 200;
/** The panel keeps an announcement for 3 s, and a timer holds it until then. */
const LET_GO_MS = 3500;

export const memory = () =>
  withWidget(
    'agent-panel',
    async (page, server) => {
      server.model = chartModel;
      const cdp = await page.context().newCDPSession(page);
      async function after(panels) {
        await page.evaluate(async (count) => (await import('/page/churn.js')).churn(count), panels);
        await sleep(LET_GO_MS);
        // What one collection finalises, the next frees.
        for (let pass = 0; pass < 3; pass++) await cdp.send('HeapProfiler.collectGarbage');
        const { usedSize } = await cdp.send('Runtime.getHeapUsage');
        const { nodes, jsEventListeners } = await cdp.send('Memory.getDOMCounters');
        return { heap: usedSize, nodes, listeners: jsEventListeners };
      }
      // The first panel loads the code, which stays.
      const start = await after(1);
      const end = await after(PANELS);
      const again = await after(PANELS);

      const growth = end.heap - start.heap;
      const line = (name, { heap, nodes, listeners }) => [name, MB(heap), number(nodes), number(listeners)];
      return {
        goals: [goal('Heap growth after 10,000 port mounts and 200 panel mounts', MB(growth), '1 MB', growth <= 1e6)],
        table: table(
          ['', 'JavaScript heap', 'DOM nodes', 'Listeners'],
          [
            line('At the start', start),
            line('After 200 panels and 10,000 ports', end),
            line('After as many again', again),
          ],
        ),
      };
    },
    300_000,
  );
