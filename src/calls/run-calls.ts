// The stages of a call, in order: resolve, prepare, approve, start, execute, finish.
import { read, revisionOf } from '../targets/describe.js';
import { showState } from '../targets/frontend-store.js';
import type { ExpectedRevisions } from '../targets/shown.js';
import type { CallContext } from './call-context.js';
import type { CallRequest, ReceiptEvent } from './call-events.js';
import { execute } from './execute.js';
import { checkPreconditions } from './preconditions.js';
import { prepareToolCall, resolveToolCall, type PreparedCall, type ToolCall } from './prepare-call.js';
import { lateResultEvent, receiptEvent, type Ending } from './receipt-events.js';
import { refused, succeeded } from './receipt.js';

/**
 * Runs the calls of one reply in order, and records exactly one receipt for each, whatever happens. `revisions` is what
 * the caller had been shown; each write updates it. Never rejects.
 */
export async function runCalls(
  requests: CallRequest[],
  revisions: ExpectedRevisions,
  context: CallContext,
): Promise<ReceiptEvent[]> {
  const receipts: ReceiptEvent[] = [];
  let writeFailed = false;
  for (const request of requests) {
    const call = resolveToolCall(request, revisions, context);
    const skipped = writeFailed && call.subject.write && !context.signal.aborted;
    const event: ReceiptEvent = skipped
      ? finishToolCall(call, refused('skipped'), context)
      : await runToolCall(call, context);
    writeFailed ||= call.subject.write && !succeeded(event.receipt);
    receipts.push(event);
  }
  return receipts;
}

/** Takes a resolved call through all of its remaining stages. */
export async function runToolCall(resolved: ToolCall, context: CallContext): Promise<ReceiptEvent> {
  const call = await prepareToolCall(resolved, context);
  if ('ending' in call) return finishToolCall(call, call.ending, context);
  const decision = call.approval ? await context.approve(call.approval) : 'approved';
  const refusal = decision === 'approved' ? startToolCall(call, context) : refused(decision);
  if (refusal) return finishToolCall(call, refusal, context);
  await context.stored();
  return executeToolCall(call, context);
}

/** Records the start of an approved call, or returns why it may no longer run. Store the start before executing. */
export function startToolCall(call: PreparedCall, context: CallContext): Ending | undefined {
  const { id, subject, input, target } = call;
  const refusal = checkPreconditions(call, context);
  if (refusal) return refusal;
  context.record({ type: 'call-start', call: id, subject, input, before: target && read(target).state });
}

/** Checks a started call for the last time, runs it in the same instant, and records its receipt. Never rejects. */
export async function executeToolCall(call: PreparedCall, context: CallContext): Promise<ReceiptEvent> {
  const refusal = checkPreconditions(call, context);
  if (refusal) return finishToolCall(call, refusal, context);

  const { id, subject, action, target, value, revisions } = call;
  const offerUndo = context.undos?.prepare(id, call);
  const { outcome, lateEnd } = await execute((handle) => action.run(value, handle), {
    id,
    timeout: action.timeout,
    signal: context.interrupt,
    targets: context.targets,
    onProgress: (text) => context.progress(id, text),
    onResolved(undoing) {
      // Sampled now, not after pending work: an edit that the user makes meanwhile must still count as a conflict.
      if (target && subject.write) revisions.set(target.id, { name: target.port.name, revision: revisionOf(target) });
      offerUndo?.(undoing);
    },
  });
  // A target that left while its action ran has no state to show, and its successor is not it.
  const live = (): typeof target => target && context.targets.get(target.id);
  const event = finishToolCall(call, { ...outcome, ...(live() && showState(target!)) }, context);
  void lateEnd?.then((late) => late && context.record(lateResultEvent(id, late, live() && read(target!).state)));
  return event;
}

/** Records a call's one receipt. */
export function finishToolCall(call: ToolCall, ending: Ending, context: Pick<CallContext, 'record'>): ReceiptEvent {
  const event = receiptEvent({ ...call, duration: Math.round(performance.now() - call.began) }, ending);
  context.record(event);
  return event;
}
