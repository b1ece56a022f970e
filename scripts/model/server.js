// Starts llama.cpp's OpenAI-compatible server on loopback.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { downloadAdvice, modelNamed } from './models.js';
import { convertedWeights } from './weights.js';

const INSTALL =
  'llama-server is not on the PATH. Install llama.cpp: "brew install llama.cpp", "winget install llama.cpp" or ' +
  '"conda install -c conda-forge llama.cpp".';

const SETTINGS = {
  '--host': '127.0.0.1',
  '--port': '4174',
  '--ctx-size': '16384',
  // With one slot, each request finds the cached prompt of the request before it.
  '--parallel': '1',
  // Always looks among the earlier prompts too, so that going back to a page does not read its tools again.
  '--slot-prompt-similarity': '0',
  '--temp': '0',
  '--predict': '1024',
  '--reasoning': 'off',
};

function argumentsFor(model, flags) {
  const settings = {
    ...SETTINGS,
    '--alias': model.name,
    ...(model.gguf ? { '--hf-repo': model.gguf } : { '--model': convertedWeights(model) }),
    ...(model.template && { '--chat-template-file': model.template }),
  };
  const kept = Object.entries(settings).filter(([flag]) => !flags.includes(flag));
  return ['--jinja', ...kept.flat(), ...flags];
}

const isHealthy = (origin) =>
  fetch(`${origin}/health`).then(
    ({ ok }) => ok,
    () => false,
  );

/**
 * Resolves once the model answers. `flags` go to llama-server, in place of the settings of the same name. `onLog` gets
 * each line of the server's log. Rejects with the end of that log if the server exits first.
 *
 * @example
 * const { url, stop } = await startModel('smollm2-135m', { flags: ['--port', '0'] });
 */
export async function startModel(name, { flags = [], onLog } = {}) {
  const model = modelNamed(name);
  if (spawnSync('llama-server', ['--version']).error) throw new Error(INSTALL);

  // The server draws the progress of a download on its standard output.
  const server = spawn('llama-server', argumentsFor(model, flags), { stdio: ['ignore', 'inherit', 'pipe'] });
  // It has nothing to save, and a second gentle signal, after that of Ctrl-C, can make it hang.
  const kill = () => server.kill('SIGKILL');
  process.once('exit', kill);
  let origin;
  let lastLines = [];
  let hasExited = false;
  const exited = once(server, 'close').then(() => void (hasExited = true));
  createInterface({ input: server.stderr }).on('line', (line) => {
    origin ??= /listening on (http:\S+)/.exec(line)?.[1];
    lastLines = [...lastLines.slice(-7), line];
    onLog?.(line);
  });
  const lastWords = () => lastLines.join('\n');

  while (!hasExited && !(origin && (await isHealthy(origin)))) await sleep(100);
  if (hasExited) {
    const advice = model.gguf && /download|HTTP \d|GET failed/i.test(lastWords()) ? downloadAdvice(model) : '';
    throw new Error(`${lastWords()}\nllama-server did not start with ${model.name}. ${advice}`.trim());
  }
  return { name: model.name, url: `${origin}/v1`, exited: exited.then(lastWords), stop: () => (kill(), exited) };
}
