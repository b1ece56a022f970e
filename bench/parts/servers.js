// The proxy and the server loop under 200 streams at once, and the cost of a long thread.
// Everything is on loopback, and ends with this process.
import { execFile, fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { TOKENS } from '../load/shared.js';
import { goal, MB, median, ms, number, percentile, table } from '../report.js';

const STREAMS = 200;
/** Half as long as a stream lasts, so all are open together. */
const RAMP_MS = 2000;
const WARM_UP_WAVES = 2;
const WAVES = 4;
const TIME_LIMIT = 60_000;
/** Idle connections to the provider close within this time. How many are open before that is chance. */
const KEEP_ALIVE_MS = 6000;
/** What "flat" is taken to mean. */
const FLAT = 2e6;

const messages = [{ id: 'm1', role: 'user', content: 'Count.' }];
const CHAT = {
  path: '/v1/chat/completions',
  body: () => ({ messages, stream: true }),
  textOf: (event) => event.choices[0].delta.content,
  isEnd: (data) => data === '[DONE]',
};
const AG_UI = {
  path: '/agent',
  body: () => ({ threadId: randomUUID(), runId: randomUUID(), messages }),
  textOf: (event) => event.type === 'TEXT_MESSAGE_CONTENT' && event.delta,
  isEnd: (data) => data.includes('"RUN_FINISHED"'),
};

/** The ms to a stream's first token, on a new connection. Undefined unless every token came, in order, and then the end. */
async function readStream(port, { path, body, textOf, isEnd }) {
  const start = performance.now();
  const headers = { 'content-type': 'application/json' };
  const signal = AbortSignal.timeout(TIME_LIMIT);
  let [text, ended, first] = ['', false];
  try {
    const sent = request({ host: '127.0.0.1', port, path, method: 'POST', headers, agent: false, signal });
    // A failure after the response has begun is also reported here, where it would end the whole benchmark.
    sent.on('error', () => {});
    const [response] = await once(sent.end(JSON.stringify(body())), 'response');
    for await (const line of createInterface({ input: response })) {
      if (!line.startsWith('data: ')) continue;
      if (isEnd(line.slice(6))) ended = true;
      else text += textOf(JSON.parse(line.slice(6))) || '';
      if (text) first ??= performance.now() - start;
    }
  } catch {
    return undefined;
  }
  return ended && text === TOKENS.join('') ? first : undefined;
}

const wave = (port, wire, ramp) =>
  Promise.all(
    Array.from({ length: STREAMS }, (_, i) => sleep((i * ramp) / STREAMS).then(() => readStream(port, wire))),
  );

/** Starts a file of bench/load, and calls `work({port, memory, cpu})`. */
async function withChild(name, args, work) {
  const child = fork(new URL(`../load/${name}.js`, import.meta.url), args, { execArgv: ['--expose-gc'] });
  const answer = async () => (await once(child, 'message', { signal: AbortSignal.timeout(TIME_LIMIT) }))[0];
  async function memory() {
    await sleep(KEEP_ALIVE_MS);
    child.send('memory');
    return answer();
  }
  try {
    return await work({ port: await answer(), memory, cpu: () => (child.send('cpu'), answer()) });
  } finally {
    child.kill();
  }
}

const whole = (times) => times.filter((time) => time !== undefined);

/** The median first token with no server in between. */
async function direct({ port }) {
  await wave(port, CHAT, RAMP_MS);
  return median(whole(await wave(port, CHAT, RAMP_MS)));
}

async function load({ port, memory, cpu }, wire) {
  const [warmUp, ramped] = [[], []];
  for (let i = 0; i < WARM_UP_WAVES; i++) warmUp.push(...(await wave(port, wire, RAMP_MS)));
  const before = await memory();
  const cpuBefore = await cpu();
  for (let i = 0; i < WAVES; i++) ramped.push(...(await wave(port, wire, RAMP_MS)));
  const cpuEach = ((await cpu()) - cpuBefore) / ramped.length;
  const burst = await wave(port, wire, 0);
  const all = [...warmUp, ...ramped, ...burst];
  return {
    streams: all.length,
    lost: all.length - whole(all).length,
    median: median(whole(ramped)) ?? NaN,
    slow: percentile(whole(ramped), 0.95) ?? NaN,
    burst: median(whole(burst)) ?? NaN,
    cpuEach,
    before,
    after: await memory(),
  };
}

async function longThread(folder) {
  const program = fileURLToPath(new URL('../load/long-thread.js', import.meta.url));
  return JSON.parse(
    (await promisify(execFile)(process.execPath, [program, folder], { timeout: 2 * TIME_LIMIT })).stdout,
  );
}

function costGoals({ early, late, afterRestart, turnBytes, turnText, imageCopies }) {
  const times = (ratio) => `${ratio.toFixed(2)} times`;
  const cpu = `${times(late / early)}: ${ms(late, 1)} and ${ms(early, 1)}; ${ms(afterRestart)} once after a restart`;
  const stored = `${times(turnBytes / turnText)}: ${number(Math.round(turnBytes))} bytes`;
  return [
    goal('CPU of a thread’s turn 570, against turn 90', cpu, 'at most 1.5 times', late / early <= 1.5),
    goal(`Stored for a turn of ${number(turnText)} characters`, stored, 'at most 4 times', turnBytes / turnText <= 4),
    goal('Stored for an image of 1 MB', times(imageCopies), 'once', imageCopies < 1.1),
  ];
}

const measureAll = (folder) =>
  withChild('upstream', [], async (upstream) => {
    function through(kind, wire) {
      console.error(`Loading the ${kind} takes about a minute.`);
      const args = [kind, `http://127.0.0.1:${upstream.port}/v1`, folder];
      return withChild('subject', args, (subject) => load(subject, wire));
    }
    return [
      await direct(upstream),
      await through('proxy', CHAT),
      await through('loop', AG_UI),
      await longThread(folder),
    ];
  });

export async function servers() {
  const folder = mkdtempSync(join(tmpdir(), 'agent-panel-bench-'));
  const [bare, proxy, loop, cost] = await measureAll(folder).finally(() => rmSync(folder, { recursive: true }));

  const goalsOf = (name, { lost, streams, before, after }) => [
    goal(`Streams lost by ${name}, 200 at once`, `${lost} of ${number(streams)}`, 'none', !lost),
    goal(`Memory growth of ${name}`, MB(after - before), `flat: under ${FLAT / 1e6} MB`, after - before < FLAT),
  ];
  const added = proxy.median - bare;
  const line = (name, row) => [
    name,
    `${row.lost} of ${number(row.streams)}`,
    ms(row.median, 1),
    ms(row.slow, 1),
    ms(row.burst),
    ms(row.cpuEach, 1),
  ];
  const memory = ({ before, after }) => `${MB(before)} → ${MB(after)}`;
  return {
    goals: [
      goal('Added by the proxy to the median first token', ms(added, 1), 'under 10 ms', added < 10),
      ...goalsOf('the proxy', proxy),
      ...goalsOf('the server loop', loop),
      goal(
        'The server loop’s first token with 200 streams, 95th percentile',
        ms(loop.slow),
        'under 100 ms',
        loop.slow < 100,
      ),
      ...costGoals(cost),
    ],
    table: table(
      [
        'Through',
        'Lost',
        'First token, median',
        '95th percentile',
        'Median if all start in one instant',
        'CPU for a stream',
        'Memory',
      ],
      [
        ['nothing', '', ms(bare, 1)],
        [...line('the proxy', proxy), memory(proxy)],
        [...line('the server loop, on SQLite', loop), memory(loop)],
      ],
    ),
  };
}
