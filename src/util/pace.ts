/** Milliseconds of work after which the page gets a turn. */
const SLICE = 10;

/** Lets the page draw and take input. A hidden tab holds timers back, and does not hold messages back. */
export const nextTask = (): Promise<void> =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });

/** Returns a function to await at each round of a long loop. Now and then, it lets the page draw and take input. */
export function pacer(): () => Promise<void> | undefined {
  let began = performance.now();
  return () =>
    performance.now() - began < SLICE ? undefined : nextTask().then(() => void (began = performance.now()));
}
