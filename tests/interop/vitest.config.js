import { defineConfig } from 'vitest/config';

// The first run installs the servers, within the hook's time.
export default defineConfig({
  test: { include: ['tests/interop/*.interop.js'], testTimeout: 60_000, hookTimeout: 600_000 },
});
