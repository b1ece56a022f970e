/** The signals of the work that has the turn. */
export interface Turn {
  /** Nothing more may start. */
  signal: AbortSignal;
  /** What is under way is to stop too. */
  interrupt: AbortSignal;
}

interface Waiting<Label> {
  label?: Label;
  start(turn: Turn): Promise<void>;
  drop(): void;
}

/** Lets one piece of work at a time touch a thread: a run, an undo or a direct call. */
export class Turns<Label> {
  #waiting: Waiting<Label>[] = [];
  #current?: { halt: AbortController; interrupt: AbortController };
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get busy(): boolean {
    return Boolean(this.#current);
  }

  /** The labels of the work that waits. */
  get labels(): Label[] {
    return this.#waiting.flatMap(({ label }) => label ?? []);
  }

  /** Runs `work` when its turn comes, at once if that is now. Resolves to `ifDropped` if it never comes. */
  take<T>(work: (turn: Turn) => Promise<T>, ifDropped: T, label?: Label): Promise<T> {
    return new Promise((resolve) => {
      const start = async (turn: Turn): Promise<void> => {
        const result = work(turn);
        await Promise.allSettled([result]);
        this.#current = undefined;
        resolve(result);
        this.#next();
      };
      this.#waiting.push({ label, start, drop: () => resolve(ifDropped) });
      this.#next();
    });
  }

  /** Ends the current turn at its next chance. With `interrupt`, what is under way is not waited for. */
  halt({ interrupt }: { interrupt: boolean }): void {
    const current = this.#current;
    current?.halt.abort();
    if (interrupt) current?.interrupt.abort();
  }

  /** Drops all waiting work, and returns its labels. */
  clear(): Label[] {
    const { labels } = this;
    for (const { drop } of this.#waiting.splice(0)) drop();
    this.#onChange();
    return labels;
  }

  #next(): void {
    const next = this.#current ? undefined : this.#waiting.shift();
    if (next) {
      const { halt, interrupt } = (this.#current = { halt: new AbortController(), interrupt: new AbortController() });
      void next.start({ signal: halt.signal, interrupt: interrupt.signal });
    }
    this.#onChange();
  }
}
