// Interleaves replies, throwing, slow and hanging actions, user edits, remounts, key changes, approvals, Stop, network
// faults, trims and reloads. CASES and SEED in the environment choose how many cases, and which.
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cases } from './simulation/cases.js';
import { fakeClock } from './simulation/clock.js';
import { simulate } from './simulation/simulate.js';

const numRuns = Number(process.env.CASES ?? 500);
const seed = Number(process.env.SEED ?? 1);

/** A run that never met one of these has not shown what it claims to. */
const SITUATIONS = [
  ...['done', 'pending', 'failed', 'unknown', 'timeout', 'stopped', 'interrupted'].map((end) => `receipt ${end}`),
  ...['target_gone', 'unknown_action', 'unavailable', 'invalid_input'].map((code) => `receipt ${code}`),
  ...['conflict', 'declined', 'cancelled', 'skipped'].map((code) => `receipt ${code}`),
  ...['late-end done', 'late-end failed', 'undo done', 'trim tokens', 'trim messages', 'trim provider'],
  ...['approval-request confirm', 'approval-request repeat', 'approval-request undo', 'retry', 'run-end failed'],
];

const situationOf = ({ type, receipt, why, status }) =>
  [type, receipt?.code ?? receipt?.status ?? why ?? status].join(' ').trim();

test(
  'requests are valid, no call runs twice or on another instance, receipts are true, and the loop returns to idle',
  { timeout: 60_000 + numRuns * 200 },
  async () => {
    const clock = fakeClock();
    const { random } = Math;
    vi.stubGlobal('setTimeout', clock.setTimeout);
    vi.stubGlobal('clearTimeout', clock.clearTimeout);
    // The transport's jitter would make a case differ between runs.
    Math.random = () => 0.5;
    onTestFinished(() => {
      vi.unstubAllGlobals();
      Math.random = random;
    });

    const met = {};
    let passed = 0;
    const property = fc.asyncProperty(cases, async (plan) => {
      const { faults, events } = await simulate(plan, clock);
      for (const situation of events.map(situationOf)) met[situation] = (met[situation] ?? 0) + 1;
      if (faults.length) throw new Error(`Broken invariant: ${faults[0]}`);
      if (++passed % 5000 === 0) process.stdout.write(`${passed} cases passed\n`);
    });
    await fc.assert(property, { numRuns, seed, endOnFailure: 'NO_SHRINK' in process.env, includeErrorInReport: true });

    if (process.env.CASES) process.stdout.write(`${numRuns} cases from seed ${seed} met: ${JSON.stringify(met)}\n`);
    expect(SITUATIONS.filter((situation) => !met[situation])).toEqual([]);
  },
);
