// Plays numbered cases. A case's number is its seed, so any one can be played again alone.
import fc from 'fast-check';
import { cases } from './cases.js';
import { fakeClock } from './clock.js';
import { RARE_CASES } from './rare-cases.js';
import { simulate } from './simulate.js';

const FIRST_CASE = -RARE_CASES.length;
const casesOf = (seed) => (seed < 0 ? fc.constant(RARE_CASES[-seed - 1]) : cases);
const parametersOf = (seed) => ({ seed, numRuns: 1, unbiased: true });

/** Takes time and chance away from the product while `work` runs. */
async function withFakeClock(work) {
  const clock = fakeClock();
  let state;
  const replace = (owner, fields) => {
    const real = Object.fromEntries(Object.keys(fields).map((name) => [name, owner[name]]));
    Object.assign(owner, fields);
    return () => Object.assign(owner, real);
  };
  const restorers = [
    replace(globalThis, { setTimeout: clock.setTimeout, clearTimeout: clock.clearTimeout }),
    replace(Date, { now: () => clock.now }),
    replace(Math, { random: () => 0.5 }),
    replace(crypto, { getRandomValues: (values) => values.map(() => (state = (state * 48_271) % 2_147_483_647)) }),
    // Finding the time zone and the weekday would take a tenth of each case.
    replace(Intl, { DateTimeFormat: () => ({ resolvedOptions: () => ({ timeZone: 'UTC', locale: 'en' }) }) }),
    replace(Date.prototype, { toLocaleDateString: () => 'Thursday' }),
    // Every abort makes an error, and its stack costs more than the rest of it.
    replace(Error, { stackTraceLimit: 0 }),
  ];
  try {
    return await work((plan) => {
      clock.now = 0;
      state = 1;
      return simulate(plan, clock);
    });
  } finally {
    for (const restore of restorers) restore();
  }
}

/** Resolves to the first of `count` cases that breaks an invariant, as `{seed, fault}`. `onPass` gets the others' events. */
export const firstFailure = ({ from = FIRST_CASE, count, onPass }) =>
  withFakeClock(async (play) => {
    for (let seed = from; seed < from + count; seed++) {
      const [plan] = fc.sample(casesOf(seed), parametersOf(seed));
      const { faults, events } = await play(plan);
      if (faults.length) return { seed, fault: faults[0] };
      onPass?.(events);
    }
  });

/** Describes the smallest form of a failing case that still fails. */
export const explain = (seed) =>
  withFakeClock(async (play) => {
    const holds = fc.asyncProperty(casesOf(seed), async (plan) => !(await play(plan)).faults.length);
    const [plan] = (await fc.check(holds, parametersOf(seed))).counterexample;
    return `Case ${seed}: ${(await play(plan)).faults[0]}\n${JSON.stringify(plan)}`;
  });
