// Calls that belong together: check them all, ask once, then apply all of them or undo those that were applied.
import type { ExpectedRevisions } from '../targets/shown.js';
import { diff } from '../util/diff.js';
import type { Json } from '../util/json.js';
import type { CallContext } from './call-context.js';
import type { ApprovalRequestEvent, CallRequest, ReceiptEvent } from './call-events.js';
import { CallSecrets } from './call-secrets.js';
import { previewFromState } from './preview.js';
import { checkPreconditions } from './preconditions.js';
import { prepareToolCall, resolveToolCall, type PreparedCall, type ResolvedToolCall } from './prepare-call.js';
import { undoEvent, type Ending } from './receipt-events.js';
import { noUndo, refused, succeeded, type ReceiptStatus } from './receipt.js';
import { finishToolCall, runToolCall } from './run-calls.js';

/** One operation of a batch. */
export interface BatchRequest extends CallRequest {
  /** The result that later operations were planned on, such as a new id. Any other result fails the batch. */
  expectedResult?: Json;
}

const NEVER = new AbortController().signal;

/** Records the batch, exactly one receipt for each request, and the batch's end. Never rejects. */
export async function runBatch(
  requests: BatchRequest[],
  revisions: ExpectedRevisions,
  context: CallContext,
): Promise<void> {
  const calls = requests.map((request) => resolveToolCall(request, revisions, context));
  context.record({ type: 'batch', calls: calls.map(({ id }) => id) });

  const { refusals, approved } = await prepareBatch(calls, context);
  if (refusals) {
    calls.forEach((call, index) => finishToolCall(call, refusals[index] ?? refused('skipped'), context));
    return context.record({ type: 'batch-end', status: 'failed' });
  }

  // Pending work of one operation may end while a later one runs.
  const statuses = new Map<string, ReceiptStatus>();
  const running: CallContext = {
    ...context,
    approve: approved ? async () => 'approved' : context.approve,
    record(event) {
      if (event.type === 'receipt' || event.type === 'late-end') statuses.set(event.call, event.receipt.status);
      context.record(event);
    },
  };
  const userInputs = (): number | undefined => context.targets.list()[0]?.userInputs?.();
  const inputs = userInputs();
  const receipts: ReceiptEvent[] = [];
  let broken = false;
  for (const { expectedResult, ...request } of requests) {
    const call = resolveToolCall(request, revisions, context);
    const event: ReceiptEvent = broken
      ? finishToolCall(call, refused('skipped'), running)
      : await runToolCall(call, running);
    receipts.push(event);
    const strayed = expectedResult !== undefined && diff(expectedResult, event.receipt.result).length > 0;
    broken = !succeeded(event.receipt) || strayed;
  }
  if (broken) await rollBack(receipts, context, () => userInputs() !== inputs);
  const confirmed = [...statuses.values()].every((status) => status === 'done');
  context.record({ type: 'batch-end', status: broken ? 'failed' : confirmed ? 'done' : 'pending' });
}

/** With `refusals`, nothing may run. They are in the order of the calls, and a call with none is skipped. */
async function prepareBatch(
  calls: ResolvedToolCall[],
  context: CallContext,
): Promise<{ refusals?: (Ending | undefined)[]; approved?: boolean }> {
  const prepared: PreparedCall[] = [];
  for (const call of calls) {
    const next = await prepareToolCall(call, context, { after: prepared });
    if ('ending' in next) return { refusals: [...prepared.map(() => undefined), next.ending] };
    prepared.push(next);
  }
  const request = batchApproval(prepared);
  if (!request) return {};
  const decision = await context.approve(request);
  const refusals = prepared.map((call, index) =>
    decision === 'approved'
      ? checkPreconditions(call, context, { after: prepared.slice(0, index) })
      : refused(decision),
  );
  return refusals.some(Boolean) ? { refusals } : { approved: true };
}

/** One question that lists every operation, if any of them needs approval. */
function batchApproval(calls: PreparedCall[]): ApprovalRequestEvent | undefined {
  const approvals = calls.flatMap(({ approval }) => approval ?? []);
  if (calls.length === 1 || !approvals.length) return approvals[0];
  return {
    type: 'approval-request',
    call: calls[0]!.id,
    subject: calls[0]!.subject,
    why: approvals.some(({ why }) => why === 'repeat') ? 'repeat' : 'confirm',
    over: approvals.find(({ over }) => over !== undefined)?.over,
    batch: calls.map((call) => {
      const { question, preview = previewFromState(call, new CallSecrets(call)) } = call.approval ?? {};
      return { subject: call.subject, input: call.input, question, preview };
    }),
  };
}

/** Undoes what was applied, newest first. Stop does not end it, so that it never leaves half a batch by choice. */
async function rollBack(receipts: ReceiptEvent[], context: CallContext, hasUserActed: () => boolean): Promise<void> {
  const applied = receipts
    .filter(({ subject, receipt }) => subject.write && (succeeded(receipt) || receipt.code === 'partial'))
    .map(({ call }) => call);
  const stuck = applied.findLastIndex((call) => !context.undos?.has(call));
  // A failed action may move the revision and nothing else. Where the state has changed too, the user decides. So
  // they do after a click or a keystroke, since an edit to a secret field or to another page shows in no state.
  const approve: CallContext['approve'] = async (request) =>
    request.undo?.changes.length || hasUserActed() ? context.approve(request) : 'approved';
  const undone = await context.undos?.undo(applied.slice(stuck + 1), {
    ...context,
    signal: NEVER,
    interrupt: NEVER,
    approve,
  });
  if (stuck >= 0 && (undone ?? []).every(({ status }) => status === 'done'))
    context.record(undoEvent(applied[stuck]!, noUndo()));
}
