import type { Target } from '../targets/target.js';

/** Who else may have changed a target while a call was in progress: the user, or another call. */
export type Overlap = 'user' | 'call';

const inProgress = new WeakMap<Target, Set<OverlapWatch>>();

/** Watches a target from a call's start until `end`. */
export class OverlapWatch {
  readonly #target?: Target;
  readonly #inputs?: number;
  #shared = false;

  /** `inputs` is the count of the user's clicks and keystrokes at the start, if that was earlier than now. */
  constructor(target?: Target, inputs = target?.userInputs?.()) {
    this.#target = target;
    this.#inputs = target && inputs;
    if (!target) return;
    const watches = inProgress.get(target) ?? new Set();
    for (const other of watches) other.#shared = this.#shared = true;
    inProgress.set(target, watches.add(this));
  }

  get overlap(): Overlap | undefined {
    return this.#target?.userInputs?.() !== this.#inputs ? 'user' : this.#shared ? 'call' : undefined;
  }

  /** The call can change nothing more. */
  end(): void {
    if (this.#target) inProgress.get(this.#target)!.delete(this);
  }
}
