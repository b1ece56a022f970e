// Loads the simulation as one bundle, which runs faster than under the test runner and can have a guard taken out.
import { build } from 'esbuild';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

/** The source of a guard's file without the guard. Throws if the file does not hold the guard's text exactly once. */
export function sourceWithout({ name, file, from, to }) {
  const parts = readFileSync(join(root, 'src', file), 'utf8').split(from);
  if (parts.length !== 2)
    throw new Error(`Update "${name}" in scripts/guard-list.js. src/${file} must hold this exactly once: ${from}`);
  return parts.join(to);
}

/** Resolves to the exports of the simulation's `play.js`. Bundles share their packages, which load only once. */
export async function loadSimulation(guard) {
  function setup(bundler) {
    bundler.onResolve({ filter: /^[@a-z]/ }, ({ path, kind }) =>
      kind === 'entry-point' ? undefined : { path: import.meta.resolve(path), external: true },
    );
    if (!guard) return;
    const filter = new RegExp(`src.${guard.file.replaceAll('/', '.')}$`);
    bundler.onLoad({ filter }, () => ({ contents: sourceWithout(guard), loader: 'ts' }));
  }
  const { outputFiles } = await build({
    entryPoints: [join(root, 'tests/agent/simulation/play.js')],
    bundle: true,
    write: false,
    format: 'esm',
    logLevel: 'error',
    plugins: [{ name: 'simulation', setup }],
  });
  const code = `${outputFiles[0].text}\n//# sourceURL=simulation.js`;
  return import(`data:text/javascript;base64,${Buffer.from(code).toString('base64')}`);
}
