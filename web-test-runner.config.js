import { esbuildPlugin } from '@web/dev-server-esbuild';
import { build } from 'esbuild';
import { launchersFor } from './scripts/engines.js';

/** AG-UI's client depends on CommonJS packages, which a browser cannot import unbundled. */
const bundledAgUi = {
  name: 'bundled-ag-ui',
  async serve({ path }) {
    if (path !== '/src/ag-ui/protocol.ts') return;
    const external = ['../models/faults.js', '../util/json.js'];
    const options = { entryPoints: [`.${path}`], external, bundle: true, minify: true, format: 'esm', write: false };
    return (await build(options)).outputFiles[0].text;
  },
};

export default {
  files: 'tests/**/*.browser.js',
  hostname: '127.0.0.1',
  nodeResolve: { browser: true, exportConditions: ['production'] },
  plugins: [bundledAgUi, esbuildPlugin({ ts: true, tsconfig: 'tsconfig.json' })],
  browsers: launchersFor(process.env.ENGINES?.trim() || 'chromium'),
  concurrentBrowsers: 1,
  // A page in the background gets no frames and no focus.
  concurrency: 1,
  browserStartTimeout: 120_000,
  testsStartTimeout: 120_000,
  testsFinishTimeout: 600_000,
  testFramework: { config: { timeout: 30_000 } },
};
