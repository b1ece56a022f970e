// npm run size: fails when the built panel outgrows a budget. It needs Chromium, and none of the peers.
import { weigh, weighPort } from './parts/weight.js';
import { kB, table } from './report.js';

const plain = await weigh('agent-panel');
const stored = await weigh('agent-panel', { storageKey: 'bench' });

/** In bytes at gzip -9. Where a goal in docs/performance.md is missed, the budget is the real figure and a margin. */
const rows = [
  ['Up to a usable panel', plain.usable, 38_500],
  ['Through the first Markdown reply', plain.reply, 124_500],
  ['With an action too', plain.action, 135_500],
  ['With storage-key too', stored.action, 151_000],
  ['agent-panel/port', weighPort(), 1000],
];

const line = ([name, bytes, budget]) => [
  name,
  kB(bytes),
  kB(budget),
  bytes > budget ? `${bytes - budget} bytes over` : 'ok',
];
console.log(table(['Fetched', 'gzip', 'Budget', ''], rows.map(line)));
if (rows.some(([, bytes, budget]) => bytes > budget)) process.exitCode = 1;
