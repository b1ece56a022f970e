// npm run bench [-- options]. See docs/performance.md.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem, type } from 'node:os';
import { parseArgs } from 'node:util';
import { launchChromium } from '../scripts/browser.js';
import { SHAPE_NAMES } from './content.js';
import { bulk } from './parts/bulk.js';
import { calls } from './parts/calls.js';
import { memory } from './parts/memory.js';
import { servers } from './parts/servers.js';
import { stream } from './parts/stream.js';
import { tasks } from './parts/tasks.js';
import { thread } from './parts/thread.js';
import { weight } from './parts/weight.js';
import { NAMES, table } from './report.js';

/** The longest part comes last. */
const PARTS = { weight, calls, bulk, thread, servers, memory, tasks, stream };
const PEERS = JSON.parse(readFileSync(new URL('package.json', import.meta.url))).dependencies;

function readOptions() {
  const text = { type: 'string' };
  const flag = { type: 'boolean' };
  const options = {
    only: text,
    widgets: text,
    shapes: text,
    sizes: text,
    messages: text,
    runs: text,
    tasks: text,
    live: flag,
    profile: flag,
    write: flag,
  };
  const { values } = parseArgs({ options });
  const listed = (name) => values[name]?.split(/[\s,]+/).filter(Boolean);

  function choices(name, known) {
    const unknown = listed(name)?.find((choice) => !known.includes(choice));
    if (unknown) throw new Error(`--${name} has "${unknown}". Choose from: ${known.join(', ')}.`);
    return listed(name) ?? known;
  }
  function counts(name) {
    if (listed(name)?.some((count) => !/^[1-9]\d*$/.test(count)))
      throw new Error(`--${name} takes whole numbers, such as 3 or 1000,10000.`);
    return listed(name)?.map(Number);
  }
  if (values.write && Object.keys(values).length > 1)
    throw new Error('--write takes no other option: the page holds one whole run.');
  return {
    ...values,
    only: choices('only', Object.keys(PARTS)),
    widgets: values.widgets && choices('widgets', Object.keys(NAMES)),
    shapes: choices('shapes', SHAPE_NAMES),
    sizes: counts('sizes'),
    messages: counts('messages'),
    runs: counts('runs')?.[0] ?? 3,
    tasks: listed('tasks'),
  };
}

function installPeers() {
  const installed = ([name, version]) => {
    const manifest = new URL(`node_modules/${name}/package.json`, import.meta.url);
    return existsSync(manifest) && JSON.parse(readFileSync(manifest)).version === version;
  };
  if (Object.entries(PEERS).every(installed)) return;
  execSync('npm ci --ignore-scripts', { cwd: new URL('.', import.meta.url), stdio: ['ignore', 2, 2] });
}

async function machine() {
  const browser = await launchChromium();
  const chromium = browser.version().split('.')[0];
  await browser.close();
  return (
    `${cpus()[0].model.trim()}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GB, ${type()}. ` +
    `Headless Chromium ${chromium}, Node ${process.versions.node}. ` +
    `Persona ${PEERS['@runtypelabs/persona']}, deep-chat ${PEERS['deep-chat']}.`
  );
}

/** Puts each block between its two marks in the page. */
function writeDoc(page, blocks) {
  const file = new URL(`../${page}`, import.meta.url);
  let doc = readFileSync(file, 'utf8');
  for (const [name, block] of Object.entries(blocks)) {
    const marked = new RegExp(`(<!-- bench:${name} -->).*?(<!-- /bench -->)`, 's');
    if (!marked.test(doc)) throw new Error(`${page} has no <!-- bench:${name} --> mark.`);
    doc = doc.replace(marked, (_, open, close) => `${open}\n\n${block}\n\n${close}`);
  }
  writeFileSync(file, doc);
}

let options;
try {
  options = readOptions();
} catch ({ message }) {
  console.error(message);
  process.exit(2);
}
installPeers();

const blocks = { machine: await machine() };
const goals = [];
const goalsTable = () => table(['Measure', 'Result', 'Goal', ''], goals);

function writeDocs() {
  writeDoc('docs/performance.md', { machine: blocks.machine, goals: goalsTable(), weight: blocks.weight });
  if (blocks.tasks) writeDoc('docs/comparison.md', { tasks: blocks.tasks });
}

console.log(blocks.machine);
for (const name of options.only) {
  const start = performance.now();
  // A part that fails does not cost the others their figures.
  try {
    const result = await PARTS[name](options);
    goals.push(...result.goals);
    console.log(`\n${(blocks[name] = result.table)}\n`);
  } catch (error) {
    console.error(`"${name}" failed:`, error);
    goals.push([`The "${name}" part`, 'failed to run', '', '**missed**']);
    blocks[name] = 'This part failed to run.';
    process.exitCode = 1;
  }
  console.error(`"${name}" took ${Math.round((performance.now() - start) / 1000)} s.`);
  // A run that is interrupted keeps the figures that it has.
  if (options.write) writeDocs();
}
console.log(`\n${goalsTable()}`);
