// The stages of a call, in order: resolve, check, validate, approve, check again, record the start, run, record.
import type { CallContext } from './call-context.js';
import type { ApprovalRequestEvent, CallRequest, ReceiptEvent, Correction } from './call-events.js';
import { attempt, read, revisionOf } from '../targets/describe.js';
import { execute } from './execute.js';
import { showState } from '../targets/frontend-store.js';
import { messageOf, type Json } from '../util/json.js';
import { refused, succeeded, type Outcome } from './receipt.js';
import { obstacle, resolveCall, type Ending, type Resolved, type Runnable } from './resolve-call.js';
import { inputSchema } from '../targets/schema.js';
import type { ExpectedRevisions } from '../targets/shown.js';
import { snapshot } from '../util/snapshot.js';
import { validate, type Validated } from './validate.js';
import { waitUpTo } from '../util/waiting.js';

const VALIDATION_TIMEOUT = 30_000;

type Result = Ending & { input?: Json; lateEnd?: Promise<Outcome | undefined> };

/**
 * Runs the calls of one reply in order, and records exactly one receipt for each, whatever happens. `revisions` is what
 * the caller had been shown; each write moves it on. Never rejects.
 */
export async function runCalls(
  requests: CallRequest[],
  revisions: ExpectedRevisions,
  context: CallContext,
): Promise<ReceiptEvent[]> {
  const receipts: ReceiptEvent[] = [];
  for (const request of requests) {
    const skipWrites = receipts.some(({ subject, receipt }) => subject.write && !succeeded(receipt));
    receipts.push(await runCall(request, skipWrites, revisions, context));
  }
  return receipts;
}

async function runCall(
  request: CallRequest,
  skipWrites: boolean,
  revisions: ExpectedRevisions,
  context: CallContext,
): Promise<ReceiptEvent> {
  const { id } = request;
  const began = performance.now();
  const corrections: Correction[] = [];
  const call = attempt<Resolved>(
    () => resolveCall(request, context, revisions, corrections),
    (reason) => ({ subject: { op: 'tool', name: request.name, write: true }, ending: refused('unavailable', reason) }),
  );
  const { subject } = call;

  let result: Result;
  if (context.signal.aborted) result = refused('cancelled');
  else if (skipWrites && subject.write) result = refused('skipped');
  else if ('ending' in call) result = call.ending;
  else result = hindrance(call, revisions, context) ?? (await admit(id, call, corrections, revisions, context));

  const { lateEnd, input = call.input, data = {}, ...rest } = result;
  const duration = Math.round(performance.now() - began);
  const event: ReceiptEvent = { type: 'receipt', call: id, subject, data, duration, ...rest };
  if (input !== undefined) event.input = snapshot(input);
  if (corrections.length) event.corrections = [...new Set(corrections)];
  context.record(event);

  void lateEnd?.then((outcome) => {
    const target = subject.target && context.targets.get(subject.target.id);
    if (outcome) context.record({ type: 'late-end', call: id, ...outcome, state: target && read(target).state });
  });
  return event;
}

function hindrance(call: Runnable, revisions: ExpectedRevisions, context: CallContext): Ending | undefined {
  if (context.signal.aborted) return refused('cancelled');
  return attempt(
    () => obstacle(call, context, revisions),
    (reason) => refused('unavailable', reason),
  );
}

/** The input as validated, or the refusal. */
export async function checkInput(
  { action, input }: Runnable,
  corrections: Correction[],
  signal: AbortSignal,
): Promise<{ value: unknown } | Ending> {
  let validated: Validated | undefined;
  try {
    validated = await waitUpTo(validate(action, input, corrections), VALIDATION_TIMEOUT, signal);
  } catch (error) {
    return refused('unavailable', `The input could not be checked: ${messageOf(error)}`);
  }
  if (!validated)
    return signal.aborted ? refused('cancelled') : refused('unavailable', 'The input could not be checked in time.');
  if (!validated.issues) return { value: validated.value };
  return { ...refused('invalid_input'), data: { issues: validated.issues, schema: inputSchema(action) } };
}

/** Validates and asks for approval. Every wait is followed by a new look at the page. */
async function admit(
  id: string,
  call: Runnable,
  corrections: Correction[],
  revisions: ExpectedRevisions,
  context: CallContext,
): Promise<Result> {
  const { subject, target } = call;
  const check = (): Ending | undefined => hindrance(call, revisions, context);

  const validated = await checkInput(call, corrections, context.signal);
  if (!('value' in validated)) return validated;
  const { value } = validated;
  const input = snapshot(value);

  const ask = approvalFor(call, value, input, context);
  if (ask) {
    const moot = check();
    if (moot) return { ...moot, input };
    const decision = await context.approve({ type: 'approval-request', call: id, subject, input, ...ask });
    if (decision !== 'approved') return { ...refused(decision), input };
  }

  const afterApproval = check();
  if (afterApproval) return { ...afterApproval, input };
  context.record({ type: 'call-start', call: id, subject, input, before: target && read(target).state });
  await context.stored();
  const afterStoring = check();
  return { ...(afterStoring ?? (await invoke(id, call, value, revisions, context))), input };
}

export function approvalFor(
  { subject, action }: Runnable,
  value: unknown,
  input: Json,
  context: CallContext,
): Pick<ApprovalRequestEvent, 'why' | 'question'> | undefined {
  const { policy } = context;
  const { name, target, write } = subject;
  const answers = [
    () => (typeof action.confirm === 'function' ? action.confirm(value) : action.confirm),
    () => write && (typeof policy === 'function' ? policy({ name, target, input }) : policy),
    // A rule that throws cannot say that the call is safe.
  ].map((rule) => attempt<unknown>(rule, () => true));
  const question = answers.find((answer): answer is string => typeof answer === 'string' && answer !== '');
  if (write && context.isUnsettled(subject)) return { why: 'repeat', question };
  if (answers.some(Boolean)) return { why: 'confirm', question };
}

async function invoke(
  id: string,
  call: Runnable,
  value: unknown,
  revisions: ExpectedRevisions,
  context: CallContext,
): Promise<Result> {
  const { subject, action, target } = call;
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
  return { ...outcome, lateEnd, ...(target && context.targets.get(target.id) && showState(target)) };
}
