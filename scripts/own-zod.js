// Bundles the one module of dist/lib that uses AG-UI's client, which needs the whole of zod. Storage needs little of it,
// but a host's bundler would have both share one copy, and every page with a stored thread would load all of it.
import { readFile } from 'node:fs/promises';
import { build } from 'esbuild';

const file = 'dist/lib/ag-ui/protocol.js';

await build({
  entryPoints: ['src/ag-ui/protocol.ts'],
  outfile: file,
  bundle: true,
  format: 'esm',
  target: 'es2022',
  sourcemap: true,
  plugins: [
    {
      // Their maps name sources that they do not hold.
      name: 'drop-ag-ui-maps',
      setup: (builder) =>
        builder.onLoad({ filter: /@ag-ui.*\.mjs$/ }, async ({ path }) => ({
          contents: (await readFile(path, 'utf8')).replace(/^\/\/# sourceMappingURL=.*/m, ''),
        })),
    },
    {
      name: 'leave-shared-modules',
      setup: (builder) =>
        builder.onResolve({ filter: /^(\.\.\/|rxjs$|fast-json-patch$)/ }, ({ path, importer }) =>
          importer.endsWith('protocol.ts') ? { path, external: true } : undefined,
        ),
    },
  ],
});
