// Runs the rows of an approved bulk call in order, each with a last check and a receipt of its own.
import { isLoading } from '../../targets/describe.js';
import { waitForNewData } from '../../targets/loading.js';
import { pacer } from '../../util/pace.js';
import type { CallContext } from '../call-context.js';
import { execute, type Undoing } from '../execute.js';
import { checkPreconditions } from '../preconditions.js';
import type { RunnableCall } from '../prepare-call.js';
import { refused, type Outcome } from '../receipt.js';
import { pageStays } from '../unloading.js';
import type { ReadyRow } from './check-rows.js';
import { rowReceipt, type RowLog } from './row-log.js';
import type { TargetWatch } from './target-watch.js';

/** After this many unknown rows, one after the other, the connection is probably down. */
export const UNKNOWN_STREAK = 3;
/** Characters of each row's result, where the results are what the call is for. */
const READ_RESULT_LIMIT = 2000;

const refuseHandOver = (): Promise<never> =>
  Promise.reject(new Error('An action that loads another page takes one row at a time.'));

export interface AppliedRow extends ReadyRow {
  undoing: Undoing;
}

export interface RowRun {
  rows: readonly ReadyRow[];
  log: RowLog;
  watch: TargetWatch;
  /** Is called for each row that took effect, which may be after the call's receipt. */
  onApplied(row: AppliedRow): void;
}

/** Gives every row a receipt. Returns the real ends of those that are not final. Never rejects. */
export async function runRows(call: RunnableCall, run: RowRun, context: CallContext): Promise<Promise<void>[]> {
  const { subject, action, target } = call;
  const { rows, log, watch } = run;
  const resultLimit = subject.write ? undefined : READ_RESULT_LIMIT;
  const lateEnds: Promise<void>[] = [];
  const pace = pacer();
  const check = (): Outcome | undefined => checkPreconditions(call, context, { isUntouched: watch.isUntouched });
  let unknowns = 0;
  let stop: Outcome | undefined;

  for (const [index, ready] of rows.entries()) {
    await log.reserve(rows, index);
    await pace();
    await context.panelPresent?.();
    stop = check();
    // A page may allow no write while it loads the rows that the last one changed.
    if (stop?.receipt.code === 'unavailable' && target && isLoading(target)) {
      await waitForNewData([target], context.signal);
      stop = check();
    }
    if (stop) break;
    watch.accept();

    let isFollowed = false;
    let isOver = false;
    const { outcome, lateEnd } = await execute((handle) => action.run(ready.value, handle), {
      // Hosts use the id as an idempotency key, so each row has its own.
      id: `${call.id}-${ready.row}`,
      secrets: watch.secretsFor(ready.input),
      write: subject.write,
      timeout: action.timeout,
      signal: context.interrupt,
      targets: context.targets,
      onProgress() {},
      handOver: refuseHandOver,
      onApplied(undoing) {
        // Followed now, not after pending work: an edit that is made meanwhile must still count as a conflict.
        if (!isOver) watch.follow();
        isFollowed = true;
        run.onApplied({ ...ready, undoing });
      },
    });
    isOver = true;
    if (!isFollowed) watch.follow();
    log.add(rowReceipt(ready.row, outcome, resultLimit));
    const logLate = (late?: Outcome): void => {
      if (late) log.add(rowReceipt(ready.row, late, resultLimit));
      log.writeIfDue();
    };
    if (lateEnd) lateEnds.push(lateEnd.then(logLate));

    unknowns = outcome.receipt.status === 'unknown' ? unknowns + 1 : 0;
    if (unknowns) await pageStays(context.signal);
    // A row that timed out may still be running, and the next must not overtake it.
    if (unknowns >= UNKNOWN_STREAK || (unknowns && lateEnd)) {
      stop = refused(context.signal.aborted ? 'cancelled' : 'skipped');
      break;
    }
  }
  const { row: _, ...rest } = stop ? rowReceipt(0, stop) : { row: 0 };
  log.write('status' in rest ? { rest } : {});
  return lateEnds;
}
