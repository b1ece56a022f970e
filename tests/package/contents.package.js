import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { beforeAll, describe, expect, inject, it } from 'vitest';
import { ENTRY_POINTS, exports, installApp, locked, readJson, run, tool } from './install.js';
import { peerDependencies, peerDependenciesMeta } from './install.js';

const { folder, tarball, app } = inject('package');
const installed = join(app, 'node_modules/agent-panel');

const NEED_NO_PEER = ['agent-panel', 'agent-panel/port', 'agent-panel/server', 'agent-panel/testing'];

async function importInNode(cwd, entry) {
  const script = `console.log(Object.keys(await import('${entry}')).length)`;
  return Number(await run(cwd, process.execPath, '--input-type=module', '--eval', script));
}

/** Compiles strictly, the package's own declarations included. */
function typecheck(cwd, source, ...options) {
  writeFileSync(join(cwd, 'check.ts'), source);
  return tool(cwd, 'tsc', 'check.ts', '--noEmit', '--strict', '--target', 'es2022', ...options);
}

const reexport = (entries) => entries.map((entry, index) => `export * as entry${index} from '${entry}';`).join('\n');

describe('with no peer installed', () => {
  it('asks for none', () => {
    expect(Object.keys(peerDependencies).filter((name) => !peerDependenciesMeta[name]?.optional)).toEqual([]);
  });

  it.each(NEED_NO_PEER)('imports %s in plain Node', async (entry) => {
    expect(await importInNode(app, entry)).toBeGreaterThan(0);
  });

  it.each(['nodenext', 'preserve'])('types the element and its events, with "module": "%s"', async (module) => {
    const source = `${reexport(NEED_NO_PEER.filter((entry) => entry !== 'agent-panel/server'))}
      const panel = document.querySelector('agent-panel')!;
      panel.addEventListener('agent-receipt', ({ detail }) => detail.receipt.status satisfies string);
      // @ts-expect-error
      panel.maxSteps = 'ten';`;
    expect(await typecheck(app, source, '--module', module)).toBe('');
  });

  it('resolves its script-tag builds for a build step to copy, and none of its inner modules', () => {
    const { resolve } = createRequire(join(app, 'main.js'));
    for (const file of ['dist/agent-panel.js', 'dist/agent-panel.iife.js']) {
      expect(resolve(`agent-panel/${file}`)).toBe(join(installed, file));
    }
    expect(() => resolve('agent-panel/dist/lib/index.js')).toThrow('exports');
  });

  it('adds nothing to a bundle but the helper that it imports from agent-panel/port', async () => {
    const stdin = { contents: "export { registerPort } from 'agent-panel/port';", resolveDir: app };
    const { outputFiles } = await build({ stdin, bundle: true, minify: true, format: 'esm', write: false });
    expect(outputFiles[0].text.length).toBeLessThan(1000);
  });
});

it('installs into an app with older versions of its peers, which may want only the widget', async () => {
  const old = await installApp(folder, [tarball, 'vue@2.7.16', 'rxjs@6.6.7']);
  expect(await importInNode(old, 'agent-panel')).toBeGreaterThan(0);
});

describe('with every peer installed', () => {
  let full;
  beforeAll(async () => {
    full = await installApp(folder, [tarball, ...[...Object.keys(peerDependencies), '@types/node'].map(locked)]);
  });

  it.each(ENTRY_POINTS)('imports %s in plain Node', async (entry) => {
    expect(await importInNode(full, entry)).toBeGreaterThan(0);
  });

  it('has types for every entry point', async () => {
    // The peers' own declarations are not ours to check.
    const options = ['--module', 'nodenext', '--types', 'node', '--skipLibCheck'];
    expect(await typecheck(full, reexport(ENTRY_POINTS), ...options)).toBe('');
  });
});

describe('the tarball', () => {
  it('passes publint', async () => {
    expect(await tool(folder, 'publint', 'run', tarball, '--strict')).not.toMatch(/Errors:|Warnings:/);
  });

  it('passes attw', async () => {
    const entries = Object.keys(exports).filter((key) => exports[key]?.types);
    const report = await tool(folder, 'attw', tarball, '--profile', 'esm-only', '--entrypoints', ...entries);
    for (const entry of ENTRY_POINTS) expect(report).toContain(`"${entry}"`);
  });

  it('has a source map for every script and declaration, and every source that they name', () => {
    const dist = join(installed, 'dist');
    // The readers of old files are their packages' own modules, copied as they are.
    const isOurs = (name) => /\.(js|ts)$/.test(name) && !/(jschardet|xlsx)-\d/.test(name);
    const files = readdirSync(dist, { recursive: true }).filter(isOurs);
    expect(files).toContain('agent-panel.js');
    for (const file of files.map((name) => join(dist, name))) {
      expect(readFileSync(file, 'utf8'), file).toMatch(/\/\/# sourceMappingURL=\S+\s*$/);
      const { sources, sourcesContent } = readJson(`${file}.map`);
      const lost = sources.filter((name, index) => !sourcesContent?.[index] && !existsSync(join(dirname(file), name)));
      expect(lost, file).toEqual([]);
    }
  });

  it('names its custom-elements manifest, which describes both elements', () => {
    const [{ path, declarations }] = readJson(installed, readJson(installed, 'package.json').customElements).modules;
    expect(existsSync(join(installed, path))).toBe(true);
    expect(declarations.map(({ tagName }) => tagName)).toEqual(['agent-panel', 'agent-inspector']);
  });
});
