// Builds the demo into demo/dist: the server, and under public/ each page at the path where it is served.
import { cp, rm } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { angularPlugins } from './compilers/angular.js';
import { vuePlugin } from './compilers/vue.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** `folder` holds a page's index.html; `script`, if it has one, is bundled to main.js beside it. */
const PAGES = [
  { path: '', folder: 'plain', script: 'main.ts' },
  { path: 'vue', folder: 'vue', script: 'main.ts', plugins: [vuePlugin] },
  { path: 'angular', folder: 'angular', script: 'main.ts', plugins: angularPlugins(here('angular/tsconfig.json')) },
  { path: 'admin', folder: 'admin', script: 'main.ts', plugins: [vuePlugin] },
  { path: 'synth', folder: 'synth', script: 'main.ts' },
  { path: 'headless', folder: 'headless', script: 'main.ts' },
  { path: 'orders', folder: 'orders' },
];

// Without tsconfig.json and its `paths`, "agent-panel" means the built package, as it does for any other host.
const common = { bundle: true, format: 'esm', target: 'es2022', sourcemap: true, tsconfigRaw: {}, logLevel: 'warning' };

async function buildPage({ path, folder, script, plugins = [] }) {
  const outdir = here(`dist/public/${path}`);
  await cp(here(`${folder}/index.html`), `${outdir}/index.html`);
  if (!script) return;
  const entryPoints = { main: here(`${folder}/${script}`) };
  await build({ ...common, entryPoints, outdir, minify: true, splitting: true, plugins });
}

await rm(here('dist'), { recursive: true, force: true });
await Promise.all([
  ...PAGES.map(buildPage),
  build({
    ...common,
    entryPoints: { language: here('shared/language/switch.ts') },
    outdir: here('dist/public'),
    format: 'iife',
  }),
  cp(here('classic/public'), here('dist/public/classic'), { recursive: true }),
  cp(here('shared/view/icon.svg'), here('dist/public/icon.svg')),
  build({
    ...common,
    entryPoints: ['workbench', 'headless'].map((name) => here(`shared/styles/${name}.css`)),
    outdir: here('dist/public'),
    minify: true,
  }),
  build({
    ...common,
    entryPoints: { server: here('server/main.ts') },
    outdir: here('dist'),
    platform: 'node',
    packages: 'external',
  }),
]);
