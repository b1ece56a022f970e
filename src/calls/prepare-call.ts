// The stages of a call that change nothing: resolve it, check it, validate its input, and find out whether to ask.
import { attempt } from '../targets/describe.js';
import { inputSchema } from '../targets/schema.js';
import type { ExpectedRevisions } from '../targets/shown.js';
import { messageOf } from '../util/json.js';
import { snapshot } from '../util/snapshot.js';
import { waitUpTo } from '../util/waiting.js';
import type { CallContext } from './call-context.js';
import type { ApprovalRequestEvent, CallRequest, Correction } from './call-events.js';
import { checkPreconditions, type PreconditionOptions } from './preconditions.js';
import { toolSubject, type Ending } from './receipt-events.js';
import { refused } from './receipt.js';
import { resolveCall, type Resolved, type Runnable } from './resolve-call.js';
import { validate, type Validated } from './validate.js';

const VALIDATION_TIMEOUT = 30_000;

/** What every stage knows of a call. */
interface CallBase {
  id: string;
  /** What the caller had been shown. The calls of one reply share it, and each write updates it. */
  revisions: ExpectedRevisions;
  corrections: Correction[];
  /** By `performance.now()`. */
  began: number;
}

/** A call that has been looked up on the page. With an `ending`, it needs no further stage. */
export type ToolCall = CallBase & Resolved;

/** A call that passed its checks. Its `input` is the validated one, as JSON. */
export interface PreparedCall extends CallBase, Runnable {
  /** The validated input, as `run` gets it. */
  value: unknown;
  /** Present if the user must approve it first. */
  approval?: ApprovalRequestEvent;
}

/** A call that will not run, or has run, and needs only its receipt. */
export type SettledCall = Extract<ToolCall, { ending: Ending }>;

/** Finds what a request names. Never throws. */
export function resolveToolCall(request: CallRequest, revisions: ExpectedRevisions, context: CallContext): ToolCall {
  const base: CallBase = { id: request.id, revisions, corrections: [], began: performance.now() };
  const resolved = attempt<Resolved>(
    () => resolveCall(request, context, revisions, base.corrections),
    (reason) => ({ subject: toolSubject(request.name), ending: refused('unavailable', reason) }),
  );
  return { ...base, ...resolved };
}

/** Checks everything that can be checked before a call, and records nothing. Never rejects. */
export async function prepareToolCall(
  call: ToolCall,
  context: CallContext,
  options?: PreconditionOptions,
): Promise<PreparedCall | SettledCall> {
  if ('ending' in call) return context.signal.aborted ? { ...call, ending: refused('cancelled') } : call;
  const refusal = checkPreconditions(call, context, options);
  if (refusal) return { ...call, ending: refusal };

  const validated = await validateInput(call, context.signal);
  if (!('value' in validated)) return { ...call, ending: validated };
  const prepared: PreparedCall = { ...call, value: validated.value, input: snapshot(validated.value) };

  const approval = approvalFor(prepared, context);
  const ending = checkPreconditions(prepared, context, options);
  return ending ? { ...prepared, ending } : { ...prepared, approval };
}

async function validateInput(
  { action, input, corrections }: CallBase & Runnable,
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

function approvalFor(
  { id, subject, action, value, input }: PreparedCall,
  context: CallContext,
): ApprovalRequestEvent | undefined {
  const { policy } = context;
  const { name, target, write } = subject;
  const answers = [
    () => (typeof action.confirm === 'function' ? action.confirm(value) : action.confirm),
    () => write && (typeof policy === 'function' ? policy({ name, target, input }) : policy),
    // A rule that throws cannot say that the call is safe.
  ].map((rule) => attempt<unknown>(rule, () => true));
  const question = answers.find((answer): answer is string => typeof answer === 'string' && answer !== '');
  const why = write && context.isUnsettled(subject) ? 'repeat' : answers.some(Boolean) ? 'confirm' : undefined;
  return why && { type: 'approval-request', call: id, subject, input, why, question };
}
