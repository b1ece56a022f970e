// Mounts panels and ports, uses them, and takes them all away again.
import { addChart } from './ports.js';

const PORTS_A_PANEL = 50;

export async function churn({ panels, withCall }) {
  for (let i = 0; i < panels; i++) {
    const view = document.getElementById('host').appendChild(document.createElement('div'));
    const mounted = new AbortController();
    const stores = Array.from({ length: PORTS_A_PANEL }, (_, n) =>
      addChart(view, { symbol: n ? `S${n}` : 'AAPL', signal: mounted.signal }),
    );
    const panel = view.appendChild(document.createElement('agent-panel'));
    Object.assign(panel, { endpoint: '/v1', storageKey: crypto.randomUUID() });
    if (withCall) {
      await panel.send('Show the AAPL chart by the week.');
      if (stores[0].changes !== 1) throw new Error('The chart did not switch.');
    } else await Promise.all([panel.updateComplete, panel.listThreads()]);
    mounted.abort();
    view.remove();
  }
}
