// The admin demo's TypeScript, bundled for Node.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const MODULES = [
  'admin/api',
  'admin/assistant',
  'admin/paged-list',
  'admin/user',
  'admin/users-store',
  'eval/admin-bench',
  'eval/score',
  'eval/tasks/admin',
  'server/model',
];
const folder = new URL('../../demo/', import.meta.url);
const bundle = new URL('dist/bench-tasks.js', folder);

await build({
  stdin: {
    contents: MODULES.map((name) => `export * from './${name}.ts';`).join('\n'),
    resolveDir: fileURLToPath(folder),
  },
  outfile: fileURLToPath(bundle),
  bundle: true,
  platform: 'node',
  format: 'esm',
  packages: 'external',
});

export const demo = await import(bundle);
