import { Refusal } from './refusal.js';

const MINUTE = 60_000;

/** Lets each caller make `perMinute` requests at once, and earn them back evenly over a minute. Throws past that. */
export function rateLimiter(perMinute: number): (caller: string) => void {
  const buckets = new Map<string, { left: number; at: number }>();

  return (caller) => {
    const now = performance.now();
    // The map is in order of last use, and a bucket left alone for a minute is full again.
    for (const [name, { at }] of buckets) {
      if (now - at < MINUTE) break;
      buckets.delete(name);
    }
    const last = buckets.get(caller);
    const left = last ? Math.min(perMinute, last.left + ((now - last.at) * perMinute) / MINUTE) : perMinute;
    if (left < 1) {
      const seconds = Math.ceil(((1 - left) * 60) / perMinute);
      const message = `More than the limit of ${perMinute} requests a minute. Try again in ${seconds} s.`;
      throw new Refusal(429, 'rate_limit_exceeded', message, { 'retry-after': String(seconds) });
    }
    buckets.delete(caller);
    buckets.set(caller, { left: left - 1, at: now });
  };
}
