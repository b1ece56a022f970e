// Undoes the rows of a bulk call that offered an undo, newest first.
import { revisionOf } from '../../targets/describe.js';
import { isUnchanged } from '../../targets/revision.js';
import type { ExpectedRevisions } from '../../targets/shown.js';
import type { Target } from '../../targets/target.js';
import { pacer } from '../../util/pace.js';
import type { CallContext } from '../call-context.js';
import { execute, type Execution } from '../execute.js';
import type { RunnableCall } from '../prepare-call.js';
import { done, partlyUndone, refused, withCounts, type Outcome } from '../receipt.js';
import { RowLog, rowReceipt } from './row-log.js';
import { UNKNOWN_STREAK, type AppliedRow } from './run-rows.js';
import { TargetWatch } from './target-watch.js';

export interface RowsToUndo {
  /** Oldest first. A row that has been undone is taken out, so that another attempt leaves it alone. */
  applied: Set<AppliedRow>;
  /** The call's target, or the same port with the same record. */
  target?: Target;
}

/** It is `done` only if every row that took effect has been undone. Never rejects. */
export async function undoRows(
  { id, subject, action }: RunnableCall,
  { applied, target }: RowsToUndo,
  context: CallContext,
): Promise<Execution> {
  const revisions: ExpectedRevisions = new Map();
  const watch = new TargetWatch({ subject, target, revisions });
  watch.follow();
  const log = new RowLog(id, context);
  const pace = pacer();
  const problems: Outcome[] = [];
  let [undone, unknowns] = [0, 0];
  let running: Execution['lateEnd'];

  function refusal(): Outcome | undefined {
    if (context.signal.aborted) return refused('cancelled');
    if (!target) return;
    if (!context.targets.get(target.id)) return refused('target_gone');
    const isSame = watch.isUntouched || isUnchanged(revisions.get(target.id)?.revision, revisionOf(target));
    return isSame ? undefined : refused('conflict');
  }

  function finish(row: AppliedRow, outcome: Outcome): void {
    if (outcome.receipt.status !== 'done') return void problems.push(outcome);
    applied.delete(row);
    undone++;
    log.add({ ...rowReceipt(row.row, done()), status: 'undone' });
  }

  for (const row of [...applied].reverse().filter(({ undoing }) => undoing.revert)) {
    await pace();
    await context.panelPresent?.();
    const stop = refusal();
    if (stop) problems.push(stop);
    if (stop) break;
    watch.accept();
    const { outcome, lateEnd } = await execute(() => row.undoing.revert?.(), {
      id: `${id}-${row.row}`,
      timeout: action.timeout,
      write: true,
      secrets: watch.secretsFor(row.input),
      signal: context.interrupt,
      targets: context.targets,
      onProgress() {},
    });
    watch.follow();
    finish(row, outcome);
    log.writeIfDue();
    running = lateEnd?.then((late) => {
      if (!late) return;
      problems.pop();
      finish(row, late);
      return conclude();
    });
    unknowns = outcome.receipt.status === 'unknown' ? unknowns + 1 : 0;
    if (running || unknowns >= UNKNOWN_STREAK) break;
  }

  function conclude(): Outcome {
    log.write();
    if (!applied.size) return done({ undone });
    const result = { undone, notUndone: applied.size };
    const unsure = problems.find(({ receipt }) => receipt.status === 'unknown');
    const [first] = problems;
    const whole = unsure ?? (undone ? undefined : first);
    return whole ? withCounts(whole, result) : partlyUndone(result, first?.reason);
  }

  return { outcome: conclude(), lateEnd: running };
}
