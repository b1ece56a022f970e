/** Timers that fire only when told to. A reload clears them, as closing a page does. */
export function fakeClock() {
  const timers = new Map();
  let lastId = 0;
  const clock = {
    now: 0,
    setTimeout(fire, delay = 0) {
      timers.set(++lastId, { fire, at: clock.now + delay });
      return lastId;
    },
    clearTimeout: (id) => void timers.delete(id),
    clear: () => timers.clear(),
    /** Fires the next timer that is due by `deadline`. False if there is none. */
    step(deadline) {
      let next;
      for (const entry of timers) if (entry[1].at < (next?.[1].at ?? deadline + 1)) next = entry;
      clock.now = next?.[1].at ?? deadline;
      if (!next) return false;
      timers.delete(next[0]);
      next[1].fire();
      return true;
    },
  };
  return clock;
}

export const sleep = (delay) => new Promise((resolve) => setTimeout(resolve, delay));

/** Resolves once every promise chain has run as far as it can. */
export const settled = () => new Promise((resolve) => setImmediate(resolve));
