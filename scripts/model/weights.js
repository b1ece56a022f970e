// Turns a model that is published as safetensors into a quantised GGUF file, once.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { downloadAdvice } from './models.js';

export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'agent-panel');

const isWindows = process.platform === 'win32';
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

/** Shows the program's progress, or with `quiet` only what it said before it failed. */
function run(program, args, { failure, quiet = false }) {
  const { status, stderr } = spawnSync(program, args, { stdio: quiet ? 'pipe' : 'inherit', encoding: 'utf8' });
  if (status !== 0) throw new Error(`${stderr?.slice(-1000) ?? ''}${failure}`);
}

/** Installs the Python packages in a folder of their own, and returns a function that finds a program there. */
function installPythonPackages() {
  const folder = join(CACHE, 'python');
  const program = (name) => join(folder, isWindows ? 'Scripts' : 'bin', name);
  run(isWindows ? 'python' : 'python3', ['-m', 'venv', folder], {
    failure: 'Converting this model needs Python 3.10 or later, with venv (on Debian: apt install python3-venv).',
  });
  const install = ['install', '--quiet', '--disable-pip-version-check', '--requirement', beside('requirements.txt')];
  run(program('pip'), install, { failure: 'The Python packages that convert the model could not be installed.' });
  return program;
}

/** The path of the model's GGUF file. At first use it is downloaded and converted, which blocks for minutes. */
export function convertedWeights(model) {
  const { name, safetensors, preTokenizer, quantisation } = model;
  const file = join(CACHE, `${name}.${quantisation}.gguf`);
  if (existsSync(file)) return file;

  // After an interruption, the files that were downloaded are still in this folder.
  const work = join(CACHE, `${name}.download`);
  const [whole, quantised] = [join(work, 'whole.gguf'), join(work, 'quantised.gguf')];
  mkdirSync(work, { recursive: true });
  console.log('Installing the Python packages that download and convert the model.');
  const python = installPythonPackages();

  console.log(`Downloading ${safetensors} from Hugging Face.`);
  const files = ['model*.safetensors', 'config.json', 'tokenizer*.json'].flatMap((pattern) => ['--include', pattern]);
  run(python('hf'), ['download', safetensors, ...files, '--local-dir', work], {
    failure: `${safetensors} could not be downloaded. ${downloadAdvice(model)}`,
  });

  console.log(`Converting it to ${file}.`);
  run(python('python'), [beside('convert.py'), work, preTokenizer, whole], {
    failure: `${safetensors} could not be converted.`,
  });
  run('llama-quantize', [whole, quantised, quantisation], {
    failure: 'llama-quantize, which is part of llama.cpp, failed or is not on the PATH.',
    quiet: true,
  });
  renameSync(quantised, file);
  rmSync(work, { recursive: true });
  return file;
}
