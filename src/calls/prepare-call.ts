// The stages of a call that change nothing: resolve it, check it, validate its input, and find out whether to ask.
import { effectOf } from '../port/effect.js';
import { attempt, maskFor, read, revisionOf, shownSchema } from '../targets/describe.js';
import { waitForData } from '../targets/loading.js';
import { decodeRevision, isUnchanged } from '../targets/revision.js';
import type { ExpectedRevisions } from '../targets/shown.js';
import { messageOf, type Json } from '../util/json.js';
import { mapTexts, SECRET } from '../util/secrets.js';
import { snapshot } from '../util/snapshot.js';
import { waitUpTo } from '../util/waiting.js';
import type { CallContext } from './call-context.js';
import type { ApprovalRequestEvent, CallRequest, Correction } from './call-events.js';
import { CallSecrets } from './call-secrets.js';
import { inexactNumbers, numberIssues } from './exact-numbers.js';
import { leavesOf } from './named-rows.js';
import { isBulk, type Issue } from './parse-call.js';
import { previewFromState, previewOf } from './preview.js';
import { readThrown } from './thrown.js';
import { checkPreconditions, type PreconditionOptions } from './preconditions.js';
import { toolSubject, type Ending } from './receipt-events.js';
import { refused, withFields } from './receipt.js';
import { resolveCall, type Resolved, type Runnable } from './resolve-call.js';
import { validate, type Validated } from './validate.js';

const VALIDATION_TIMEOUT = 30_000;

/** What every stage knows of a call. */
interface CallBase {
  id: string;
  /** JSON text, as written. */
  arguments: string;
  /** What the caller had been shown. The calls of one reply share it, and each write updates it. */
  revisions: ExpectedRevisions;
  corrections: Correction[];
  /** By `performance.now()`. */
  began: number;
}

/** A call that has been looked up on the page. With an `ending`, it needs no further stage. */
export type ResolvedToolCall = CallBase & Resolved;

export type RunnableCall = CallBase & Runnable;

/** A call that passed its checks. Its `input` is the validated one, as JSON. */
export interface PreparedCall extends CallBase, Runnable {
  /** The validated input, as `run` gets it. */
  value: unknown;
  /** Present if the user must approve it first. */
  approval?: ApprovalRequestEvent;
  /** How often the user had clicked or typed when its start, and the state before it, were recorded. */
  inputsAtStart?: number;
}

/** A call that will not run, or has run, and needs only its receipt. */
export type SettledCall = Extract<ResolvedToolCall, { ending: Ending }>;

/** Finds what a request names. Never throws. */
export function resolveToolCall(
  request: CallRequest,
  revisions: ExpectedRevisions,
  context: CallContext,
): ResolvedToolCall {
  const base: CallBase = {
    id: request.id,
    arguments: request.arguments,
    revisions,
    corrections: [],
    began: performance.now(),
  };
  const resolved = attempt<Resolved>(
    () => resolveCall(request, context, revisions, base.corrections),
    (reason) => ({ subject: toolSubject(request.name), ending: refused('unavailable', reason) }),
  );
  return { ...base, ...resolved };
}

/** Checks everything that can be checked before a call, and records nothing. Never rejects. */
export async function prepareToolCall(
  call: ResolvedToolCall,
  context: CallContext,
  options?: PreconditionOptions,
): Promise<PreparedCall | SettledCall> {
  if ('ending' in call) return context.signal.aborted ? { ...call, ending: refused('cancelled') } : call;
  if (call.target?.port.loading && effectOf(call.action) !== 'view') await waitForTarget(call, context.signal);
  const refusal = checkPreconditions(call, context, options);
  if (refusal) return { ...call, ending: refusal };

  const validated = await validateInput(call, context.signal);
  if (!('value' in validated)) return { ...call, ending: validated };
  const prepared: PreparedCall = { ...call, value: validated.value, input: snapshot(validated.value) };

  const approval = approvalFor(prepared, context, options);
  let ending: Ending | undefined;
  if (approval)
    ending = checkPreconditions(prepared, context, options) ?? (await addPreview(approval, prepared, context, options));
  ending = checkPreconditions(prepared, context, options) ?? ending;
  return ending ? { ...prepared, ending } : { ...prepared, approval };
}

