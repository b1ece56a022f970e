// Which file of the module build each module goes in. Left to itself, Rollup makes many small chunks, which compress
// badly.
import { resolve } from 'node:path';

/** The index of the signals package imports its Lit helpers. Nothing here uses them, and they bring parts of Lit with them. */
export const isUnused = (id) => /signals[\\/]lib[\\/]/.test(id);

/** A module and all that it imports, but for what it imports lazily. */
function closureOf(path, getModuleInfo) {
  const ids = new Set([resolve(path)]);
  for (const id of ids) {
    for (const imported of getModuleInfo(id).importedIds) if (!isUnused(imported)) ids.add(imported);
  }
  return ids;
}

/** The parts that a page loads one after another, each with the modules that it starts from. */
const STAGES = {
  'agent-panel': ['index.ts'],
  chat: ['session/start-agent.ts', 'panel/transcript/transcript-view.ts'],
  calls: ['session/call-code.ts', 'panel/cards/cards.ts'],
};

/** These load with or without a chat, and must not bring one with them. */
const STORAGE = 'session/thread-opener.ts';
const MARKED_FORMS = 'kits/form/marked-forms.ts';

/** For `manualChunks`. A module goes in the first stage that uses it, or in a chunk that the stage shares. */
export function chunkOf(id, { getModuleInfo }) {
  const usedBy = (path) => closureOf(`src/${path}`, getModuleInfo).has(id);
  const stage = Object.keys(STAGES).find((name) => STAGES[name].some(usedBy));
  if (!stage) return usedBy(STORAGE) ? 'storage' : undefined;
  return stage !== 'agent-panel' && [STORAGE, MARKED_FORMS].some(usedBy) ? `shared-with-${stage}` : stage;
}

/** Asks for a stage's or storage's shared chunks together with it. A browser would learn of them only from that chunk. */
export const fetchSharedAtOnce = () => ({
  name: 'fetch-shared-at-once',
  renderDynamicImport({ chunk, targetChunk, getTargetChunkImports }) {
    if (!chunk.isEntry || !(targetChunk?.name in STAGES || targetChunk?.name === 'storage')) return null;
    const shared = getTargetChunkImports().filter((other) => other.chunk?.name.startsWith('shared-with-'));
    const imports = shared.map(({ resolvedImportPath }) => `import(${resolvedImportPath})`);
    return { left: 'Promise.all([import(', right: `),${imports}]).then((all) => all[0])` };
  },
});
