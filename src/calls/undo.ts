import { attempt, read, revisionOf } from '../targets/describe.js';
import { waitForNewData } from '../targets/loading.js';
import { decodeRevision, isUnchanged } from '../targets/revision.js';
import type { Revision, Target, Targets } from '../targets/target.js';
import type { Change } from '../util/diff.js';
import type { CallContext, UndoOffer, Undos } from './call-context.js';
import type { ApprovalRequestEvent, UndoRisks } from './call-events.js';
import { CallSecrets } from './call-secrets.js';
import { attributeChanges, differences } from './changes.js';
import { execute } from './execute.js';
import { rowsOfCall } from './named-rows.js';
import { OverlapWatch } from './overlap.js';
import { undoEvent } from './receipt-events.js';
import { refused, type Outcome, type Receipt } from './receipt.js';

const CHANGES_NAMED = 50;

interface Offer extends UndoOffer {
  id: string;
  /** Its target is off the page for now. */
  away?: boolean;
  /** An earlier attempt may have gone through. */
  unsure?: boolean;
  /** An attempt has timed out, and may still be in progress. */
  busy?: boolean;
}

/** With no revision of the port's own, any difference in its state counts, since an undo may restore all of it. */
function isSame(then: Revision | undefined, now: Revision | undefined): boolean {
  const [old, current] = [decodeRevision(then), decodeRevision(now)];
  return isUnchanged(then, now) && (current.own !== undefined || old.loading || old.state === current.state);
}

const isSameRecord = (a?: Target, b?: Target): boolean => a !== undefined && a.port === b?.port && a.key === b.key;

/** The call's target, or the same port once it shows the same record again. Never another record or another port. */
function targetOf({ target }: Offer, targets: Targets): Target | undefined {
  if (!target) return;
  return (
    targets.get(target.id) ??
    (target.key === undefined ? undefined : targets.list().find((other) => isSameRecord(target, other)))
  );
}

/** The calls that can still be undone. Offers are closures of the host's, so they end with the page. */
export class UndoOffers implements Undos {
  /** Oldest first. */
  readonly #offers = new Map<string, Offer>();
  readonly #targets: () => Targets;
  readonly #onChange: (call: string) => void;

  /** `onChange` is called when an offer comes or goes because its target did. */
  constructor(targets: () => Targets, onChange: (call: string) => void) {
    this.#targets = targets;
    this.#onChange = onChange;
  }

  has(call: string): boolean {
    const offer = this.#offers.get(call);
    return Boolean(offer?.undoing.revert && !offer.away && !offer.busy);
  }

