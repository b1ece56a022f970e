// Bundles the one module of dist/lib that uses AG-UI's client, which needs the whole of zod. Storage needs little of it,
// but a host's bundler would have both share one copy, and every page with a stored thread would load all of it.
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
      name: 'leave-shared-modules',
      setup: (builder) =>
        builder.onResolve({ filter: /^(\.\.\/|rxjs$|fast-json-patch$)/ }, ({ path, importer }) =>
          importer.endsWith('protocol.ts') ? { path, external: true } : undefined,
        ),
    },
  ],
});
