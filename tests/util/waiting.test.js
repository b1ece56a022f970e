import { expect, onTestFinished, test, vi } from 'vitest';
import { giveWay } from '../../src/util/waiting.ts';

test('work goes on after giving way, though the host has aborted the task that began it', async () => {
  vi.stubGlobal('scheduler', { yield: () => Promise.reject(new DOMException('Aborted.', 'AbortError')) });
  onTestFinished(() => void vi.unstubAllGlobals());
  await expect(giveWay()).resolves.toBeUndefined();
});
