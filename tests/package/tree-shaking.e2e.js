import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { expect, it } from 'vitest';

it("leaves zod's translations and the OpenAI client out of what a host loads without AG-UI", async () => {
  const { metafile } = await build({
    entryPoints: [fileURLToPath(new URL('../../dist/lib/index.js', import.meta.url))],
    bundle: true,
    splitting: true,
    format: 'esm',
    outdir: 'unwritten',
    write: false,
    metafile: true,
  });
  const { outputs } = metafile;
  // AG-UI's own client needs the whole of zod.
  const loaded = new Set(
    Object.keys(outputs).filter((path) => /^dist\/lib\/(?!ag-ui)/.test(outputs[path].entryPoint ?? '')),
  );
  for (const path of loaded) {
    for (const imported of outputs[path].imports) if (imported.kind === 'import-statement') loaded.add(imported.path);
  }
  const inputs = [...loaded].flatMap((path) => Object.entries(outputs[path].inputs));
  const kept = inputs.filter(([, { bytesInOutput }]) => bytesInOutput).map(([path]) => path);
  expect(kept).toContainEqual(expect.stringContaining('zod/v4/mini/schemas'));
  expect(kept.filter((path) => /zod\/v4\/(locales|classic)|openai\/(client|resources)/.test(path))).toEqual([]);
});
