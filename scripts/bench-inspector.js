// Times the built inspector on a thread of 10,000 events that the real loop recorded. Run "npm run build" first.
import { readFile } from 'node:fs/promises';
import { cpus } from 'node:os';
import { Agent } from '../dist/lib/agent/agent.js';
import { Thread } from '../dist/lib/agent/thread.js';
import { chatModel } from '../dist/lib/models/chat.js';
import { traceOf } from '../dist/lib/storage/trace.js';
import { scriptedModel } from '../dist/lib/testing/index.js';
import { targetsOf } from '../dist/lib/testing/test-page.js';
import { launchChromium } from './browser.js';

const EVENTS = 10_000;
const ROUNDS = 3;
const PAGE = '<!doctype html><script type="module" src="/dist/agent-panel.js"></script><body style="height: 96vh">';

async function record() {
  let rows = [];
  const run = (row) => void (rows = [...rows.slice(-9), row]);
  const port = {
    name: 'table',
    description: 'Rows.',
    inspect: () => rows,
    actions: { add: { description: 'Add.', run } },
  };
  const call = () => ({ calls: [{ target: 'table', action: 'add', input: { name: `Row ${thread.events.length}` } }] });
  const answer = ({ messages, tools }) => (tools && messages.at(-1).role === 'user' ? call() : 'The row was added.');
  const fetch = (...request) => scriptedModel([answer]).fetch(...request);
  const model = async () => chatModel({ endpoint: 'http://127.0.0.1/v1', fetch });
  const thread = new Thread();
  const agent = new Agent({ thread, targets: targetsOf([port]), settings: () => ({ model }) });
  const sizes = [];
  for (const goal of [EVENTS / 2, EVENTS]) {
    while (thread.events.length < goal) await agent.send({ text: `Add another row, number ${thread.events.length}.` });
    sizes.push(`${(JSON.stringify(thread.events).length / 1e6).toFixed(1)} MB at ${thread.events.length} events`);
  }
  console.log(`Log: ${sizes.join(', ')}`);
  return JSON.stringify(traceOf(thread));
}

/** Runs in the page, and returns each operation with how often to repeat it. */
async function prepare() {
  const { Thread } = await import('/dist/lib/agent/thread.js');
  const text = await (await fetch('/trace.json')).text();
  const inspector = document.body.appendChild(document.createElement('agent-inspector'));
  while (!inspector.shadowRoot.firstElementChild) await new Promise(requestAnimationFrame);
  const find = (selector) => inspector.shadowRoot.firstElementChild.shadowRoot.querySelector(selector);

  const { events } = JSON.parse(text);
  const later = events.splice(-33);
  const thread = new Thread({ events });
  const panel = Object.assign(document.createElement('div'), {
    session: { events, subscribe: (listener) => thread.subscribe(listener) },
  });
  const queries = ['r', 'ro', 'row', 'row 5', 'row 50', 'row 500', 'nowhere'];
  const type = (n) => Object.assign(find('[type=search]'), { value: queries[n] }).dispatchEvent(new Event('input'));
  const press = (key) => find('[role=listbox]').dispatchEvent(new KeyboardEvent('keydown', { key }));
  window.operations = {
    'import the trace': [1, () => (inspector.trace = text)],
    'open on a live thread': [1, () => Object.assign(inspector, { panel, trace: undefined })],
    'nothing, for comparison': [10, () => {}],
    'append one event': [later.length, (n) => thread.append(later[n])],
    'scroll by a page': [15, () => (find('[role=listbox]').scrollTop -= 700)],
    'select a row': [15, () => press('ArrowUp')],
    'search, for each key': [queries.length, type],
  };
  return Object.entries(window.operations).map(([name, [times]]) => [name, times]);
}

/** Runs in the page, until the next frame has been painted. */
function perform([name, n]) {
  window.operations[name][1](n);
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

async function measure(page, trace, results) {
  await page.route('**', async (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname === '/') return route.fulfill({ contentType: 'text/html', body: PAGE });
    const body = pathname === '/trace.json' ? trace : await readFile(new URL(`..${pathname}`, import.meta.url));
    return route.fulfill({ contentType: 'text/javascript', body });
  });
  await page.goto('http://127.0.0.1/');
  // The main thread's CPU time, for script, layout and paint. Unlike the clock, it leaves other programs out.
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busy = async () =>
    1000 * (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value;
  for (const [name, times] of await page.evaluate(prepare)) {
    for (let n = 0; n < times; n++) {
      const before = await busy();
      await page.evaluate(perform, [name, n]);
      (results[name] ??= []).push((await busy()) - before);
    }
  }
  await page.close();
}

const trace = await record();
const browser = await launchChromium();
const results = {};
try {
  for (let round = 0; round < ROUNDS; round++) {
    await measure(await browser.newPage({ viewport: { width: 1100, height: 800 } }), trace, results);
  }
} finally {
  await browser.close();
}
console.log(`Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0].model}. CPU time of the main thread:`);
console.log('\n| Operation | Median | Slowest |\n| --- | --- | --- |');
for (const [name, times] of Object.entries(results)) {
  const sorted = times.toSorted((a, b) => a - b).map(Math.round);
  console.log(`| ${name} | ${sorted[sorted.length >> 1]} ms | ${sorted.at(-1)} ms |`);
}
