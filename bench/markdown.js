// node bench/markdown.js [count] [seed]: times our Markdown code in Chromium, layout included, on texts that are made
// to be slow. Each is shown at two lengths, the second four times the first, so linear time grows about four times.
import { build } from 'esbuild';
import fc from 'fast-check';
import { launchChromium } from '../scripts/browser.js';
import { KNOWN_SHAPES, shapes, textOf } from '../tests/support/hostile-markdown.js';
import { table } from './report.js';

const [count = 300, seed = 1] = process.argv.slice(2).map(Number);
const LENGTHS = [25_000, 100_000];
const SLOWEST = 8;

const { outputFiles } = await build({
  entryPoints: ['tests/support/markdown.js'],
  bundle: true,
  write: false,
  globalName: 'markdown',
});
const browser = await launchChromium();
const page = await browser.newPage();
await page.addScriptTag({ content: outputFiles[0].text });
const devtools = await page.context().newCDPSession(page);
await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });

async function cpuTime() {
  const { metrics } = await devtools.send('Performance.getMetrics');
  return metrics.find(({ name }) => name === 'ThreadTime').value * 1000;
}

/** The main thread's milliseconds to parse, draw and lay out `text`. */
async function time(text) {
  const start = await cpuTime();
  await page.evaluate((text) => {
    const root = globalThis.markdown.renderWhole(text);
    const hide = globalThis.markdown.show(root);
    root.getBoundingClientRect();
    hide();
  }, text);
  return (await cpuTime()) - start;
}

async function measure(name, shape) {
  const [short, long] = [await time(textOf(shape, LENGTHS[0])), await time(textOf(shape, LENGTHS[1]))];
  return [name, `${Math.round(short)} ms`, `${Math.round(long)} ms`, `${(long / short).toFixed(1)} ×`];
}

try {
  const rows = [await measure('ordinary prose', ['', 'Some **bold** words, and then some plain ones.\n\n'])];
  for (const [name, shape] of Object.entries(KNOWN_SHAPES)) rows.push(await measure(name, shape));
  const random = [];
  for (const shape of fc.sample(shapes, { seed, numRuns: count })) {
    random.push({ shape, took: await time(textOf(shape, LENGTHS[0])) });
  }
  for (const { shape } of random.sort((a, b) => b.took - a.took).slice(0, SLOWEST)) {
    rows.push(await measure(JSON.stringify(shape), shape));
  }
  console.log(`Known shapes, then the slowest ${SLOWEST} of ${count} random ones (seed ${seed}).\n`);
  console.log(table(['Text', ...LENGTHS.map((length) => `${length} characters`), 'Growth'], rows));
} finally {
  await browser.close();
}
