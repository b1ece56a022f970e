/** Settles like `work`, or rejects with the signal's reason as soon as it aborts. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** `setTimeout` fires at once for anything longer. */
const LONGEST = 2 ** 31 - 1;

/** What `work` resolves to, or `undefined` if `ms` pass or `signal` aborts first. Leaves no timer behind. */
export function waitUpTo<T>(work: Promise<T>, ms: number, signal?: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => {
      cleanUp();
      resolve(undefined);
    };
    const timer = setTimeout(giveUp, Math.min(ms, LONGEST));
    const cleanUp = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', giveUp);
    };
    signal?.addEventListener('abort', giveUp);
    if (signal?.aborted) giveUp();
    void work.then(resolve, reject).finally(cleanUp);
  });
}

/**
 * Lets the page draw and take input, where the browser offers that. A timer would be held back in a hidden tab. It never
 * rejects, although `yield` does when a host aborts the task that called us.
 */
export const giveWay = async (): Promise<void> => globalThis.scheduler?.yield?.().catch(() => {});
