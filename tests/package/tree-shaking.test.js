import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { expect, it } from 'vitest';

it("leaves zod's translations and the OpenAI client out of a host's bundle", async () => {
  const { metafile } = await build({
    entryPoints: [fileURLToPath(new URL('../../src/index.ts', import.meta.url))],
    bundle: true,
    splitting: true,
    format: 'esm',
    outdir: 'unwritten',
    write: false,
    metafile: true,
  });
  const inputs = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.entries(inputs));
  const kept = inputs.filter(([, { bytesInOutput }]) => bytesInOutput).map(([path]) => path);
  expect(kept).toContainEqual(expect.stringContaining('zod/v4/mini/schemas'));
  expect(kept.filter((path) => /zod\/v4\/(locales|classic)|openai\/(client|resources)/.test(path))).toEqual([]);
});
