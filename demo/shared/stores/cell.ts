/**
 * Where a store keeps its state, which is replaced and never mutated. Each host brings the cell that its views react
 * to: a Vue `shallowRef`, an Angular `signal`, or `createCell`.
 */
export interface Cell<State> {
  get(): State;
  set(state: State): void;
}

export interface WatchedCell<State> extends Cell<State> {
  /** Calls `listener` now and after each change, until `signal` aborts. */
  watch(listener: (state: State) => void, signal?: AbortSignal): void;
}

export function createCell<State>(state: State): WatchedCell<State> {
  const changes = new EventTarget();
  return {
    get: () => state,
    set(next) {
      state = next;
      changes.dispatchEvent(new Event('change'));
    },
    watch(listener, signal) {
      changes.addEventListener('change', () => listener(state), { signal });
      listener(state);
    },
  };
}

export const patch = <State>(cell: Cell<State>, changes: Partial<State>): void =>
  cell.set({ ...cell.get(), ...changes });

/** For a click's action: its failure is in the store's state, which the page shows. */
export const shownInState = (): void => {};