/** Data that arrives is not the user's edit, unless the user has clicked or typed since the caller saw the target. */
export async function waitForTarget({ target, revisions }: RunnableCall, signal: AbortSignal): Promise<void> {
  const expected = revisions.get(target!.id);
  const wasUnchanged = expected && isUnchanged(expected.revision, revisionOf(target!));
  const waiting = waitForData([target!], signal);
  await waiting;
  if (waiting && wasUnchanged && decodeRevision(expected.revision).inputs === target!.userInputs?.()) {
    revisions.set(target!.id, { ...expected, revision: revisionOf(target!) });
  }
}

/** Returns the refusal if the action's preview says that the call cannot succeed. */
async function addPreview(
  approval: ApprovalRequestEvent,
  call: PreparedCall,
  { signal }: CallContext,
  options?: PreconditionOptions,
): Promise<Ending | undefined> {
  const secrets = new CallSecrets(call);
  approval.question &&= secrets.text(approval.question);
  try {
    approval.preview = await previewOf(call, secrets, signal);
  } catch (error) {
    const { reason, fields } = secrets.error(await readThrown(error));
    if (!options?.after?.length) return withFields(refused('unavailable', reason), fields);
    approval.preview = previewFromState(call, secrets);
  }
}

/** A model that copies a record would save the placeholder over the real value. */
const placeholderIssues = (input: Json, { target }: RunnableCall): Issue[] =>
  leavesOf(input)
    .filter(([, value]) => typeof value === 'string' && value.includes(SECRET))
    .filter(([, value]) => value === SECRET || (target && JSON.stringify(read(target).state).includes(SECRET)))
    .map(([field]) => ({
      path: `$.${field}`,
      message: `"${SECRET}" only stands for a hidden value. Leave this field out, or ask the user to fill it in.`,
    }));

export async function validateInput(call: RunnableCall, signal: AbortSignal): Promise<{ value: unknown } | Ending> {
  const { action, target, input, corrections } = call;
  const invalid = (issues: Issue[], mask = maskFor(target)): Ending => ({
    ...refused('invalid_input'),
    data: { issues: mapTexts(issues.slice(0, 10), mask), schema: shownSchema(action, target, mask) },
  });
  // A validator might drop the rows as an unknown field, and the action would run once without them.
  if (isBulk(input)) return invalid([{ path: '$', message: 'This call takes one row at a time.' }]);
  const inexact = inexactNumbers(call.arguments);
  const unusable = (value: Json): Issue[] => [...numberIssues(value, inexact), ...placeholderIssues(value, call)];
  if (unusable(input).length) return invalid(unusable(input));

  let validated: Validated | undefined;
  try {
    validated = await waitUpTo(validate(action, input, corrections), VALIDATION_TIMEOUT, signal);
  } catch (error) {
    return refused('unavailable', `The input could not be checked: ${messageOf(error)}`);
  }
  if (!validated)
    return signal.aborted ? refused('cancelled') : refused('unavailable', 'The input could not be checked in time.');
  // A validator may have turned a string into a number.
  const issues = validated.issues ?? unusable(snapshot(validated.value));
  return validated.issues || issues.length ? invalid(issues) : { value: validated.value };
}

export function approvalFor(
  { id, subject, action, value, input }: PreparedCall,
  context: CallContext,
  { after = [] }: PreconditionOptions = {},
): ApprovalRequestEvent | undefined {
  const { policy } = context;
  const { name, target, write } = subject;
  const answers = [
    () =>
      typeof action.confirm === 'function' ? action.confirm(value) : (action.confirm ?? effectOf(action) === 'destroy'),
    () => write && (typeof policy === 'function' ? policy({ name, target, input }) : policy),
    // A rule that throws cannot say that the call is safe.
  ].map((rule) => attempt<unknown>(rule, () => true));
  const question = answers.find((answer): answer is string => typeof answer === 'string' && answer !== '');
  const over = write ? context.writeLimitPassed?.(1 + after.filter((call) => call.subject.write).length) : undefined;
  const isAsked = over !== undefined || answers.some(Boolean);
  const why = write && context.isUnsettled(subject) ? 'repeat' : isAsked ? 'confirm' : undefined;
  return why && { type: 'approval-request', call: id, subject, input, why, question, over };
}
