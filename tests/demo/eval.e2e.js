// `npm run eval` itself, against endpoints on loopback. It inherits no key from the developer's shell.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serve } from '@hono/node-server';
import { expect, it, onTestFinished } from 'vitest';
import { scriptedModel } from '../../src/testing/index.ts';
import { halfOf } from '../../demo/eval/tasks/split.ts';
import { readTrace } from '../../src/storage/read-trace.ts';
import { startDemo } from './demo-server.js';
import { SCRIPTS } from './eval-scripts.js';

const KEY = 'test-key-0123456789';

function evaluate(settings, ...words) {
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, ...settings };
  const args = ['run', '--silent', '--ignore-scripts', 'eval', '--', ...words];
  return new Promise((resolve) =>
    execFile('npm', args, { env }, (error, out, errors) => resolve({ code: error?.code ?? 0, text: out + errors })),
  );
}

async function endpoint(turns) {
  const model = scriptedModel(turns);
  const seen = [];
  function fetch(request) {
    seen.push(`${new URL(request.url).pathname} ${request.headers.get('authorization')}`);
    return model.fetch(request);
  }
  const server = serve({ fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  onTestFinished(() => server.close());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  return { seen, env: { OPENAI_BASE_URL: url, OPENAI_API_KEY: KEY, OPENAI_MODEL: 'scripted' } };
}

const counted = (turn) => ({ ...(typeof turn === 'string' ? { text: turn } : turn), usage: { input: 10, output: 1 } });
const refusal = () => Response.json({ error: { message: `Incorrect API key: ${KEY}` } }, { status: 401 });

it('prints the pass rate, the requests and the tokens', async () => {
  const turns = Object.entries(SCRIPTS).flatMap(([id, [right, wrong]]) => (id === 'period-zh' ? wrong : right));
  const { env, seen } = await endpoint(turns.map(counted));
  const { code, text } = await evaluate(env);
  expect(text).toMatch(/FAIL +period-zh.*\n +timeframe: "1h", not "4h"/);
  expect(text).toContain(`Passed    39 of 40 (98%)\nRequests  ${turns.length}\n`);
  expect(text).toContain(`Tokens    ${turns.length * 10} in, ${turns.length} out\n`);
  expect(new Set(seen)).toEqual(new Set([`/v1/chat/completions Bearer ${KEY}`]));
  expect(code).toBe(0);
});

it('gives only totals for the scored half, and writes traces when asked', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'agent-panel-traces-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  expect(['period-en', 'period-zh'].map((id) => halfOf({ id }))).toEqual(['tuning', 'scored']);
  const { env } = await endpoint(SCRIPTS['period-zh'][1]);
  const { text } = await evaluate(env, 'period', '--half', 'scored', '--traces', folder);
  expect(text).toContain('Passed    0 of 1');
  expect(text).not.toMatch(/period-zh|timeframe/);
  const { events } = readTrace(await readFile(join(folder, 'period-zh.json')));
  expect(events.find(({ type }) => type === 'message').text).toBe('切换到4小时线');
});

it('leaves out the tasks that --without names', async () => {
  const { env } = await endpoint(SCRIPTS['period-en'][0]);
  expect((await evaluate(env, 'period', '--without', 'zh')).text).toContain('Passed    1 of 1');
});

it('offers actions as functions under ACTION_TOOLS=1', async () => {
  const call = { name: 'chart_setTimeframe', arguments: '{"timeframe":"1w"}' };
  const { env } = await endpoint([{ calls: [call] }, 'Done.']);
  expect((await evaluate({ ...env, ACTION_TOOLS: '1' }, 'period-en')).text).toContain('Passed    1 of 1');
});

it('does not count a failure of the endpoint against the model', async () => {
  const { env } = await endpoint([...SCRIPTS['period-en'][0], refusal]);
  const { code, text } = await evaluate(env, 'period');
  expect(text).toMatch(/Passed +1 of 1 .*\nNo score +1,.*\nRequests +3\nTokens +not reported/);
  expect(code).toBe(1);
});

it('stops at a wrong key, which it does not print', async () => {
  const { env, seen } = await endpoint([refusal]);
  const { code, text } = await evaluate(env, '--responses');
  expect([code, seen]).toEqual([1, [`/v1/responses Bearer ${KEY}`]]);
  expect(text).toContain('Incorrect API key');
  expect(text).not.toMatch(new RegExp(`Passed|${KEY}`));
});

it.each([{}, { OPENAI_MODEL: 'scripted' }])('says how to name an endpoint, given only %j', async (env) => {
  const { code, text } = await evaluate(env);
  expect(text).toMatch(/OPENAI_BASE_URL=.* npm run eval/);
  expect([code, text.includes('Passed')]).toEqual([1, false]);
});

it("gives the demo's stand-in no score, under whatever name", async () => {
  const demo = await startDemo();
  onTestFinished(demo.stop);
  const { code, text } = await evaluate({ OPENAI_BASE_URL: `${demo.url}/v1`, OPENAI_MODEL: 'some-model' });
  expect(text).toContain('stand-in, which gets no score');
  expect([code, /\b(pass|passed|FAIL)\b/i.test(text)]).toEqual([1, false]);
});
