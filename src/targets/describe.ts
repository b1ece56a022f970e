// Reads a target through its host's functions. One that throws harms nothing but its own answer.
import type { Action } from '../port/types.js';
import { fitText } from '../util/fit.js';
import { messageOf, type Json, type JsonObject } from '../util/json.js';
import { inputSchema } from './schema.js';
import { snapshot } from '../util/snapshot.js';
import type { Revision, Target } from './target.js';

export type Brief = { id: string; name: string; title: string; description: string };
export type ActionView = { description: string; input: JsonObject; available: boolean | string };

/** A target's state and revision, read in the same instant. */
export interface Reading {
  state: Json;
  revision?: Revision;
}

export function attempt<T>(read: () => T, otherwise: (reason: string) => T): T {
  try {
    return read();
  } catch (error) {
    return otherwise(messageOf(error));
  }
}

export function briefOf({ id, port }: Target): Brief {
  const title = attempt(
    () => String((typeof port.title === 'function' ? port.title() : port.title) || port.name),
    () => port.name,
  );
  return { id, name: port.name, title: fitText(title, 200), description: fitText(port.description, 2000) };
}

/** True, or why not. */
export function availability(action: Action): boolean | string {
  const answer: unknown = attempt(
    () => !action.available || action.available(),
    (reason) => `available() threw: ${reason}`,
  );
  if (answer instanceof Promise) return 'available() must not be async';
  return typeof answer === 'string' && answer ? fitText(answer, 1000) : Boolean(answer);
}

export const actionOf = ({ port }: Target, name: string): Action | undefined =>
  Object.hasOwn(port.actions, name) ? port.actions[name] : undefined;

export const actionsOf = ({ port }: Target): Record<string, ActionView> =>
  attempt(
    () =>
      Object.fromEntries(
        Object.entries(port.actions).map(([name, action]) => [
          name,
          { description: action.description, input: inputSchema(action), available: availability(action) },
        ]),
      ),
    () => ({}),
  );

/** Undefined for a port with no `revision`, and for one whose `revision` throws. */
export const revisionOf = ({ port }: Target): Revision | undefined =>
  attempt(
    () => {
      const revision: unknown = port.revision?.();
      if (typeof revision === 'string' || Number.isFinite(revision)) return revision as Revision;
      return port.revision && JSON.stringify(snapshot(revision));
    },
    () => undefined,
  );

export const read = (target: Target): Reading => ({
  state: attempt(
    () => snapshot(target.port.inspect()),
    (reason) => `[inspect() threw: ${reason}]`,
  ),
  revision: revisionOf(target),
});
