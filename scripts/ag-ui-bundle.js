// Bundles the one module that uses AG-UI's client, for the library, the script-tag builds and the component tests.
// That client needs most of zod. With a copy of its own, a page that only stores threads loads little of zod.
// Run as a script, this writes the library's file.
import { fileURLToPath } from 'node:url';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import { rollup } from 'rollup';
import esbuild from 'rollup-plugin-esbuild';

const inRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const SOURCE = inRoot('src/ag-ui/protocol.ts');

const bundle = () =>
  rollup({
    input: SOURCE,
    // The other folders of src stay shared.
    external: (path, importer) => importer === SOURCE && path.startsWith('../'),
    makeAbsoluteExternalsRelative: false,
    logLevel: 'silent',
    plugins: [
      // The client pins a version of rxjs of its own, and one copy is enough.
      nodeResolve({
        browser: true,
        dedupe: ['rxjs'],
        exportConditions: ['production'],
        ignoreSideEffectsForRoot: true,
      }),
      esbuild({ target: 'es2022' }),
    ],
  });

/** The bundle and its source map, to stand in for the module at `path`. Undefined for any other module. */
export async function loadAgUiBundle(path) {
  if (path !== SOURCE) return;
  const { output } = await (await bundle()).generate({ dir: inRoot('src/ag-ui'), sourcemap: 'hidden' });
  return { code: output[0].code, map: output[0].map };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  await (await bundle()).write({ dir: inRoot('dist/lib/ag-ui'), sourcemap: true });
}
