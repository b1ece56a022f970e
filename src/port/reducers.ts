/* eslint-disable @typescript-eslint/no-explicit-any -- A table of reducers holds many input types. */

/**
 * What an action does, as a pure function of the state that its port's `inspect` returns. It throws when the action
 * is impossible. The store and the server both call it, so a new id must come from the state, never from chance or
 * the clock. `result` is what the action's `run` resolves to.
 */
export type Reducer<State = any, Input = any> = (state: State, input: Input) => { state: State; result?: unknown };

/** One port's reducers, by action name. */
export type Reducers<State = any> = Record<string, Reducer<State>>;
