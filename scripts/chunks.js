// Which file of the module build each module goes in. Left to itself, Rollup gives the modules that two lazy parts
// share a chunk of their own, and a browser learns of that chunk only when the first has arrived.
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';

/** The index of the signals package imports its Lit helpers. Nothing here uses them, and they bring parts of Lit with them. */
export const isUnused = (id) => /signals[\\/]lib[\\/]/.test(id);

const COPY = '?ag-ui';

/** Gives the AG-UI chunk its own copy of zod. It needs most of zod, and storage, which needs little, would load all that. */
export const separateZodForAgUi = () => ({
  name: 'separate-zod-for-ag-ui',
  async resolveId(source, importer = '') {
    const isCopy = importer.endsWith(COPY);
    if (!isCopy && !(/^zod\b/.test(source) && /(@|src[\\/])ag-ui[\\/]/.test(importer))) return;
    const resolved = await this.resolve(source, importer.replace(COPY, ''));
    return { ...resolved, id: resolved.id + COPY };
  },
  load: (id) => (id.endsWith(COPY) ? readFile(id.replace(COPY, ''), 'utf8') : null),
});

/** A module and all that it imports, but for what it imports lazily. */
function closureOf(path, getModuleInfo) {
  const ids = new Set([resolve(path)]);
  for (const id of ids) {
    for (const imported of getModuleInfo(id).importedIds) if (!isUnused(imported)) ids.add(imported);
  }
  return ids;
}

/** For `manualChunks`. A first reply then needs one request, and so does storage: what both use is in the entry. */
export function chunkOf(id, { getModuleInfo }) {
  const usedBy = (path) => closureOf(path, getModuleInfo).has(id);
  const chat = usedBy('src/session/start-agent.ts') || usedBy('src/panel/transcript/transcript-view.ts');
  const storage = usedBy('src/storage/stored-threads.ts');
  if (usedBy('src/index.ts') || (chat && storage)) return 'agent-panel';
  return chat ? 'chat' : storage ? 'storage' : undefined;
}
