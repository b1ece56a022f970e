// What the package's other entry points add to a host's bundle, by esbuild, in bytes at gzip -9.
import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';

const LIB = fileURLToPath(new URL('../dist/lib', import.meta.url));

/** Bundles `names` from `file`. Returns a function that weighs the entry together with the given lazy modules. */
function bundle(file, names) {
  const { outputFiles, metafile } = buildSync({
    stdin: { contents: `export ${names} from './${file}';`, resolveDir: LIB },
    absWorkingDir: LIB,
    outdir: 'out',
    format: 'esm',
    charset: 'utf8',
    ...{ bundle: true, splitting: true, minify: true, metafile: true, write: false },
  });
  const contents = new Map(outputFiles.map((output) => [relative(LIB, output.path), output.contents]));
  const outputs = Object.entries(metafile.outputs);
  return (...lazy) => {
    const paths = new Set(
      ['<stdin>', ...lazy].map((root) => outputs.find(([, { entryPoint }]) => entryPoint === root)[0]),
    );
    for (const path of paths) {
      for (const other of metafile.outputs[path].imports) if (other.kind === 'import-statement') paths.add(other.path);
    }
    return [...paths].reduce((sum, path) => sum + gzipSync(contents.get(path), { level: 9 }).length, 0);
  };
}

export function weighBundles() {
  const headless = bundle('session/index.js', '{ createSession }');
  const kit = (name) => bundle('kits/index.js', `{ ${name} }`)();
  return {
    port: bundle('port/index.js', '*')(),
    headlessReply: headless('session/start-agent.js'),
    headlessAction: headless('session/start-agent.js', 'session/call-code.js', 'calls/json-schema.js'),
    formPort: kit('formPort'),
    tablePort: kit('tablePort'),
    routerPort: kit('routerPort'),
  };
}
