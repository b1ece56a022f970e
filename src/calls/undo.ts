import type { CallContext } from './call-context.js';
import type { Subject } from './call-events.js';
import { read, revisionOf } from '../targets/describe.js';
import { execute, type Undoing } from './execute.js';
import { stamp } from '../util/json.js';
import { undoEvent } from './receipt-events.js';
import { refused, type Outcome, type Receipt } from './receipt.js';
import type { Runnable } from './resolve-call.js';
import type { Revision, Target } from '../targets/target.js';

interface Offer {
  subject: Subject;
  timeout?: number;
  undoing: Undoing;
  /** The target's marks around the call. */
  before?: Revision;
  after?: Revision;
}

/** What tells whether a target has changed: its revision, or without one its state. */
const markOf = (target?: Target): Revision | undefined => target && (revisionOf(target) ?? stamp(read(target).state));

/** The calls that can still be taken back. Offers are closures of the host's, so they end with the page. */
export class UndoOffers {
  /** Oldest first. */
  readonly #offers = new Map<string, Offer>();

  has(call: string): boolean {
    return Boolean(this.#offers.get(call)?.undoing.revert);
  }

  /** Call it just before `run`, and what it returns just after. */
  prepare(call: string, { subject, action, target }: Runnable): (undoing: Undoing) => void {
    const before = markOf(target);
    return (undoing) =>
      this.#offers.set(call, { subject, timeout: action.timeout, undoing, before, after: markOf(target) });
  }

  /** Takes `calls` back, newest first, and stops at the first that is not undone. Never rejects. */
  async undo(calls: readonly string[], context: CallContext): Promise<Receipt[]> {
    const receipts: Receipt[] = [];
    for (const [call, offer] of [...this.#offers].reverse()) {
      if (!calls.includes(call) || !this.has(call)) continue;
      const { receipt } = await this.#undoOne(call, offer, context);
      receipts.push(receipt);
      if (receipt.status !== 'done') break;
    }
    return receipts;
  }

  async #undoOne(call: string, offer: Offer, context: CallContext): Promise<Outcome> {
    const { subject } = offer;
    const find = (): Target | undefined => subject.target && context.targets.get(subject.target.id);
    const isGone = (): boolean => Boolean(subject.target) && !find();
    const finish = (outcome: Outcome): Outcome => {
      // Only a revert that is known not to have happened may be tried again.
      if (isGone() || !['failed', 'refused'].includes(outcome.receipt.status)) this.#offers.delete(call);
      else this.#offers.set(call, offer);
      const target = find();
      context.record(undoEvent(call, outcome, target && read(target).state));
      return outcome;
    };

    if (isGone()) return finish(refused('target_gone'));
    const untouched = markOf(find()) === offer.after;
    if (!untouched) {
      const decision = await context.approve({ type: 'approval-request', call, subject, why: 'undo' });
      if (decision !== 'approved') return refused(decision);
    }
    const checked = markOf(find());
    context.record({ type: 'undo-start', call });
    await context.stored();
    if (isGone()) return finish(refused('target_gone'));
    if (context.signal.aborted) return finish(refused('cancelled'));
    if (markOf(find()) !== checked) return finish(refused('conflict'));

    const { outcome, lateEnd } = await execute(() => offer.undoing.revert?.(), {
      id: call,
      timeout: offer.timeout,
      signal: context.interrupt,
      targets: context.targets,
      onProgress: (text) => context.progress(call, text),
    });
    void lateEnd?.then((late) => late && finish(late));
    if (outcome.receipt.status === 'done' && untouched) this.#rewind(offer, markOf(find()));
    return finish(outcome);
  }

  /** The target is back to how the call before left it, though its revision has moved on. */
  #rewind(undone: Offer, mark?: Revision): void {
    for (const offer of this.#offers.values()) {
      if (offer.subject.target?.id === undone.subject.target?.id && offer.after === undone.before) offer.after = mark;
    }
  }
}
