import { build } from 'esbuild';
import { expect, it } from 'vitest';
import { createSSRApp, h } from 'vue';
import { renderToString } from 'vue/server-renderer';
import { usePort } from '../../src/hosts/vue.ts';
import { inProject } from './guides.js';

it.each([
  ['vue', 'usePort', ['vue']],
  ['angular', 'injectPort', ['@angular/core', 'rxjs']],
])('agent-panel/%s gives %s with only its framework and the protocol', async (name, member, packages) => {
  const stdin = { contents: `export { ${member} } from './${name}.ts';`, resolveDir: inProject('src/hosts') };
  const options = { bundle: true, format: 'esm', packages: 'external', write: false, metafile: true };
  const { metafile } = await build({ stdin, ...options, splitting: true, outdir: 'out' });
  const { imports, inputs } = metafile.outputs['out/stdin.js'];
  const bundled = Object.keys(inputs).filter((path) => inputs[path].bytesInOutput);
  expect([...new Set(imports.filter(({ external }) => external).map(({ path }) => path))]).toEqual(packages);
  expect(bundled).toContain(`src/hosts/${name}-port.ts`);
  expect(bundled.filter((path) => !/^src\/(port\/|hosts\/\w+(-port)?\.ts)/.test(path))).toEqual([]);
});

it('renders a Vue component with a port on the server', async () => {
  function setup() {
    usePort({ name: 'profile', description: 'A profile.', inspect: () => ({}), actions: {} });
    return () => h('agent-panel', { endpoint: '/v1' });
  }
  expect(await renderToString(createSSRApp({ setup }))).toBe('<agent-panel endpoint="/v1"></agent-panel>');
});
