// The first cases of the simulation. `node scripts/simulate.js` plays more of them.
import { expect, test } from 'vitest';
import { GUARDS } from '../../scripts/guard-list.js';
import { loadSimulation, sourceWithout } from '../../scripts/simulation-bundle.js';

const CASES = 500;

/** A run that never met one of these has not shown what it claims to. */
const SITUATIONS = [
  ...['done', 'pending', 'failed', 'unknown', 'timeout', 'stopped', 'interrupted'].map((end) => `receipt ${end}`),
  ...['target_gone', 'unknown_action', 'unavailable', 'invalid_input'].map((code) => `receipt ${code}`),
  ...['conflict', 'declined', 'cancelled', 'skipped', 'rejected', 'partial'].map((code) => `receipt ${code}`),
  ...['late-end done', 'late-end failed', 'trim tokens', 'trim messages', 'trim provider'],
  ...['undo done', 'undo failed', 'undo conflict', 'overlap user', 'overlap call', 'remote'],
  ...['approval-request confirm', 'approval-request repeat', 'approval-request undo', 'retry', 'run-end failed'],
];

const situationsOf = ({ type, receipt, why, status, overlap }) => [
  [type, receipt?.code ?? receipt?.status ?? why ?? status].join(' ').trim(),
  `overlap ${overlap}`,
];

test(
  "requests are valid, no call runs twice or on another instance, receipts and cards are true, the user's edit wins, and the loop returns to idle",
  { timeout: 180_000 },
  async () => {
    const { firstFailure, explain } = await loadSimulation();
    const met = new Set();
    const onPass = (events) => events.flatMap(situationsOf).forEach((situation) => met.add(situation));
    const failure = await firstFailure({ count: CASES, onPass });
    expect(failure && (await explain(failure.seed))).toBeUndefined();
    expect(SITUATIONS.filter((situation) => !met.has(situation))).toEqual([]);
  },
);

test('every guard in the list is still in the source', () => {
  for (const guard of GUARDS) expect(() => sourceWithout(guard)).not.toThrow();
});
