import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { expect, it } from 'vitest';

const resolveDir = fileURLToPath(new URL('../../src', import.meta.url));

it.each([
  ['kits/index', 'formPort, tablePort, routerPort'],
  ['hosts/vue-kits', 'useFormPort, useTablePort, useRouterPort'],
  ['hosts/angular-kits', 'injectFormPort, injectTablePort, injectRouterPort'],
])('the three kits of %s add under 11 kB to an app, gzipped', async (file, names) => {
  const stdin = { contents: `export { ${names} } from './${file}.ts';`, resolveDir };
  const options = { bundle: true, minify: true, format: 'esm', charset: 'utf8', packages: 'external', write: false };
  const { outputFiles } = await build({ stdin, ...options });
  expect(gzipSync(outputFiles[0].contents).length).toBeLessThan(11_000);
});
