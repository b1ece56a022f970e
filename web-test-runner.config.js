import { resolve } from 'node:path';
import { esbuildPlugin } from '@web/dev-server-esbuild';
import { loadAgUiBundle } from './scripts/ag-ui-bundle.js';
import { launchersFor } from './scripts/engines.js';

const bundledAgUi = { name: 'ag-ui', serve: async ({ path }) => (await loadAgUiBundle(resolve(`.${path}`)))?.code };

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
