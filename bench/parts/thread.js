// Showing a long thread, and the next reply in it.
import { setTimeout as sleep } from 'node:timers/promises';
import { stage, startMeter, TimedOut, withWidget } from '../browser.js';
import { HISTORY_END, makeHistory } from '../content.js';
import { SETTLE_MS, streamReply } from '../reply.js';
import { goal, inRounds, longestTask, ms, NAMES, number, ratio, table } from '../report.js';

const SHORT = 1000;
const LONG = 10_000;
const REPLY = 2000;
const TIME_LIMIT = 60_000;
/** What "about the same" is taken to mean. */
const SAME = 1.25;

async function measure({ widget, messages }, profile) {
  const result = { show: Infinity, showCpu: Infinity, showLongest: 0, cpu: Infinity, longest: 0 };
  async function work(page, server) {
    await stage(page, { history: makeHistory(messages) });
    // The browser's own processes are still starting.
    await sleep(SETTLE_MS * 2);
    const stop = await startMeter(page, { profile });
    const show = await page.evaluate((marker) => bench.mount(marker), messages && HISTORY_END);
    await sleep(SETTLE_MS);
    const { cpu, longest } = await stop();
    Object.assign(result, { show, showCpu: cpu, showLongest: longest });
    Object.assign(result, await streamReply(page, server, { widget, size: REPLY, profile }));
  }
  await withWidget(widget, work, TIME_LIMIT).catch((error) => {
    if (!(error instanceof TimedOut) || widget === 'agent-panel') throw error;
  });
  return result;
}

export async function thread({ messages = [SHORT, LONG], widgets, runs, profile }) {
  // Unless others are named, only those that a goal needs. A peer takes half a minute over the long thread.
  const widgetsFor = (count) => widgets ?? (count < LONG ? ['agent-panel', 'persona'] : ['agent-panel']);
  const cells = messages.flatMap((count) =>
    widgetsFor(count).map((widget) => ({
      widget,
      messages: count,
      runs: count < LONG || widget === 'agent-panel' ? runs : 1,
    })),
  );
  const rows = await inRounds(cells, (cell) => measure(cell, profile));
  const find = (widget, count) => rows.find((row) => row.widget === widget && row.messages === count);
  const [own, ownLong, persona] = [find('agent-panel', SHORT), find('agent-panel', LONG), find('persona', SHORT)];

  const goals = [];
  const compare = (measure, key, row, base, name, most) =>
    row &&
    base &&
    goals.push(goal(measure, `${ratio(row[key], base[key])} ${name}`, `${most} ×`, row[key] <= most * base[key]));
  compare('Showing 1,000 messages', 'show', own, persona, 'Persona', 0.2);
  compare('The next reply after 1,000 messages', 'cpu', own, persona, 'Persona', 0.2);
  compare('Showing 10,000 messages', 'show', ownLong, own, 'that of 1,000', SAME);
  compare('The next reply after 10,000 messages', 'cpu', ownLong, own, 'that of 1,000', SAME);
  if (own && ownLong) {
    const longest = Math.max(...[own, ownLong].flatMap((row) => [row.showLongest, row.longest]));
    goals.push(goal('Longest task in these threads', longestTask(longest), 'under 50 ms', !longest));
  }

  const timed = (time, longest) =>
    time === Infinity ? [`not within ${TIME_LIMIT / 1000} s`, ''] : [ms(time), longestTask(longest)];
  const head = ['Messages', 'Widget', 'Shown after', 'Longest task', 'Next reply, main thread', 'Longest task'];
  const line = (row) => [
    number(row.messages),
    NAMES[row.widget],
    ...timed(row.show, row.showLongest),
    ...timed(row.cpu, row.longest),
  ];
  return { goals, table: table(head, rows.map(line)) };
}
