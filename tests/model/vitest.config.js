import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/model/*.model.js'],
    testTimeout: 120_000,
    // The first run downloads and converts the model.
    hookTimeout: 600_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
