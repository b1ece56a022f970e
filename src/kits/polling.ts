export const sleep = (ms?: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Waits until `test` passes, for at most `ms`. It polls, because a host's state announces no change. */
export async function until(test: () => unknown, ms = 30_000): Promise<void> {
  for (const end = Date.now() + ms; !test() && Date.now() < end;) await sleep(20);
}
