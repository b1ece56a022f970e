import type { RunResult } from '../agent/run.js';

const PAUSED: RunResult = { status: 'stopped', text: '', paused: true };

/**
 * The time that a panel is out of the document. It may come back, as under KeepAlive, or never. So a run starts no call
 * and no request meanwhile, and only the panel holds what it waits on, which lets a destroyed one be collected.
 */
export class Absence {
  /** Resolves when the panel is back. Undefined while it is there. */
  ended?: Promise<void>;
  #resolve?: () => void;
  readonly #callers = new Set<(result: RunResult) => void>();

  begin(): void {
    this.ended ??= new Promise((resolve) => (this.#resolve = resolve));
    for (const answer of this.#callers) answer(PAUSED);
  }

  end(): void {
    this.ended = undefined;
    this.#resolve?.();
  }

  /** Settles like `run`, or as the panel leaves, so that no caller waits for ever. */
  resultOf(run: Promise<RunResult>): Promise<RunResult> {
    return new Promise((resolve, reject) => {
      if (this.ended) resolve(PAUSED);
      this.#callers.add(resolve);
      void run.then(resolve, reject).finally(() => this.#callers.delete(resolve));
    });
  }
}
