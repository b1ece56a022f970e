// npm run size: fails when the built panel outgrows a budget. It needs Chromium, and none of the peers.
import { weighBundles } from './bundles.js';
import { weigh } from './parts/weight.js';
import { kB, table } from './report.js';

const plain = await weigh('agent-panel');
const chinese = await weigh('agent-panel', { lang: 'zh-CN' });
const bundles = weighBundles();
const stored = await weigh('agent-panel', { storageKey: 'bench' });

/** In bytes at gzip -9. Where a goal in docs/performance.md is missed, the budget is the real figure and a margin. */
const rows = [
  ['Up to a usable panel', plain.usable, 35_000],
  ['Through the first Markdown reply', plain.reply, 103_000],
  ['With an action too', plain.action, 135_500],
  ['The same in Chinese', chinese.action, 139_000],
  ['With storage-key too', stored.action, 152_000],
  ['agent-panel/headless, through a reply', bundles.headlessReply, 57_500],
  ['agent-panel/headless, with an action too', bundles.headlessAction, 84_500],
  ['formPort', bundles.formPort, 5800],
  ['tablePort', bundles.tablePort, 5800],
  ['routerPort', bundles.routerPort, 1500],
  ['agent-panel/port', bundles.port, 1000],
];

const line = ([name, bytes, budget]) => [
  name,
  kB(bytes),
  kB(budget),
  bytes > budget ? `${bytes - budget} bytes over` : 'ok',
];
console.log(table(['Fetched', 'gzip', 'Budget', ''], rows.map(line)));
if (rows.some(([, bytes, budget]) => bytes > budget)) process.exitCode = 1;
