import { build } from 'esbuild';
import { expect, it } from 'vitest';
import { createSSRApp, h } from 'vue';
import { renderToString } from 'vue/server-renderer';
import { usePort } from '../../src/hosts/vue.ts';
import { inProject } from './guides.js';

it.each([
  ['vue', ['vue']],
  ['angular', ['@angular/core', 'rxjs']],
])('agent-panel/%s loads only its framework and the protocol', async (name, packages) => {
  const entryPoints = [inProject(`src/hosts/${name}.ts`)];
  const options = { bundle: true, format: 'esm', packages: 'external', write: false, metafile: true };
  const { metafile } = await build({ entryPoints, ...options });
  expect(Object.values(metafile.outputs)[0].imports.map(({ path }) => path)).toEqual(packages);
  expect(Object.keys(metafile.inputs).filter((path) => !path.includes('src/port/'))).toHaveLength(1);
});

it('renders a Vue component with a port on the server', async () => {
  function setup() {
    usePort({ name: 'profile', description: 'A profile.', inspect: () => ({}), actions: {} });
    return () => h('agent-panel', { endpoint: '/v1' });
  }
  expect(await renderToString(createSSRApp({ setup }))).toBe('<agent-panel endpoint="/v1"></agent-panel>');
});
