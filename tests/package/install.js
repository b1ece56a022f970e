// Installs the package as a user does: into an app of their own, far from this checkout's node_modules.
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

export const { exports, peerDependencies = {}, peerDependenciesMeta = {} } = readJson(ROOT, 'package.json');

/** What hosts import: every typed key of the exports map. */
export const ENTRY_POINTS = Object.keys(exports)
  .filter((key) => exports[key]?.types)
  .map((key) => `agent-panel${key.slice(1)}`);

/** Resolves to the output, and rejects with it: tsc and the linters explain themselves on stdout. */
export const run = (cwd, program, ...args) =>
  promisify(execFile)(program, args, { cwd, maxBuffer: Infinity }).then(
    ({ stdout }) => stdout,
    (error) => Promise.reject(new Error(`${error.message}\n${error.stdout}`)),
  );

/** Runs one of this checkout's development tools. */
export const tool = (cwd, name, ...args) => run(cwd, join(ROOT, 'node_modules/.bin', name), ...args);

/** `name@version`, at the version that the project is tested with. */
export const locked = (name) =>
  `${name}@${readJson(ROOT, 'package-lock.json').packages[`node_modules/${name}`].version}`;

/** Makes the sample app in a new folder under `parent`, and installs `packages` there. */
export async function installApp(parent, packages) {
  const app = mkdtempSync(join(parent, 'app-'));
  cpSync(new URL('app', import.meta.url), app, { recursive: true });
  writeFileSync(join(app, 'package.json'), JSON.stringify({ name: 'app', private: true, type: 'module' }));
  await run(app, 'npm', 'install', '--prefer-offline', ...packages);
  return app;
}
