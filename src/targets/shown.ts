import type { ActionView, Brief, Reading } from './describe.js';
import { stamp, type JsonObject } from '../util/json.js';
import type { Revision } from './target.js';

/** What the model has been shown of one target. Values are kept as stamps. */
export interface ShownTarget {
  name: string;
  brief?: string;
  /** Empty once the model was told that the state it saw is stale. */
  state?: string;
  revision?: Revision;
  actions?: Record<string, { schema: string; available: boolean | string }>;
}

/** What one message adds, by target id. Null is a target that the model was told has gone. */
export type ShownTargets = Record<string, ShownTarget | null>;

/** The parts of a target that a message can hold. */
export interface Parts {
  brief?: Brief;
  reading?: Reading;
  actions?: Record<string, ActionView>;
}

const SHOWN_EARLIER = 'shown earlier';

const schemaStamp = (port: string, name: string, { description, input }: ActionView): string =>
  stamp([port, name, description, input]);

/** What the model will have seen of a target, once it gets a message with these parts. */
export function shownTargetOf(name: string, { brief, reading, actions }: Parts): ShownTarget {
  const shownTarget: ShownTarget = { name };
  if (brief) shownTarget.brief = stamp(brief);
  if (reading) shownTarget.state = stamp(reading.state);
  if (reading?.revision !== undefined) shownTarget.revision = reading.revision;
  if (actions) {
    shownTarget.actions = Object.fromEntries(
      Object.entries(actions).map(([action, view]) => [
        action,
        { schema: schemaStamp(name, action, view), available: view.available },
      ]),
    );
  }
  return shownTarget;
}

export const schemasIn = (shownTarget: ShownTarget | null): string[] =>
  Object.values(shownTarget?.actions ?? {}).map(({ schema }) => schema);

/** How a target's `actions` differ from those `known`, if they do. None of `schemas` is written out again. */
export function actionChanges(
  port: string,
  actions: Record<string, ActionView>,
  known: NonNullable<ShownTarget['actions']>,
  schemas: ReadonlySet<string>,
): JsonObject | undefined {
  const changes = new Map<string, JsonObject>();
  for (const [name, view] of Object.entries(actions)) {
    const { available } = view;
    const schema = schemaStamp(port, name, view);
    if (known[name]?.schema !== schema)
      changes.set(name, schemas.has(schema) ? { input: SHOWN_EARLIER, available } : view);
    else if (known[name].available !== available) changes.set(name, { available });
  }
  for (const name of Object.keys(known)) if (!Object.hasOwn(actions, name)) changes.set(name, { available: 'removed' });
  return changes.size ? Object.fromEntries(changes) : undefined;
}

/** What the messages in the context window have shown the model of the page. */
export class ShownPage {
  readonly targets = new Map<string, ShownTarget>();
  /** Stamps of the schemas in the window. They outlive their targets. */
  readonly schemas = new Set<string>();
  /** How many targets the last digest said it left out. Undefined before the first. */
  omitted?: number;

  add(shownTargets: ShownTargets = {}): void {
    for (const [id, shownTarget] of Object.entries(shownTargets)) {
      if (!shownTarget) this.targets.delete(id);
      else this.targets.set(id, { ...this.targets.get(id), ...shownTarget });
      for (const schema of schemasIn(shownTarget)) this.schemas.add(schema);
    }
  }

  /** What the calls of one reply are judged by. Later messages do not change it. */
  revisions(): ExpectedRevisions {
    return new Map([...this.targets].map(([id, { name, revision }]) => [id, { name, revision }]));
  }
}

/** For each target that the caller knew of, its port's name and the revision that a write may build on. */
export type ExpectedRevisions = Map<string, { name: string; revision?: Revision }>;
