// Builds each guide's example as its reader would, against the built package, into `site` in the given folder.
import { execFile } from 'node:child_process';
import { cp, mkdir, writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { angularLinker } from '../../demo/compilers/angular.js';
import { examplesOf, inProject } from './guides.js';

const STRICT = { strict: true, target: 'ES2022', module: 'Preserve', skipLibCheck: true, types: [] };

const pageOf = (root, script) => `<!doctype html>${root}<script type="module" src="${script}"></script>`;

/** Rejects with what the tool printed. */
const run = (folder, tool, ...args) =>
  promisify(execFile)(process.execPath, [inProject(`node_modules/${tool}`), ...args], { cwd: folder }).catch(
    (cause) => {
      throw new Error(`${tool}:\n${cause.stdout}${cause.stderr}`, { cause });
    },
  );

const writeConfig = (folder, config) => writeFile(`${folder}/tsconfig.json`, JSON.stringify(config));

async function bundle(folder, entry, root, options) {
  const outfile = `${folder}/site/main.js`;
  await build({ entryPoints: [`${folder}/${entry}`], outfile, bundle: true, format: 'esm', ...options });
  await writeFile(`${folder}/site/index.html`, pageOf(root, '/main.js'));
}

const BUILDS = {
  async plain(folder) {
    await cp(`${folder}/index.html`, `${folder}/site/index.html`);
    await cp(inProject('dist/agent-panel.js'), `${folder}/site/dist/agent-panel.js`);
    await cp(inProject('dist/chunks'), `${folder}/site/dist/chunks`, { recursive: true });
  },

  async vue(folder) {
    await cp(inProject('tests/hosts/types/VueTypes.vue'), `${folder}/VueTypes.vue`);
    await writeFile(`${folder}/index.html`, pageOf('<div id="app"></div>', '/main.ts'));
    await writeConfig(folder, { compilerOptions: STRICT, vueCompilerOptions: { strictTemplates: true } });
    await run(folder, 'vue-tsc/bin/vue-tsc.js', '--noEmit');
    await run(folder, 'vite/bin/vite.js', 'build', '--outDir', 'site');
  },

  async angular(folder) {
    await cp(inProject('tests/hosts/types/angular-types.ts'), `${folder}/angular-types.ts`);
    const compilerOptions = { ...STRICT, experimentalDecorators: true, rootDir: '.', outDir: 'compiled' };
    await writeConfig(folder, { compilerOptions, angularCompilerOptions: { strictTemplates: true } });
    await run(folder, '@angular/compiler-cli/bundles/src/bin/ngc.js');
    await bundle(folder, 'compiled/main.js', '<app-root></app-root>', { plugins: [angularLinker] });
  },

  async react(folder) {
    await writeConfig(folder, { compilerOptions: { ...STRICT, jsx: 'react-jsx' } });
    await run(folder, 'typescript/bin/tsc', '--noEmit');
    // StrictMode mounts twice only in development.
    await bundle(folder, 'main.tsx', '<div id="app"></div>', { define: { 'process.env.NODE_ENV': '"development"' } });
  },
};

export const GUIDES = Object.keys(BUILDS);

export async function buildGuide(guide, folder) {
  await mkdir(folder, { recursive: true });
  for (const { name, code } of examplesOf(guide).files) await writeFile(`${folder}/${name}`, code);
  await BUILDS[guide](folder);
}
