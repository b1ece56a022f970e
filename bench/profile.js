// For --profile: where the main thread's CPU time went, by kind of work. Tracing adds to every figure.
import { mkdirSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const FOLDER = fileURLToPath(new URL('../.data/profiles/', import.meta.url));
const CATEGORIES = [
  'devtools.timeline',
  'disabled-by-default-devtools.timeline',
  'v8.execute',
  'disabled-by-default-v8.cpu_profiler',
];
const KINDS_SHOWN = 12;

/** Each kind's time, less that of the events inside it, in ms. */
function selfTimes(events) {
  const times = {};
  const open = [];
  for (const event of events.toSorted((a, b) => a.ts - b.ts || b.dur - a.dur)) {
    while (open.length && open.at(-1).ts + open.at(-1).dur <= event.ts) open.pop();
    times[event.name] = (times[event.name] ?? 0) + event.tdur / 1000;
    if (open.length) times[open.at(-1).name] -= event.tdur / 1000;
    open.push(event);
  }
  return Object.entries(times).sort((a, b) => b[1] - a[1]);
}

/** Resolves to `stop()`, which prints a summary and saves the trace for the Performance panel of DevTools. */
export async function startProfile(page) {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: CATEGORIES });

  return async function stop() {
    const trace = await browser.stopTracing();
    const { traceEvents } = JSON.parse(trace);
    const threadOf = ({ pid, tid }) => `${pid}:${tid}`;
    const main = new Set(traceEvents.filter(({ args }) => args?.name === 'CrRendererMain').map(threadOf));
    const events = traceEvents.filter((event) => event.ph === 'X' && event.tdur && main.has(threadOf(event)));
    const longest = events.reduce((most, { name, tdur }) => (name === 'RunTask' ? Math.max(most, tdur) : most), 0);
    const kinds = selfTimes(events)
      .slice(0, KINDS_SHOWN)
      .map(([name, ms]) => `${name} ${Math.round(ms)}`);
    const file = `${FOLDER}${Date.now()}.json`;
    mkdirSync(FOLDER, { recursive: true });
    writeFileSync(file, trace);
    console.error(`  Longest task ${Math.round(longest / 1000)} ms of CPU. ${kinds.join(', ')}.\n  ${file}`);
  };
}
