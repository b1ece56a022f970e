// Waits for the data of ports that say that they are loading.
import { waitUpTo } from '../util/waiting.js';
import { isLoading } from './describe.js';
import type { Target } from './target.js';

const LOADING_WAIT = 5000;
const POLL = 25;

/** Targets that have been waited for in vain. One load must not hold up every later step. */
const givenUp = new WeakSet<Target>();

/** Lets `ms` pass, or less if `signal` aborts. */
export const pause = (ms: number, signal?: AbortSignal): Promise<unknown> =>
  waitUpTo(new Promise(() => {}), ms, signal);

/** Resolves to true once none of `targets` is loading, or to false after `limit` milliseconds or an abort. */
export async function untilLoaded(targets: Target[], limit: number, signal?: AbortSignal): Promise<boolean> {
  const deadline = Date.now() + limit;
  // A hidden tab stretches timers, and a test's clock may leave the date alone, so both are counted.
  for (let waited = 0; targets.some(isLoading); waited += POLL) {
    if (waited >= limit || Date.now() >= deadline || signal?.aborted) return false;
    await pause(POLL, signal);
  }
  return true;
}

/** Waits for up to five seconds while any of `targets` is loading. Returns no promise if there is nothing to wait for. */
export function waitForData(targets: Target[], signal?: AbortSignal): Promise<void> | undefined {
  const loading = targets.filter((target) => (isLoading(target) ? !givenUp.has(target) : void givenUp.delete(target)));
  if (!loading.length) return;
  return untilLoaded(loading, LOADING_WAIT, signal).then(() => {
    if (!signal?.aborted) for (const target of loading.filter(isLoading)) givenUp.add(target);
  });
}

/** The same, after an action that may have started a new load. A framework's watcher starts one a moment later. */
export async function waitForNewData(targets: Target[], signal?: AbortSignal): Promise<void> {
  for (const target of targets) givenUp.delete(target);
  await pause(0, signal);
  await waitForData(targets, signal);
}
