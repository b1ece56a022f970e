// `npm run model`, with a small program in the place of llama-server. It downloads nothing.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';

const LISTENS = `
  const server = require('node:http').createServer((request, response) => response.end(JSON.stringify(process.argv)));
  server.listen(0, '127.0.0.1', () => console.error('main: server is listening on http://127.0.0.1:' + server.address().port));`;
const IS_REFUSED = `console.error('GET failed (403)\\nfailed to download model from Hugging Face'); process.exitCode = 1;`;

/** `server` is the source of the program that is found as llama-server. */
function runModel(words, server) {
  const folder = mkdtempSync(join(tmpdir(), 'agent-panel-model-'));
  const program = `#!${process.execPath}\nif (!process.argv.includes('--version')) {${server}}`;
  if (server) writeFileSync(join(folder, 'llama-server'), program, { mode: 0o755 });
  const env = { PATH: folder, XDG_CACHE_HOME: folder };
  const child = spawn(process.execPath, ['scripts/model.js', ...words], { env });
  onTestFinished(() => (child.kill(), rmSync(folder, { recursive: true })));
  const output = { text: '', errors: '' };
  child.stdout.on('data', (text) => (output.text += text));
  child.stderr.on('data', (text) => (output.errors += text));
  return { child, output, ended: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

it('says in one line how to install the server', async () => {
  const { code, errors } = await runModel([]).ended;
  expect(errors).toMatch(/^llama-server is not on the PATH\. Install llama\.cpp: .+\n$/);
  expect(code).toBe(1);
});

it('names the models that there are', async () => {
  const { code, errors } = await runModel(['gpt-5'], LISTENS).ended;
  expect(errors).toMatch(/There is no model "gpt-5"\. Name one of qwen3-4b, smollm3-3b/);
  expect(code).toBe(1);
});

it('says what to do when the download is refused', async () => {
  const { code, errors } = await runModel([], IS_REFUSED).ended;
  expect(errors).toMatch(/403.*HF_ENDPOINT.*npm run model -- smollm3-3b/s);
  expect(code).toBe(1);
});

it('says that converting needs Python', async () => {
  const { code, errors } = await runModel(['SmolLM3-3B'], LISTENS).ended;
  expect(errors).toContain('needs Python');
  expect(code).toBe(1);
});

it("prints the settings for the demo, passes the user's flags on, and takes the server with it", async () => {
  const { child, output, ended } = runModel(['owner/name:Q4_0', '--ctx-size', '4096'], LISTENS);
  await expect.poll(() => output.text, { timeout: 20_000 }).toContain('OPENAI_MODEL=owner/name:Q4_0');
  const [, url] = /OPENAI_BASE_URL=(\S+)/.exec(output.text);
  const flags = (await (await fetch(url)).json()).join(' ');
  expect(flags).toMatch(/--host 127\.0\.0\.1 .*--hf-repo owner\/name:Q4_0/);
  expect(flags.match(/--ctx-size \d+/g)).toEqual(['--ctx-size 4096']);

  child.kill('SIGINT');
  // The server shares the command's output, which therefore closes only once both have gone.
  await ended;
  await expect(fetch(url)).rejects.toThrow();
});
