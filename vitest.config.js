import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const src = fileURLToPath(new URL('src', import.meta.url));
// The demo imports the package by name; under test, that name means the source.
const alias = [
  { find: /^agent-panel\/(port|kits|server|testing)$/, replacement: `${src}/$1/index.ts` },
  { find: 'agent-panel/headless', replacement: `${src}/session/index.ts` },
  { find: 'agent-panel/langgraph', replacement: `${src}/server/langgraph/index.ts` },
];

export default defineConfig({
  test: {
    // The default leaves a core idle, which is half of a small machine.
    maxWorkers: Math.min(availableParallelism(), 8),
    reporters: 'dot',
    projects: [
      {
        resolve: { alias },
        test: {
          name: 'unit',
          include: ['tests/**/*.test.js'],
          // A worker loads each package once. The set-up file keeps the test files apart.
          isolate: false,
          setupFiles: 'tests/support/fresh-modules.js',
          testTimeout: 30_000,
        },
      },
      {
        resolve: { alias },
        test: {
          name: 'e2e',
          include: ['tests/**/*.e2e.js'],
          // A worker loads Playwright and the demo's server once, for all of its files.
          isolate: false,
          testTimeout: 90_000,
          hookTimeout: 90_000,
          expect: { poll: { timeout: 20_000 } },
        },
      },
      {
        test: {
          name: 'package',
          include: ['tests/**/*.package.js'],
          globalSetup: 'tests/package/setup.js',
          fileParallelism: false,
          testTimeout: 300_000,
          hookTimeout: 900_000,
        },
      },
      {
        resolve: { alias },
        test: { name: 'postgres', include: ['tests/**/*.postgres.js'], testTimeout: 90_000, hookTimeout: 90_000 },
      },
      {
        resolve: { alias },
        test: {
          name: 'model',
          include: ['tests/**/*.model.js'],
          testTimeout: 180_000,
          // The first run downloads and converts the model.
          hookTimeout: 600_000,
          expect: { poll: { timeout: 60_000 } },
        },
      },
    ],
  },
});
