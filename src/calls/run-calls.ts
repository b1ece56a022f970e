// The stages of a call, in order: resolve, prepare, approve, start, execute, finish.
import { read } from '../targets/describe.js';
import { showState } from '../targets/frontend-store.js';
import { waitForData } from '../targets/loading.js';
import type { ExpectedRevisions } from '../targets/shown.js';
import { messageOf } from '../util/json.js';
import { giveWay } from '../util/waiting.js';
import type { CallContext } from './call-context.js';
import type { CallRequest, ReceiptEvent } from './call-events.js';
import { invoke } from './invoke.js';
import { isBulk } from './parse-call.js';
import { checkPreconditions } from './preconditions.js';
import { prepareToolCall, resolveToolCall, type PreparedCall, type ResolvedToolCall } from './prepare-call.js';
import { lateResultEvent, receiptEvent, type Ending } from './receipt-events.js';
import { madeBeforeAnswer, refused, succeeded } from './receipt.js';
import { pageStays } from './unloading.js';

const isQuestion = ({ name }: CallRequest): boolean => name === 'ask_user';

/** Whether a call comes after a question in its reply, so that the model wrote it without the answer. It may ask more. */
export const followsQuestion = (call: CallRequest, reply: readonly CallRequest[]): boolean =>
  !isQuestion(call) &&
  reply.some(isQuestion) &&
  reply.findIndex(isQuestion) < reply.findIndex(({ id }) => id === call.id);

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
  let changeFailed = false;
  for (const request of requests) {
    await context.panelPresent?.();
    let call = resolveToolCall(request, revisions, context);
    const inspected = call.subject.op === 'inspect' && context.targets.get(call.subject.target!.id);
    if (inspected && inspected.port.loading) {
      await waitForData([inspected], context.signal);
      call = { ...resolveToolCall(request, revisions, context), began: call.began };
    }
    // A write may rest on a search, and leaving the page after a failed save would lose the draft.
    const isChange = call.subject.write || call.subject.effect === 'view';
    const skip = followsQuestion(request, requests)
      ? madeBeforeAnswer()
      : changeFailed && isChange && refused('skipped');
    const event: ReceiptEvent =
      skip && !context.signal.aborted ? finishToolCall(call, skip, context) : await runToolCall(call, context);
    changeFailed ||= isChange && !succeeded(event.receipt);
    receipts.push(event);
  }
  return receipts;
}

/** Takes a resolved call through all of its remaining stages. */
export async function runToolCall(resolved: ResolvedToolCall, context: CallContext): Promise<ReceiptEvent> {
  if (!('ending' in resolved) && isBulk(resolved.input)) {
    const ending = await import('./bulk/run-bulk.js').then(
      ({ runBulk }) => runBulk(resolved, context),
      (error) => refused('unavailable', messageOf(error)),
    );
    const event = finishToolCall(resolved, ending, context);
    // Its card is drawn in a task of its own, and the next request is built in another.
    await giveWay();
    return event;
  }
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
  call.inputsAtStart = target?.userInputs?.();
  context.record({ type: 'call-start', call: id, subject, input, before: target && read(target).state });
}

/** Checks a started call for the last time, runs it in the same instant, and records its receipt. Never rejects. */
export async function executeToolCall(call: PreparedCall, context: CallContext): Promise<ReceiptEvent> {
  const refusal = checkPreconditions(call, context);
  if (refusal) return finishToolCall(call, refusal, context);

  const { id, target } = call;
  const { outcome, lateEnd } = await invoke(call, context);
  if (outcome.receipt.status === 'unknown') await pageStays(context.signal);
  // A target that left while its action ran has no state to show, and its successor is not it.
  const live = (): typeof target => target && context.targets.get(target.id);
  const event = finishToolCall(call, { ...outcome, ...(live() && showState(target!)) }, context);
  void lateEnd?.then((late) => late && context.record(lateResultEvent(id, late, live() && read(target!).state)));
  return event;
}

/** Records a call's one receipt. */
export function finishToolCall(
  call: ResolvedToolCall,
  ending: Ending,
  context: Pick<CallContext, 'record'>,
): ReceiptEvent {
  const event = receiptEvent({ ...call, duration: Math.round(performance.now() - call.began) }, ending);
  context.record(event);
  return event;
}
