// Keeps the readers of old files out of both script-tag builds. They are larger than all the rest, and few files need them.
import { readFileSync } from 'node:fs';

/** Each is one module that imports nothing, so it is copied as it is. */
const LIBRARIES = Object.entries({ jschardet: 'dist/jschardet.esm.min.js', '@e965/xlsx': 'xlsx.mjs' }).map(
  ([name, path]) => {
    const read = (file) => readFileSync(new URL(`../node_modules/${name}/${file}`, import.meta.url));
    const file = `${name.split('/').at(-1)}-${JSON.parse(read('package.json')).version}.js`;
    return { name, file, source: () => read(path) };
  },
);

/** The single-file build has no `import.meta`, and a script from another origin cannot import a relative path. */
export const SCRIPT_URL_INTRO = 'var agentPanelScript = globalThis.document?.currentScript?.src;';

export const separateLibraries = () => ({
  name: 'separate-libraries',
  resolveId: (source) => (LIBRARIES.some(({ name }) => name === source) ? { id: source, external: true } : null),
  renderChunk(code, _, { format }) {
    let changed = code;
    for (const { name, file } of LIBRARIES) {
      const url = format === 'es' ? `'./${file}'` : `new URL('chunks/${file}', agentPanelScript || location.href).href`;
      changed = changed.replace(`import('${name}')`, `import(${url})`);
    }
    return changed === code ? null : { code: changed, map: null };
  },
  generateBundle({ format }) {
    if (format !== 'es') return;
    for (const { file, source } of LIBRARIES)
      this.emitFile({ type: 'asset', fileName: `chunks/${file}`, source: source() });
  },
});