  offer(id: string, offer: UndoOffer): void {
    const targets = this.#targets();
    this.#offers.set(id, { ...offer, id, away: offer.target && !targets.get(offer.target.id) });
    targets.watch?.(this.#findTargets);
  }

  readonly #findTargets = (): void => {
    const targets = this.#targets();
    const live = attempt(
      () => (this.#offers.size ? targets.list() : []),
      () => [],
    );
    for (const offer of this.#offers.values()) {
      const { target } = offer;
      const away =
        target && !live.some((other) => other === target || (target.key !== undefined && isSameRecord(target, other)));
      if (away === offer.away) continue;
      offer.away = away;
      if (offer.undoing.revert) this.#onChange(offer.id);
    }
  };

  /**
   * Undoes `calls`, newest first, and stops at the first that fails. Later calls to the same targets are undone with
   * them: otherwise the undo of a later call could bring an undone change back. Asks at most once. Never rejects.
   */
  async undo(calls: readonly string[], context: CallContext): Promise<Receipt[]> {
    const receipts: Receipt[] = [];
    const plan: Offer[] = [];
    for (const offer of this.#offers.values()) {
      if (!offer.undoing.revert || offer.busy) continue;
      if (!calls.includes(offer.id) && !plan.some(({ target }) => isSameRecord(target, offer.target))) continue;
      if (!offer.target || targetOf(offer, context.targets)) plan.unshift(offer);
      else if (calls.includes(offer.id)) receipts.push(this.#finish(offer, refused('target_gone'), context).receipt);
    }

    const revisionNow = (offer: Offer): Revision | undefined => {
      const target = targetOf(offer, context.targets);
      return target && revisionOf(target);
    };
    // The answer covers the page as the question described it.
    const checked = new Map(plan.map((offer) => [offer, revisionNow(offer)]));
    const question = questionFor(plan, calls, context.targets);
    const decision = question ? await context.approve(question) : 'approved';
    if (decision !== 'approved') return [...receipts, refused(decision).receipt];

    for (const offer of plan) {
      const { outcome, userActed } = await this.#undoOne(offer, checked.get(offer), context);
      receipts.push(outcome.receipt);
      if (outcome.receipt.status !== 'done') break;
      if (userActed) continue;
      for (const other of plan) if (isSameRecord(other.target, offer.target)) checked.set(other, revisionNow(other));
    }
    return receipts;
  }

  async #undoOne(
    offer: Offer,
    checked: Revision | undefined,
    context: CallContext,
  ): Promise<{ outcome: Outcome; userActed?: boolean }> {
    const { id, subject, timeout } = offer;
    const finish = (outcome: Outcome): Outcome => this.#finish(offer, outcome, context);
    context.record({ type: 'undo-start', call: id });
    await context.stored();
    const target = targetOf(offer, context.targets);
    if (offer.target && !target) return { outcome: finish(refused('target_gone')) };
    if (context.signal.aborted) return { outcome: finish(refused('cancelled')) };
    // State that moves by itself must not refuse every approved undo, so this is the check that a write gets.
    if (target && !isUnchanged(checked, revisionOf(target))) return { outcome: finish(refused('conflict')) };

    const wasUntouched = target && isSame(offer.after?.revision, revisionOf(target));
    const watch = new OverlapWatch(target);
    const { outcome, lateEnd } = await (offer.undoRows?.(target, context) ??
      execute(() => offer.undoing.revert?.(), {
        id,
        timeout,
        write: true,
        secrets: new CallSecrets({ subject, target }),
        signal: context.interrupt,
        targets: context.targets,
        onProgress: (text) => context.progress(id, text),
      }));
    offer.busy = Boolean(lateEnd);
    void (lateEnd ?? Promise.resolve()).then((late) => {
      watch.end();
      offer.busy = false;
      if (late) finish(late);
    });
    const isDone = outcome.receipt.status === 'done';
    if (isDone && target?.port.loading) await waitForNewData([target], context.interrupt);
    // An edit that the user made during the call may have outlasted its undo, and the next undo must ask about it too.
    if (isDone && wasUntouched && !watch.overlap && !offer.overlap) this.#rewind(offer, target);
    return { outcome: finish(outcome), userActed: watch.overlap === 'user' };
  }

  /** Only an undo that has happened uses its offer up. */
  #finish(offer: Offer, outcome: Outcome, context: CallContext): Outcome {
    const { status } = outcome.receipt;
    const target = targetOf(offer, context.targets);
    if (status === 'done') this.#offers.delete(offer.id);
    if (status === 'unknown' || status === 'failed') offer.unsure = status === 'unknown';
    offer.away = offer.target && !target;
    context.record(undoEvent(offer.id, outcome, target && read(target).state));
    return outcome;
  }

  /** The target is back to how the call before left it, though its revision has moved on. */
  #rewind(undone: Offer, target: Target): void {
    for (const offer of this.#offers.values()) {
      if (
        offer !== undone &&
        isSameRecord(offer.target, target) &&
        isSame(offer.after?.revision, undone.before?.revision)
      ) {
        offer.after = { ...read(target), state: offer.after!.state };
      }
    }
  }
}

function describe({ subject, before, input }: Offer): UndoRisks['later'][number] {
  const names = rowsOfCall(before?.state, input).map(({ name }) => name);
  return { ...subject, record: names.join(', ') || undefined };
}

/** The question to ask before `plan`, if it may take back more than the calls that were `asked` for. */
function questionFor(plan: Offer[], asked: readonly string[], targets: Targets): ApprovalRequestEvent | undefined {
  const later = plan.filter(({ id }) => !asked.includes(id));
  const repeat = plan.some(({ unsure }) => unsure);
  const changes: Change[] = [];
  let changed = false;
  plan.forEach((offer, index) => {
    const { before, after, input, overlap } = offer;
    const target = targetOf(offer, targets);
    if (!target || !before || !after) return;
    const next = plan.slice(0, index).findLast((newer) => isSameRecord(newer.target, target))?.before ?? read(target);
    if (!isSame(after.revision, next.revision)) {
      changed = true;
      changes.push(...differences(after.state, next.state).slice(0, CHANGES_NAMED));
    }
    if (!overlap) return;
    const { result } = offer.undoing;
    const { others } = attributeChanges({ before: before.state, after: after.state, input, result, strict: true });
    changed ||= overlap === 'user' || others.length > 0;
    changes.push(...others.slice(0, CHANGES_NAMED));
  });
  if (!changed && !later.length && !repeat) return;
  const { id, subject } = plan.find((offer) => asked.includes(offer.id))!;
  return {
    type: 'approval-request',
    call: id,
    subject,
    why: 'undo',
    undo: {
      changed,
      repeat,
      changes: changes.slice(0, CHANGES_NAMED),
      later: later.map(describe).reverse(),
    },
  };
}
