// The main thread's time for one streamed reply.
import { setTimeout as sleep } from 'node:timers/promises';
import { mount, withWidget } from '../browser.js';
import { SETTLE_MS, streamReply } from '../reply.js';
import { goal, inRounds, longestTask, ms, NAMES, number, ratio, table } from '../report.js';

const SHORT = 20_000;
const LONG = 100_000;

function cellsFor({ sizes = [SHORT, LONG], shapes, widgets = ['floor', 'agent-panel', 'persona'], runs }) {
  const cells = (size, shape, names, times) =>
    names.filter((widget) => widgets.includes(widget)).map((widget) => ({ widget, size, shape, runs: times }));
  // A long reply takes 25 s to arrive, and is an average already.
  return sizes.flatMap((size) =>
    shapes
      .filter((shape) => shape === 'mixed' || size >= LONG || !shapes.includes('mixed'))
      .flatMap((shape) =>
        cells(
          size,
          shape,
          ['floor', 'agent-panel', ...(shape === 'mixed' && size < LONG ? ['persona'] : [])],
          size >= LONG ? 1 : runs,
        ),
      ),
  );
}

export async function stream(options) {
  const rows = await inRounds(cellsFor(options), (cell) =>
    withWidget(cell.widget, async (page, server) => {
      await mount(page);
      await sleep(SETTLE_MS);
      return streamReply(page, server, { ...cell, profile: options.profile });
    }),
  );
  const beside = (row, widget) =>
    rows.find((other) => other.widget === widget && other.size === row.size && other.shape === row.shape);
  const own = rows.filter(({ widget }) => widget === 'agent-panel');

  const goals = [];
  function compare(row, widget, most, shape = row.shape) {
    const base = beside(row, widget)?.cpu;
    if (!base) return;
    const name = widget === 'floor' ? 'the floor' : NAMES[widget];
    const measure = `Main-thread time, ${number(row.size)} characters, ${shape}`;
    goals.push(goal(measure, `${ratio(row.cpu, base)} ${name}`, `${most} ×`, row.cpu <= most * base));
  }
  for (const row of own) {
    if (row.size === SHORT) compare(row, 'floor', 1.2);
    if (row.size === SHORT) compare(row, 'persona', 0.6);
  }
  const toFloor = (row) => row.cpu / (beside(row, 'floor')?.cpu ?? Infinity);
  const [worstLong] = own.filter(({ size }) => size === LONG).sort((a, b) => toFloor(b) - toFloor(a));
  if (worstLong) compare(worstLong, 'floor', 1.5, `the worst shape (${worstLong.shape})`);
  const longest = Math.max(0, ...own.map((row) => row.longest));
  if (own.length) goals.push(goal('Longest task in these replies', longestTask(longest), 'under 50 ms', !longest));

  const head = [
    'Characters',
    'Shape',
    'Widget',
    'Main thread',
    'To the floor',
    'Style and layout',
    'Longest task',
    'Markdown',
  ];
  const cells = (row) => [
    number(row.size),
    row.shape,
    NAMES[row.widget],
    ms(row.cpu),
    beside(row, 'floor') && ratio(row.cpu, beside(row, 'floor').cpu),
    ms(row.layout),
    longestTask(row.longest),
    row.right ? 'right' : 'wrong',
  ];
  return { goals, table: table(head, rows.map(cells)) };
}
