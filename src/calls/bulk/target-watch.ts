// Tells the user's edit from a bulk call's own changes. A state may hold every row, so reading it after each row would
// take time in the square of their number. It is read only as often as its size allows.
import { inspectUnmasked, ownRevisionOf, revisionOf } from '../../targets/describe.js';
import type { ExpectedRevisions } from '../../targets/shown.js';
import type { Revision, Target } from '../../targets/target.js';
import type { Json } from '../../util/json.js';
import { hideSecretFields } from '../../util/secrets.js';
import type { Subject } from '../call-events.js';
import { CallSecrets } from '../call-secrets.js';

/** Milliseconds that reading the state may take for each row, on average. */
const READ_BUDGET = 0.5;
/** A state that is read this fast is read after every row, whatever the average is. */
const QUICK_READ = 1;

export class TargetWatch {
  readonly #subject: Subject;
  readonly #target?: Target;
  readonly #revisions: ExpectedRevisions;
  readonly #secrets = new Set<string>();
  #inputs?: number;
  #own?: Revision;
  #rowsUntilRead = 0;

  /** Create it in an instant in which the target is as `revisions` expects. */
  constructor({ subject, target, revisions }: { subject: Subject; target?: Target; revisions: ExpectedRevisions }) {
    this.#subject = subject;
    this.#target = target;
    this.#revisions = revisions;
    this.accept();
    if (target) hideSecretFields(inspectUnmasked(target), subject.secrets, this.#secrets);
  }

  /** Whether nobody else can have changed the target since the last row. If somebody can have, it needs a full check. */
  get isUntouched(): boolean {
    const target = this.#target;
    if (!target) return true;
    // Data that arrives is not the user's edit.
    return (
      target.userInputs?.() === this.#inputs && (Boolean(target.port.loading) || ownRevisionOf(target) === this.#own)
    );
  }

  /** The target has passed a full check. */
  accept(): void {
    this.#inputs = this.#target?.userInputs?.();
    this.#own = this.#target && ownRevisionOf(this.#target);
  }

  /** Takes the target as it is now for what the last row left, unless the user has clicked or typed since its check. */
  follow({ isLast = false } = {}): void {
    const target = this.#target;
    if (!target || !this.#subject.write || target.userInputs?.() !== this.#inputs) return;
    this.#own = ownRevisionOf(target);
    if (this.#rowsUntilRead-- > 0 && !isLast) return;
    const began = performance.now();
    const state = inspectUnmasked(target);
    hideSecretFields(state, this.#subject.secrets, this.#secrets);
    this.#revisions.set(target.id, { name: target.port.name, revision: revisionOf(target, state) });
    const took = performance.now() - began;
    this.#rowsUntilRead = took < QUICK_READ ? 0 : took / READ_BUDGET;
  }

  secretsFor(input: Json): CallSecrets {
    return new CallSecrets({ subject: this.#subject, input }, this.#secrets);
  }
}
