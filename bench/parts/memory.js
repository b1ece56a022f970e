// What is left behind by panels and ports that have come and gone.
import { setTimeout as sleep } from 'node:timers/promises';
import { withWidget } from '../browser.js';
import { chartModel } from '../chart.js';
import { goal, MB, number, table } from '../report.js';

const PANELS = 200;
/** The panel keeps an announcement for 3 s, and a timer holds it until then. */
const LET_GO_MS = 3500;
const TIME_LIMIT = 300_000;

/** The bytes of the heap that are V8's own: machine code, bytecode and what it notes about them. */
async function compiledBytes(cdp) {
  let json = '';
  const take = ({ chunk }) => (json += chunk);
  cdp.on('HeapProfiler.addHeapSnapshotChunk', take);
  await cdp.send('HeapProfiler.takeHeapSnapshot');
  cdp.off('HeapProfiler.addHeapSnapshotChunk', take);
  const { snapshot, nodes } = JSON.parse(json);
  const { node_fields: fields, node_types: types } = snapshot.meta;
  const [type, size] = [fields.indexOf('type'), fields.indexOf('self_size')];
  let bytes = 0;
  for (let at = 0; at < nodes.length; at += fields.length) {
    if (types[type][nodes[at + type]] === 'code') bytes += nodes[at + size];
  }
  return bytes;
}

async function measure(page, server, withCall) {
  server.model = chartModel;
  const cdp = await page.context().newCDPSession(page);
  async function after(panels) {
    await page.evaluate(async (options) => (await import('/page/churn.js')).churn(options), { panels, withCall });
    await sleep(LET_GO_MS);
    // What one collection finalises, the next frees.
    for (let pass = 0; pass < 3; pass++) await cdp.send('HeapProfiler.collectGarbage');
    const { usedSize } = await cdp.send('Runtime.getHeapUsage');
    const { nodes, jsEventListeners } = await cdp.send('Memory.getDOMCounters');
    return { heap: usedSize, compiled: await compiledBytes(cdp), nodes, listeners: jsEventListeners };
  }
  // The first panel loads the code, which stays.
  return { start: await after(1), end: await after(PANELS), again: await after(PANELS) };
}

export async function memory() {
  const run = (withCall) => withWidget('agent-panel', (page, server) => measure(page, server, withCall), TIME_LIMIT);
  const [mounted, used] = [await run(false), await run(true)];

  const growth = (name, { start, end }) => goal(name, MB(end.heap - start.heap), '1 MB', end.heap - start.heap <= 1e6);
  const lines = (name, { start, end, again }) =>
    Object.entries({ 'at the start': start, 'after 200 panels': end, 'after 400': again }).map(([when, row]) => [
      `${name}, ${when}`,
      MB(row.heap),
      MB(row.compiled),
      number(row.nodes),
      number(row.listeners),
    ]);
  return {
    goals: [
      growth('Heap growth after 10,000 port mounts and 200 panel mounts', mounted),
      growth('The same, when each panel also runs a call', used),
    ],
    table: table(
      ['', 'JavaScript heap', 'Of it, compiled code', 'DOM nodes', 'Listeners'],
      [...lines('Only mounted', mounted), ...lines('With a call', used)],
    ),
  };
}
