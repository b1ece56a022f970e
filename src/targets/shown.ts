import type { ActionView, Brief, Reading } from './describe.js';
import { stamp, type JsonObject } from './json.js';
import type { Revision } from './target.js';

/** What the model has been shown of one target. Values are kept as stamps. */
export interface Sighting {
  name: string;
  brief?: string;
  /** Empty once the model was told that the state it saw is stale. */
  state?: string;
  revision?: Revision;
  actions?: Record<string, { schema: string; available: boolean | string }>;
}

/** What one message adds, by target id. Null is a target that the model was told has gone. */
export type Sightings = Record<string, Sighting | null>;

/** The parts of a target that a message can hold. */
export interface Parts {
  brief?: Brief;
  reading?: Reading;
  actions?: Record<string, ActionView>;
}

const SHOWN_EARLIER = 'shown earlier';

const schemaStamp = (port: string, name: string, { description, input }: ActionView): string =>
  stamp([port, name, description, input]);

/** The sighting of whichever parts of a target a message holds. */
export function sight(name: string, { brief, reading, actions }: Parts): Sighting {
  const sighting: Sighting = { name };
  if (brief) sighting.brief = stamp(brief);
  if (reading) sighting.state = stamp(reading.state);
  if (reading?.revision !== undefined) sighting.revision = reading.revision;
  if (actions) {
    sighting.actions = Object.fromEntries(
      Object.entries(actions).map(([action, view]) => [
        action,
        { schema: schemaStamp(name, action, view), available: view.available },
      ]),
    );
  }
  return sighting;
}

export const schemasIn = (sighting: Sighting | null): string[] =>
  Object.values(sighting?.actions ?? {}).map(({ schema }) => schema);

/** How a target's `actions` differ from those `known`, if they do. None of `schemas` is written out again. */
export function actionChanges(
  port: string,
  actions: Record<string, ActionView>,
  known: NonNullable<Sighting['actions']>,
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
export class Shown {
  readonly targets = new Map<string, Sighting>();
  /** Stamps of the schemas in the window. They outlive their targets. */
  readonly schemas = new Set<string>();
  /** How many targets the last digest said it left out. Undefined before the first. */
  omitted?: number;

  add(sightings: Sightings = {}): void {
    for (const [id, sighting] of Object.entries(sightings)) {
      if (!sighting) this.targets.delete(id);
      else this.targets.set(id, { ...this.targets.get(id), ...sighting });
      for (const schema of schemasIn(sighting)) this.schemas.add(schema);
    }
  }

  /** What the calls of one reply are judged by. Later messages do not change it. */
  basis(): Basis {
    return new Map([...this.targets].map(([id, { name, revision }]) => [id, { name, revision }]));
  }
}

/** For each target that the caller knew of, its port's name and the revision that a write may build on. */
export type Basis = Map<string, { name: string; revision?: Revision }>;
