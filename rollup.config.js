// The two script-tag builds. Bundlers get dist/lib, which tsc writes.
import { rmSync } from 'node:fs';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import esbuild from 'rollup-plugin-esbuild';
import { loadAgUiBundle } from './scripts/ag-ui-bundle.js';
import { asciiOnly } from './scripts/ascii-only.js';
import { chunkOf, fetchSharedAtOnce, isUnused } from './scripts/chunks.js';
import { SCRIPT_URL_INTRO, separateLibraries } from './scripts/separate-libraries.js';
import { minifyCode, minifyHtml, minifyStyles } from './scripts/minify.js';

rmSync('dist/chunks', { recursive: true, force: true });

const shared = { sourcemap: true, generatedCode: 'es2015' };

export default {
  input: 'src/index.ts',
  // Lazy chunks import what they share from the entry itself, which saves a request before the panel shows.
  preserveEntrySignatures: 'allow-extension',
  treeshake: { moduleSideEffects: (id) => !isUnused(id) },
  plugins: [
    { name: 'ag-ui', load: loadAgUiBundle },
    separateLibraries(),
    nodeResolve({ browser: true, exportConditions: ['production'], ignoreSideEffectsForRoot: true }),
    minifyStyles(),
    esbuild({ target: 'es2022' }),
    minifyHtml(),
  ],
  output: [
    {
      ...shared,
      dir: 'dist',
      format: 'es',
      entryFileNames: 'agent-panel.js',
      chunkFileNames: 'chunks/[name]-[hash].js',
      manualChunks: chunkOf,
      plugins: [fetchSharedAtOnce(), minifyCode()],
    },
    {
      ...shared,
      file: 'dist/agent-panel.iife.js',
      format: 'iife',
      name: 'AgentPanel',
      inlineDynamicImports: true,
      intro: SCRIPT_URL_INTRO,
      plugins: [asciiOnly(), minifyCode({ asciiOnly: true })],
    },
  ],
};
