// One call that applies an action to many rows: read them, check them all, ask once, and run them in order.
import { attempt, read, revisionOf, shownSchema } from '../../targets/describe.js';
import { showState } from '../../targets/frontend-store.js';
import { waitForNewData } from '../../targets/loading.js';
import { fit, fitText } from '../../util/fit.js';
import type { JsonObject } from '../../util/json.js';
import { nextTask } from '../../util/pace.js';
import type { CallContext } from '../call-context.js';
import type { BulkEvent, Subject } from '../call-events.js';
import { followedBy } from '../invoke.js';
import { OverlapWatch } from '../overlap.js';
import { checkPreconditions } from '../preconditions.js';
import { waitForTarget, type RunnableCall } from '../prepare-call.js';
import { lateResultEvent, type Ending } from '../receipt-events.js';
import { refused } from '../receipt.js';
import { bulkOutcome, problemsOf } from './bulk-outcome.js';
import { checkRows, type CheckedRows } from './check-rows.js';
import { rowsRunBefore, tablesIn } from './earlier-rows.js';
import { readRows, type GivenRows } from './read-rows.js';
import { RowLog } from './row-log.js';
import { runRows, type AppliedRow } from './run-rows.js';
import { TargetWatch } from './target-watch.js';
import { undoRows } from './undo-rows.js';

const ALL_RUN_BEFORE =
  'An earlier call has applied this action to every row of the table, or may have. Only if the user asks to run them again, add "_again": true.';

/** Characters of the target's state in the receipt. A state may now hold every row, and the model can inspect the rest. */
const STATE_LIMIT = 4000;

interface BulkPlan extends Pick<CheckedRows, 'ready'> {
  bulk: BulkEvent;
  log: RowLog;
}

/** Takes a bulk call through all of its stages but the last, and returns how it ended. */
export async function runBulk(call: RunnableCall, context: CallContext): Promise<Ending> {
  const plan = await planRows(call, context);
  if ('receipt' in plan) return plan;
  return checkPreconditions(call, context) ?? applyRows(call, plan, context);
}

/** The row that is taken for the header, unless it surely is one: a column is named like its field. */
function doubtfulHeader({ table, columns = {} }: GivenRows, { labels }: Subject): string | undefined {
  const isNamed = Object.entries(columns).some(([field, column]) =>
    [field, labels?.[field]].some((name) => name?.toLowerCase() === column.toLowerCase()),
  );
  return table?.unsureHeader && !isNamed ? fitText(table.unsureHeader.cells.join(', '), 200) : undefined;
}

/** The stages that change nothing: read, check and approve. */
async function planRows(call: RunnableCall, context: CallContext): Promise<BulkPlan | Ending> {
  const { id, subject, action, target } = call;
  const { log: events = [] } = context;
  const input = call.input as JsonObject;
  if (target?.port.loading) await waitForTarget(call, context.signal);
  const unable = checkPreconditions(call, context);
  if (unable) return unable;

  const watch = new TargetWatch(call);
  const schema = attempt(
    () => shownSchema(action, target),
    () => ({}),
  );
  const invalid = (issues: JsonObject[string]): Ending => ({ ...refused('invalid_input'), data: { issues, schema } });
  const given = readRows(input, schema, tablesIn(events));
  if ('path' in given) return invalid([given]);
  const { table, columns } = given;
  const runBefore =
    table && subject.write ? await rowsRunBefore(events, { given, subject, schema }) : new Set<number>();
  const leftOut = input._again === true ? new Set<number>() : runBefore;
  if (leftOut.size >= given.count) return invalid([{ path: '$._table', message: ALL_RUN_BEFORE }]);

  context.record({ type: 'bulk-check', call: id, subject });
  const { shown, ready, refusals, isAsked } = await checkRows(call, { given, leftOut, watch }, context);
  await nextTask();
  const changed = checkPreconditions(call, context);
  if (changed) return changed;
  const bulk: BulkEvent = {
    type: 'bulk',
    call: id,
    subject,
    rows: shown,
    ...(table && { table: table.id, columns, header: doubtfulHeader(given, subject) }),
    ...(leftOut.size > 0 && { leftOut: leftOut.size }),
  };
  context.record(bulk);
  await nextTask();
  const log = new RowLog(id, context);
  for (const refusal of refusals) log.add(refusal);
  if (refusals.length) log.write();
  if (!ready.length) return invalid(problemsOf(refusals));
  if (!subject.write && !isAsked) return { bulk, log, ready };

  // Rows that may have run are left out of a table's call, so an earlier unknown outcome is no risk to it.
  const repeats = runBefore.size ? !leftOut.size : subject.write && context.isUnsettled(subject);
  const questions = new Set(shown.flatMap(({ question }) => question ?? []));
  const decision = await context.approve({
    type: 'approval-request',
    call: id,
    subject,
    count: ready.length,
    why: repeats ? 'repeat' : 'confirm',
    question: questions.size === 1 ? [...questions][0] : undefined,
    over: subject.write ? context.writeLimitPassed?.(ready.length) : undefined,
  });
  return decision === 'approved' ? { bulk, log, ready } : refused(decision);
}

async function applyRows(call: RunnableCall, { bulk, log, ready }: BulkPlan, context: CallContext): Promise<Ending> {
  const { id, subject, target, input, revisions } = call;
  const others = followedBy(call, context).filter((other) => other !== target);
  const userInputs = others[0]?.userInputs?.();
  const watch = new TargetWatch(call);
  const overlap = new OverlapWatch(subject.write ? target : undefined);
  const before = target && read(target);
  const applied = new Set<AppliedRow>();
  const live = (): typeof target => target && context.targets.get(target.id);

  const offerUndo = (): void => {
    if (![...applied].some(({ undoing }) => undoing.revert)) return;
    context.undos?.offer(id, {
      subject,
      target,
      input,
      undoing: { revert() {} },
      undoRows: (current, undoContext) => undoRows(call, { applied, target: current }, undoContext),
      before,
      after: target && read(target),
      overlap: overlap.overlap,
    });
  };

  context.record({ type: 'call-start', call: id, subject, input, count: ready.length });
  const lateEnds = await runRows(call, { rows: ready, log, watch, onApplied: (row) => applied.add(row) }, context);

  await nextTask();
  const loaders = [...(target ? [target] : []), ...others].filter(({ port }) => port.loading);
  if (loaders.length) await waitForNewData(loaders, context.interrupt);
  if (watch.isUntouched) watch.follow({ isLast: true });
  if (others[0]?.userInputs?.() === userInputs)
    for (const other of others) revisions.set(other.id, { name: other.port.name, revision: revisionOf(other) });
  offerUndo();
  await nextTask();

  const outcome = bulkOutcome(bulk, log.events);
  if (!lateEnds.length) overlap.end();
  else {
    const [hadUndo, appliedByNow] = [context.undos?.has(id), applied.size];
    // The timer puts this after the call's own receipt, even if the last row has ended already.
    void Promise.all([...lateEnds, new Promise((resolve) => setTimeout(resolve))]).then(() => {
      overlap.end();
      if (!hadUndo || applied.size > appliedByNow) offerUndo();
      log.write();
      context.record(lateResultEvent(id, bulkOutcome(bulk, log.events), live() && read(target!).state));
    });
  }
  const shown = live() && showState(target!);
  if (shown) shown.data.state = fit(shown.data.state!, STATE_LIMIT);
  return { ...outcome, overlap: overlap.overlap, ...shown };
}
