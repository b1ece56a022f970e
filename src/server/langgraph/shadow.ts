import type { TargetSnapshot } from '../../ag-ui/extension.js';
import type { CallRecord } from '../../agent/call-records.js';
import type { Reducer, Reducers } from '../../port/reducers.js';
import type { Action, StandardSchema } from '../../port/types.js';
import { effectOf } from '../../port/effect.js';
import { attempt, isUnread } from '../../targets/describe.js';
import { isUnchanged } from '../../targets/revision.js';
import { isObject, type Json, type JsonObject } from '../../util/json.js';
import { snapshot } from '../../util/snapshot.js';
import type { Target, Targets } from '../../targets/target.js';
import { validate } from '../../calls/validate.js';
import { hasOtherDefaults, withDefaults } from './schema-defaults.js';

const own = <Value>(table: Record<string, Value> | undefined, name: string): Value | undefined =>
  table && Object.hasOwn(table, name) ? table[name] : undefined;

/** A reducer is pure, so one that throws has changed nothing. */
function rejected(message: string): never {
  throw Object.assign(new Error(message), { outcome: 'rejected' });
}

/** The schema is the client's, and a pattern or a reference in it could hold the server up. Only the page checks those. */
function cheapCheck(schema: JsonObject, hasDefaults: boolean): StandardSchema {
  function cheap(this: JsonObject, key: string, value: Json): Json | undefined {
    if (key === 'patternProperties' || (key === 'additionalProperties' && this.patternProperties)) return;
    return typeof value === 'string' && /^(pattern|format|\$ref|\$recursiveRef)$/.test(key) ? undefined : value;
  }
  return {
    '~standard': {
      async validate(written) {
        const value = hasDefaults ? withDefaults(written as Json, schema) : written;
        const action = { description: '', input: JSON.parse(JSON.stringify(schema, cheap)), run() {} };
        const { issues } = await validate(action, value as Json, []);
        return issues ? { issues: issues.map(({ path, message }) => ({ message: `${path}: ${message}` })) } : { value };
      },
    },
  };
}

/**
 * The page as a request's snapshot has it, with the staged operations on top. Its targets are ordinary ports, so the
 * digest and the stages of a call work on them unchanged. Their revisions stay the page's own.
 */
export class Shadow implements Targets {
  readonly #snapshots: Map<string, TargetSnapshot>;
  readonly #targets: Map<string, Target>;
  readonly #reducers?: Record<string, Reducers>;
  /** The states that differ from the snapshot. */
  readonly #staged = new Map<string, Json>();

  constructor(snapshots: TargetSnapshot[], reducers?: Record<string, Reducers>) {
    this.#reducers = reducers;
    this.#snapshots = new Map(snapshots.map((target) => [target.id, target]));
    this.#targets = new Map(snapshots.map((target) => [target.id, this.#mount(target)]));
  }

  list(): Target[] {
    return [...this.#targets.values()];
  }

  get(id: string): Target | undefined {
    return this.#targets.get(id);
  }

  /** Whether part of the target's state was left out of the snapshot. */
  isCut(id: string): boolean {
    const state = this.#snapshots.get(id)?.state ?? null;
    return isUnread(state) || JSON.stringify(state).includes('[cut at $');
  }

  /** An action whose input only the page's validator can complete goes there unsimulated. */
  simulates(id: string, action: string): boolean {
    const { parsing, input, effect } = own(this.#snapshots.get(id)?.actions, action) ?? {};
    // A view has to change on the screen, and only writes are staged for the page.
    if (effect === 'view') return false;
    if (parsing === 'transforms' || (parsing === 'defaults' && hasOtherDefaults(input))) return false;
    return Boolean(this.#reducerOf(id, action)) && !this.isCut(id);
  }

  /** Starts again from the snapshot and stages `plan`. If the page is no longer the one it was planned on, says why. */
  restage(plan: CallRecord[]): 'target_gone' | 'conflict' | undefined {
    this.#staged.clear();
    for (const { end } of plan) {
      const { subject, input, shownTargets } = end!;
      const { id } = subject.target!;
      const target = this.#snapshots.get(id);
      if (!target) return 'target_gone';
      const reduces = (): boolean => Boolean(this.#reduce(id, subject.name, input));
      if (!isUnchanged(shownTargets?.[id]?.revision, target.revision) || !attempt(reduces, () => false))
        return 'conflict';
    }
  }

  #reducerOf(id: string, action: string): Reducer | undefined {
    const target = this.#snapshots.get(id);
    return target && own(own(this.#reducers, target.name), action);
  }

  #stateOf(id: string): Json {
    return this.#staged.has(id) ? this.#staged.get(id)! : this.#snapshots.get(id)!.state;
  }

  #reduce(id: string, action: string, input: unknown): ReturnType<Reducer> {
    const next = this.#reducerOf(id, action)!(structuredClone(this.#stateOf(id)), structuredClone(input));
    if (!isObject(next) || !('state' in next)) throw new TypeError(`The reducer "${action}" must return {state}.`);
    if (effectOf(this.#snapshots.get(id)!.actions[action]) !== 'read') this.#staged.set(id, snapshot(next.state));
    return next;
  }

  #mount({ id, name, title, description, key, secrets, revision, actions }: TargetSnapshot): Target {
    const shadows = Object.entries(actions).map(
      ([action, { available, input: schema, parsing, ...traits }]): [string, Action] => [
        action,
        {
          ...traits,
          // The page asks, when it gets the plan.
          confirm: false,
          jsonSchema: schema,
          input: cheapCheck(schema, parsing === 'defaults'),
          // A staged operation may have made it available. The page decides when its turn comes.
          available: () => this.#staged.has(id) || available,
          run: (input) => attempt(() => this.#reduce(id, action, input).result, rejected),
        },
      ],
    );
    const port = {
      name,
      title,
      description,
      secrets,
      inspect: () => this.#stateOf(id),
      actions: Object.fromEntries(shadows),
    };
    return { id, key, port: revision === undefined ? port : { ...port, revision: () => revision } };
  }
}
