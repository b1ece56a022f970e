// Reads a target through its host's functions. One that throws harms nothing but its own answer.
import type { Action } from '../port/types.js';
import { fitText } from '../util/fit.js';
import { isBuiltIn, messageOf, stamp, wordsIn, type Json, type JsonObject } from '../util/json.js';
import { hideSecretFields, hideSecrets, isSecret, mapTexts, secretRemover } from '../util/secrets.js';
import { encodeRevision } from './revision.js';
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

type Mask = (text: string) => string;

/** Returns a function that takes the secret values of a target's state out of a host's words about it. */
export function maskFor(target?: Target): Mask {
  const values = new Set<string>();
  if (target) hideSecretFields(inspectUnmasked(target), secretsOf(target), values);
  return secretRemover(values);
}

export const briefOf = (target: Target): Brief => briefWith(target, maskFor(target));

/** A brief that may quote a secret, and must not leave the page. It costs no reading of the state. */
export const unmaskedBriefOf = (target: Target): Brief => briefWith(target, (text) => text);

function briefWith({ id, port }: Target, mask: Mask): Brief {
  const title = attempt(
    () => String((typeof port.title === 'function' ? port.title() : port.title) || port.name),
    () => port.name,
  );
  return { id, name: port.name, title: fitText(mask(title), 200), description: fitText(mask(port.description), 2000) };
}

const withoutSecretsOf = (target: Target | undefined, words: string): string => fitText(maskFor(target)(words), 1000);

/** A target's key as the log holds it. */
export const keyOf = (target: Target): string | undefined => target.key && maskFor(target)(target.key);

/** An action's schema as the model gets it. The choices of an ordinary field stay, even if a password equals one. */
export function shownSchema(action: Action, target?: Target, mask = maskFor(target)): JsonObject {
  const listed = target && secretsOf(target);
  return mapTexts(inputSchema(action), (text, path) => {
    const masked = mask(text);
    if (masked === text || /^(type|required|format)$/.test(path.at(-1)!)) return text;
    return /^(enum|const)$/.test(path.at(-1)!) && !path.some((name) => isSecret(name, listed)) ? text : masked;
  }) as JsonObject;
}

/** True, or why not. A plain tool has no `target`. */
export function availability(action: Action, target?: Target): boolean | string {
  const answer: unknown = attempt(
    () => !action.available || action.available(),
    (reason) => `available() threw: ${reason}`,
  );
  if (isBuiltIn(answer, 'Promise')) return 'available() must not be async';
  return typeof answer === 'string' && answer ? withoutSecretsOf(target, answer) : Boolean(answer);
}

export const actionOf = ({ port }: Target, name: string): Action | undefined =>
  Object.hasOwn(port.actions, name) ? port.actions[name] : undefined;

export function actionsOf(target: Target): Record<string, ActionView> {
  const mask = maskFor(target);
  return attempt(
    () =>
      Object.fromEntries(
        Object.entries(target.port.actions).map(([name, action]) => [
          name,
          {
            description: mask(action.description),
            input: shownSchema(action, target, mask),
            available: availability(action, target),
          },
        ]),
      ),
    () => ({}),
  );
}

export const secretsOf = ({ port }: Target): string[] =>
  attempt(
    () => Array.from(port.secrets ?? [], String),
    () => [],
  );

export const isLoading = ({ port }: Target): boolean =>
  attempt(
    () => Boolean(port.loading?.()),
    () => false,
  );

/** Why the target's data did not come, if it did not. */
export function loadErrorOf(target: Target): string | undefined {
  return attempt(
    () => {
      const error = target.port.loadError?.() as { response?: { data?: unknown }; status?: unknown } | undefined;
      if (!error) return;
      const words =
        wordsIn(error.response?.data) ||
        wordsIn(error) ||
        (error.status ? `HTTP ${Number(error.status)}` : 'No reason was given.');
      return withoutSecretsOf(target, words);
    },
    (reason) => reason,
  );
}

const UNREAD = /^\[(still loading|failed to load|inspect\(\) threw): /;

/** Whether a state is only a note on why there is none. */
export const isUnread = (state: Json): boolean => typeof state === 'string' && UNREAD.test(state);

/** The state with its secrets. It must not leave the page. */
export const inspectUnmasked = ({ port }: Target): Json =>
  attempt(
    () => snapshot(port.inspect()),
    (reason) => `[inspect() threw: ${reason}]`,
  );

/** A counter or a time. Any other text may hold a secret. */
const SHORT_REVISION = /^[vr]?[\d.:+TZ-]{0,40}$/;
/** Only this page knows it, so that a guess at a secret cannot be checked against a stamp. */
const SALT = Math.random();

/** Undefined for a port with no `revision`, and for one whose `revision` throws. */
export const ownRevisionOf = ({ port, userInputs }: Target): Revision | undefined =>
  attempt(
    () => {
      const revision: unknown = port.revision?.();
      // A server's copy of a target repeats what the page has made of it.
      const isCopy = !userInputs;
      if (Number.isFinite(revision) || (typeof revision === 'string' && (isCopy || SHORT_REVISION.test(revision))))
        return revision as Revision;
      // Hosts often use a form's JSON as its revision, password included.
      return port.revision && stamp([SALT, snapshot(revision)]);
    },
    () => undefined,
  );

const versions = new WeakMap<Target['port'], { stamp: string; count: number }>();

/** Counts the times that the state has been found to differ. */
function stateVersion(target: Target, state: Json): number {
  const { port } = target;
  // With a revision, the state only has to tell one record from another, so numbers such as a price are left out.
  const identifying = (field: string, value: Json): Json =>
    typeof value === 'number' && !/(id|key|no|number|code)$/i.test(field) ? 0 : value;
  const current = stamp(port.revision ? JSON.stringify(state, identifying) : state);
  const last = versions.get(port);
  if (last?.stamp !== current) versions.set(port, { stamp: current, count: (last?.count ?? 0) + 1 });
  return versions.get(port)!.count;
}

/** What a write is judged by: see `isUnchanged`. Undefined for a port whose `revision` throws. */
export function revisionOf(target: Target, state?: Json): Revision | undefined {
  const { port } = target;
  const own = ownRevisionOf(target);
  const isEnough = Boolean(port.revision) && target.key !== undefined;
  if (!target.userInputs || (isEnough && !port.loading) || (port.revision && own === undefined)) return own;
  return encodeRevision({
    own,
    state: isEnough ? undefined : stateVersion(target, state ?? inspectUnmasked(target)),
    inputs: target.userInputs(),
    loading: isLoading(target) || undefined,
  });
}

/** What stands in for the state while its data is missing, so that no list looks empty. */
export function missingDataNote(target: Target): string | undefined {
  if (isLoading(target)) return '[still loading: its data has not arrived. Inspect it again before you rely on it.]';
  const error = loadErrorOf(target);
  return error && `[failed to load: ${JSON.stringify(error)}. Its data is not known. Tell the user.]`;
}

/** The state as the model and the log get it, without its secrets. */
export function read(target: Target): Reading {
  const state = inspectUnmasked(target);
  return {
    state: missingDataNote(target) ?? hideSecrets(state, secretsOf(target)),
    revision: revisionOf(target, state),
  };
}
