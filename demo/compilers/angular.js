import { createHash } from 'node:crypto';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { normalize } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createCompilerHost, formatDiagnostics, performCompilation, readConfiguration } from '@angular/compiler-cli';

const CACHE = fileURLToPath(new URL('../../node_modules/.cache/angular-linker', import.meta.url));

// A component that is compiled by itself looks up what an imported NgModule exports at run time, so that list is kept.
const LINKER = { linkerJitMode: true };

/** Runs Angular's ahead-of-time compiler, and returns the JavaScript for each source file. */
function compile(tsconfig) {
  // Each file by itself, as esbuild reads the rest, which halves the time. `npm run typecheck` compiles the whole.
  const byFile = { compilationMode: 'experimental-local', isolatedModules: true, noResolve: true, noCheck: true };
  const { rootNames, options } = readConfiguration(tsconfig, { ...byFile, noEmit: false });
  const output = new Map();
  const host = createCompilerHost({ options });
  host.writeFile = (_name, text, _mark, _onError, [source]) => output.set(normalize(source.fileName), text);
  const { diagnostics } = performCompilation({ rootNames, options, host, gatherDiagnostics: () => [] });
  if (diagnostics.length > 0) throw new Error(formatDiagnostics(diagnostics));
  return output;
}

/** Angular's packages are published half compiled. Finishing them is slow, so the result is kept by content. */
async function link(path) {
  const source = await readFile(path, 'utf8');
  if (!source.includes('ɵɵngDeclare')) return source;
  const kept = `${CACHE}/${createHash('sha256')
    .update(JSON.stringify(LINKER) + source)
    .digest('hex')}.js`;
  const earlier = await readFile(kept, 'utf8').catch(() => undefined);
  if (earlier) return earlier;

  const { transformAsync } = await import('@babel/core');
  const { default: linker } = await import('@angular/compiler-cli/linker/babel');
  const options = {
    filename: path,
    plugins: [[linker, LINKER]],
    configFile: false,
    babelrc: false,
    inputSourceMap: false,
  };
  const { code } = await transformAsync(source, { ...options, compact: true });
  await mkdir(CACHE, { recursive: true });
  // Renamed into place, so that a build that is interrupted leaves no half of a file.
  await writeFile(`${kept}.${process.pid}`, code);
  await rename(`${kept}.${process.pid}`, kept);
  return code;
}

/** An esbuild plugin for an app that ngc has compiled already. */
export const angularLinker = {
  name: 'angular-linker',
  setup(build) {
    build.initialOptions.define = { ngDevMode: 'false', ngJitMode: 'false', ngServerMode: 'false' };
    build.onLoad({ filter: /@angular[\\/].*\.mjs$/ }, async ({ path }) => ({ contents: await link(path) }));
  },
};

/** The esbuild plugins for the source of the Angular app that `tsconfig` describes. */
export const angularPlugins = (tsconfig) => [
  angularLinker,
  {
    name: 'angular',
    setup(build) {
      const compiled = compile(tsconfig);
      build.onLoad({ filter: /\.ts$/ }, ({ path }) => ({ contents: compiled.get(path) }));
    },
  },
];
