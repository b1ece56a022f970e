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
const ROUNDS = 5;
const PAGE = '<!doctype html><script type="module" src="/dist/agent-panel.js"></script><body style="height: 96vh">';

async function record() {
  let rows = [];
  const run = (row) => void (rows = [...rows.slice(-9), row]);
  const port = { name: 'table', description: 'Rows.', inspect: () => rows, actions: { add: { description: 'Add.', run } } };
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

/** Runs in the page. Each time runs from just before a frame until that frame has been painted. */
async function measure() {
  const { Thread } = await import('/dist/lib/agent/thread.js');
  const text = await (await fetch('/trace.json')).text();
  const times = {};
  async function time(name, work) {
    await new Promise(requestAnimationFrame);
    const began = performance.now();
    await work();
    await new Promise((resolve) => setTimeout(resolve));
    (times[name] ??= []).push(performance.now() - began);
  }

  const inspector = document.body.appendChild(document.createElement('agent-inspector'));
  while (!inspector.shadowRoot.firstElementChild) await new Promise(requestAnimationFrame);
  const view = inspector.shadowRoot.firstElementChild;
  const find = (selector) => view.shadowRoot.querySelector(selector);
  await time('import the trace', () => (inspector.trace = text));

  const { events } = JSON.parse(text);
  const later = events.splice(-100);
  const thread = new Thread({ events });
  const panel = Object.assign(document.createElement('div'), { [Symbol.for('agent-panel.link')]: { thread } });
  await time('open on a live thread', () => Object.assign(inspector, { panel, trace: undefined }));
  for (const event of later) await time('append one event', () => (thread.append(event), view.requestUpdate()));
  for (let i = 0; i < 40; i++) {
    const list = find('[role=listbox]');
    await time('scroll by a page', () => ((list.scrollTop -= 700), list.dispatchEvent(new Event('scroll'))));
  }
  for (let i = 0; i < 40; i++) {
    await time('select a row', () => find('[role=listbox]').dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowUp' })));
  }
  for (const value of ['r', 'ro', 'row', 'row 5', 'row 50', 'row 500', 'nowhere']) {
    await time('search, for each key', () => Object.assign(find('[type=search]'), { value }).dispatchEvent(new Event('input')));
  }
  return times;
}

const trace = await record();
const browser = await launchChromium();
const all = {};
for (let round = 0; round < ROUNDS; round++) {
  const page = await browser.newPage({ viewport: { width: 1100, height: 800 } });
  await page.route('**', async (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname === '/') return route.fulfill({ contentType: 'text/html', body: PAGE });
    const body = pathname === '/trace.json' ? trace : await readFile(new URL(`..${pathname}`, import.meta.url));
    return route.fulfill({ contentType: 'text/javascript', body });
  });
  await page.goto('http://127.0.0.1/');
  for (const [name, times] of Object.entries(await page.evaluate(measure))) (all[name] ??= []).push(...times);
  await page.close();
}
console.log(`Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0].model}`);
await browser.close();
for (const [name, times] of Object.entries(all)) {
  const at = (share) => times.sort((a, b) => a - b)[Math.floor(times.length * share)].toFixed(0);
  console.log(`${name}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms`);
}
