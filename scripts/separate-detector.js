// Keeps the encoding detector out of both script-tag builds. It is larger than all the rest, and few pages need it.
import { readFile } from 'node:fs/promises';

const PACKAGE = new URL('../node_modules/jschardet/', import.meta.url);
const { version } = JSON.parse(await readFile(new URL('package.json', PACKAGE)));
const FILE = `jschardet-${version}.js`;

/** The single-file build has no `import.meta`, and a script from another origin cannot import a relative path. */
export const SCRIPT_URL_INTRO = 'var agentPanelScript = globalThis.document?.currentScript?.src;';

export const separateDetector = () => ({
  name: 'separate-detector',
  resolveId: (source) => (source === 'jschardet' ? { id: source, external: true } : null),
  renderChunk(code, _, { format }) {
    if (!code.includes("import('jschardet')")) return null;
    const url = format === 'es' ? `'./${FILE}'` : `new URL('chunks/${FILE}', agentPanelScript || location.href).href`;
    return { code: code.replace("import('jschardet')", `import(${url})`), map: null };
  },
  async generateBundle({ format }) {
    const source = await readFile(new URL('dist/jschardet.esm.min.js', PACKAGE));
    if (format === 'es') this.emitFile({ type: 'asset', fileName: `chunks/${FILE}`, source });
  },
});
