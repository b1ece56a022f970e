// Runs a call's action, and follows what it does to the page.
import { effectOf } from '../port/effect.js';
import { attempt, isLoading, loadErrorOf, read, revisionOf } from '../targets/describe.js';
import { untilLoaded, waitForNewData } from '../targets/loading.js';
import { isUnchanged } from '../targets/revision.js';
import type { Target } from '../targets/target.js';
import { fitText } from '../util/fit.js';
import type { CallContext } from './call-context.js';
import { CallSecrets } from './call-secrets.js';
import { execute, type Execution, type Undoing } from './execute.js';
import { OverlapWatch } from './overlap.js';
import type { PreparedCall, RunnableCall } from './prepare-call.js';
import { failed, stillLoading, succeeded, unknown, type Outcome } from './receipt.js';

const LATE_LOAD_WAIT = 60_000;
const SUMMARY_LIMIT = 500;

/** The targets whose later calls are judged by what this call leaves. One that has changed already stays a conflict. */
export function followedBy({ action, target, revisions }: RunnableCall, { targets }: CallContext): Target[] {
  const effect = effectOf(action);
  if (effect === 'read') return [];
  // A filter or a router changes other targets too, and a save makes a table load again.
  const mayChange = (other: Target): boolean => effect === 'view' || other === target || Boolean(other.port.loading);
  return [...new Set([...(target ? [target.id] : []), ...revisions.keys()])]
    .flatMap((id) => targets.get(id) ?? [])
    .filter((other) => mayChange(other) && isUnchanged(revisions.get(other.id)?.revision, revisionOf(other)));
}

/** Calls the action's `run` before its first await. The outcomes say who else acted meanwhile. Never rejects. */
export async function invoke(call: PreparedCall, context: CallContext): Promise<Execution> {
  const { id, subject, action, target, value, input, revisions } = call;
  const effect = effectOf(action);
  const secrets = new CallSecrets(call);
  const followed = followedBy(call, context);
  const userInputs = (): number | undefined => followed[0]?.userInputs?.();
  const inputs = userInputs();
  const watch = new OverlapWatch(effect === 'read' ? undefined : target, call.inputsAtStart);
  const before = target && read(target);
  let undoing: Undoing | undefined;
  let summary: string | undefined;

  /** Takes the page as it is now for what the call left. */
  function sample(sampled: Target[]): void {
    // After a click or a keystroke, a new revision may be the user's, and later writes must not build on it.
    if (userInputs() === inputs) {
      for (const other of sampled) revisions.set(other.id, { name: other.port.name, revision: revisionOf(other) });
    }
  }

  function offerUndo(): void {
    // Follow-up work may still give a way to undo.
    if (!undoing?.revert && !undoing?.hasFollowUps) return;
    const { timeout } = action;
    context.undos?.offer(id, {
      subject,
      target,
      input,
      timeout,
      undoing,
      before,
      after: target && read(target),
      overlap: watch.overlap,
    });
  }

  const endWatch = context.watchRequests?.();
  let { outcome, lateEnd } = await execute((handle) => action.run(value, handle), {
    id,
    secrets,
    write: subject.write,
    timeout: action.timeout,
    signal: context.interrupt,
    targets: context.targets,
    onProgress: (text) => context.progress(id, text),
    handOver: (go, signal) => context.handOver?.({ call: id, write: subject.write, target, go, signal }),
    onApplied(applied, result) {
      undoing = applied;
      // Sampled now, not after pending work: an edit that the user makes meanwhile must still count as a conflict.
      sample(followed);
      offerUndo();
      if (result && action.summary)
        summary = attempt(
          () => action.summary!(value, result.value),
          () => undefined,
        );
    },
  });

  // A port that is loading has said that its data is on the way, and `call.pending` says the same of a write.
  const open = endWatch && (await endWatch(() => context.targets.list().some(isLoading)));
  const openRequests = outcome.receipt.status === 'done' && !undoing?.hasFollowUps ? open : undefined;

  if (undoing && effect !== 'read') {
    const loaders = [...new Set([...(target ? [target] : []), ...followed])].filter(({ port }) => port.loading);
    if (loaders.length) await waitForNewData(loaders, context.interrupt);
    sample(effect === 'view' ? followed : loaders.filter((other) => followed.includes(other)));
    if (target?.port.loading) offerUndo();
  }
  if (effect === 'view' && target && outcome.receipt.status === 'done' && context.targets.get(target.id)) {
    ({ outcome, lateEnd } = withData(outcome, target));
  }

  const described = (end: Outcome): Outcome => ({
    ...end,
    overlap: watch.overlap,
    openRequests,
    summary:
      typeof summary === 'string' && succeeded(end.receipt) ? fitText(secrets.text(summary), SUMMARY_LIMIT) : undefined,
  });
  if (!lateEnd) watch.end();
  return { outcome: described(outcome), lateEnd: lateEnd?.then((late) => (watch.end(), late && described(late))) };
}

/** A search is not done until its rows are there. */
function withData(outcome: Outcome, target: Target): Execution {
  const loaded = (): Outcome => {
    const error = loadErrorOf(target);
    return error ? failed(error) : outcome;
  };
  if (!isLoading(target)) return { outcome: loaded() };
  const lateEnd = untilLoaded([target], LATE_LOAD_WAIT).then((came) => (came ? loaded() : unknown('timeout')));
  return { outcome: stillLoading(outcome.receipt.result), lateEnd };
}
