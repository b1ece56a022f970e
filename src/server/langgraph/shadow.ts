import type { TargetSnapshot } from '../../ag-ui/extension.js';
import type { CallRecord } from '../../agent/call-records.js';
import type { Reducer, Reducers } from '../../port/reducers.js';
import type { Action, StandardSchema } from '../../port/types.js';
import { attempt } from '../../targets/describe.js';
import { isObject, type Json, type JsonObject } from '../../util/json.js';
import { snapshot } from '../../util/snapshot.js';
import type { Target, Targets } from '../../targets/target.js';
import { validate } from '../../calls/validate.js';

const own = <Value>(table: Record<string, Value> | undefined, name: string): Value | undefined =>
  table && Object.hasOwn(table, name) ? table[name] : undefined;

/** The schema is the client's, and a pattern or a reference in it could hold the server up. Only the page checks those. */
function cheapCheck(schema: JsonObject): StandardSchema {
  function cheap(this: JsonObject, key: string, value: Json): Json | undefined {
    if (key === 'patternProperties' || (key === 'additionalProperties' && this.patternProperties)) return;
    return typeof value === 'string' && /^(pattern|format|\$ref|\$recursiveRef)$/.test(key) ? undefined : value;
  }
  return {
    '~standard': {
      async validate(value) {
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
    return JSON.stringify(this.#snapshots.get(id)?.state ?? null).includes('[cut at $');
  }

  simulates(id: string, action: string): boolean {
    return Boolean(this.#reducerOf(id, action)) && !this.isCut(id);
  }

  /** Starts again from the snapshot and stages `plan`. False if the page is no longer the one it was planned on. */
  restage(plan: CallRecord[]): boolean {
    this.#staged.clear();
    return plan.every(({ end }) => {
      const { subject, input, shownTargets } = end!;
      const { id } = subject.target!;
      if (this.#snapshots.get(id)?.revision !== shownTargets?.[id]?.revision) return false;
      return attempt(
        () => Boolean(this.#reduce(id, subject.name, input)),
        () => false,
      );
    });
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
    if (!this.#snapshots.get(id)!.actions[action]?.readOnly) this.#staged.set(id, snapshot(next.state));
    return next;
  }

  #mount({ id, name, title, description, key, revision, actions }: TargetSnapshot): Target {
    const shadows = Object.entries(actions).map(
      ([action, { available, input: schema, ...traits }]): [string, Action] => [
        action,
        {
          ...traits,
          jsonSchema: schema,
          input: cheapCheck(schema),
          // A staged operation may have made it available. The page decides when its turn comes.
          available: () => this.#staged.has(id) || available,
          run: (input) => this.#reduce(id, action, input).result,
        },
      ],
    );
    const port = { name, title, description, inspect: () => this.#stateOf(id), actions: Object.fromEntries(shadows) };
    return { id, key, port: revision === undefined ? port : { ...port, revision: () => revision } };
  }
}
