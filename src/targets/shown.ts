import type { ActionView, Brief, Reading } from './describe.js';
import { stamp } from './json.js';
import type { Revision } from './target.js';

/** What the model has been shown of one target. Values are kept as stamps. */
export interface Sighting {
  name: string;
  brief?: string;
  state?: string;
  revision?: Revision;
  actions?: Record<string, { schema: string; available: boolean | string }>;
}

/** What one message adds, by target id. Null is a target that the model was told has gone. */
export type Sightings = Record<string, Sighting | null>;

export const schemaStamp = (port: string, name: string, { description, input }: ActionView): string =>
  stamp([port, name, description, input]);

/** The sighting of whichever parts of a target a message holds. */
export function sight(
  name: string,
  parts: { brief?: Brief; reading?: Reading; actions?: Record<string, ActionView> },
): Sighting {
  const { brief, reading, actions } = parts;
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
      for (const { schema } of Object.values(sighting?.actions ?? {})) this.schemas.add(schema);
    }
  }

  /** What the calls of one reply are judged by. Later messages do not change it. */
  basis(): Basis {
    return new Map([...this.targets].map(([id, { name, revision }]) => [id, { name, revision }]));
  }
}

/** For each target that the caller knew of, its port's name and the revision that a write may build on. */
export type Basis = Map<string, { name: string; revision?: Revision }>;
