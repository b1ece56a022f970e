import { vi } from 'vitest';

const realTimeout = setTimeout;

/** Resolves like `work`. Meanwhile the pauses between a kit's attempts to read a record back are cut short. */
export async function withoutWaiting(work) {
  const shortened = vi
    .spyOn(globalThis, 'setTimeout')
    .mockImplementation((then, ms) => realTimeout(then, [300, 700, 2000].includes(ms) ? 20 : ms));
  try {
    return await work;
  } finally {
    shortened.mockRestore();
  }
}
