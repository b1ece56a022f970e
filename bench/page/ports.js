// Ports for the measurements that need them. Each has a plain JSON Schema, a key and a revision.
import { registerPort } from '/dist/agent-panel.js';

/** Mounts a chart in `parent`. Returns its store. */
export function addChart(parent, { symbol = 'AAPL', signal } = {}) {
  const store = { symbol, timeframe: '1d', changes: 0 };
  const setTimeframe = {
    description: 'Switch the candle period.',
    input: { type: 'object', properties: { timeframe: { enum: ['1d', '1w'] } }, required: ['timeframe'] },
    run({ timeframe }) {
      store.timeframe = timeframe;
      store.changes++;
    },
  };
  const port = {
    name: 'chart',
    title: `${symbol} chart`,
    description: `The price chart of ${symbol}.`,
    key: () => symbol,
    revision: () => store.changes,
    inspect: () => ({ ...store }),
    actions: { setTimeframe },
  };
  registerPort(parent.appendChild(document.createElement('div')), port, { signal });
  return store;
}
