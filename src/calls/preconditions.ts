// Whether a call may run at this instant. Every wait before a call is followed by this check.
import { actionOf, attempt, availability, revisionOf } from '../targets/describe.js';
import { showActions, showState } from '../targets/frontend-store.js';
import { isUnchanged } from '../targets/revision.js';
import type { ExpectedRevisions } from '../targets/shown.js';
import type { CallContext } from './call-context.js';
import type { Ending } from './receipt-events.js';
import { refused } from './receipt.js';
import { targetGone, unknownTool, type Runnable } from './resolve-call.js';

export interface PreconditionOptions {
  /**
   * The calls that run first, and may be what makes this one possible. If there are any, its availability is checked only
   * when its turn comes.
   */
  after?: readonly Runnable[];
  /** The caller knows that nobody else has changed the target, so its state need not be read. */
  isUntouched?: boolean;
}

/** Returns the refusal if the call may not run now. Never throws. */
export function checkPreconditions(
  call: Runnable & { revisions: ExpectedRevisions },
  context: CallContext,
  { after, isUntouched }: PreconditionOptions = {},
): Ending | undefined {
  if (context.signal.aborted) return refused('cancelled');
  return attempt(
    () =>
      checkPresent(call, context) ??
      (after?.length ? undefined : checkAvailable(call, context)) ??
      (isUntouched ? undefined : checkUnchanged(call)),
    (reason) => refused('unavailable', reason),
  );
}

const currentAction = ({ subject, target }: Runnable, { tools }: CallContext): Runnable['action'] | undefined =>
  target ? actionOf(target, subject.name) : tools.find(({ name }) => name === subject.name);

function checkPresent(call: Runnable, context: CallContext): Ending | undefined {
  const { target } = call;
  if (target && !context.targets.get(target.id)) return targetGone(context.targets, target.id);
  if (currentAction(call, context)) return;
  return target ? { ...refused('unknown_action'), ...showActions(target) } : unknownTool(context);
}

function checkAvailable(call: Runnable, context: CallContext): Ending | undefined {
  const current = currentAction(call, context)!;
  let available = availability(call.action, call.target);
  // A host that renders its actions anew, as React does, tells of a change only through the new one.
  if (available === true && current !== call.action) available = availability(current, call.target);
  if (available !== true) return refused('unavailable', available || undefined);
}

function checkUnchanged({
  subject,
  target,
  revisions,
}: Runnable & { revisions: ExpectedRevisions }): Ending | undefined {
  if (!target || !subject.write) return;
  const revision = revisionOf(target);
  if (target.port.revision && revision === undefined) return refused('unavailable', 'revision() threw');
  if (!isUnchanged(revisions.get(target.id)?.revision, revision))
    return { ...refused('conflict'), ...showState(target) };
}
