import { actionsOf, type ActionView, type Brief, type Reading } from './describe.js';
import { stamp, type JsonObject } from '../util/json.js';
import type { Revision, Target } from './target.js';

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

/** An action that the model is offered as a function of its own. */
export interface ActionTool extends Omit<ActionView, 'available'> {
  name: string;
  /** The port's name. */
  port: string;
  action: string;
  /** Several targets have that name, so a call must say which it means. */
  needsId: boolean;
}

/** An action as a message shows it. One that has a function of its own is described there. */
export type ShownAction = ActionView | Pick<ActionView, 'available'>;

/** The parts of a target that a message can hold. */
export interface Parts {
  brief?: Brief;
  reading?: Reading;
  actions?: Record<string, ShownAction>;
}

const SHOWN_EARLIER = 'shown earlier';

const IN_FUNCTION = 'function';

const schemaStamp = (port: string, name: string, view: ShownAction): string =>
  'input' in view ? stamp([port, name, view.description, view.input]) : IN_FUNCTION;

/** A target's actions, without what `tools` already say of them. */
export function shownActionsOf(target: Target, tools: readonly ActionTool[]): Record<string, ShownAction> {
  const actions: Record<string, ShownAction> = actionsOf(target);
  for (const { port, action, description, input } of tools) {
    const view = port === target.port.name && Object.hasOwn(actions, action) && actions[action]!;
    if (view && schemaStamp(port, action, view) === schemaStamp(port, action, { ...view, description, input })) {
      actions[action] = { available: view.available };
    }
  }
  return actions;
}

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
  actions: Record<string, ShownAction>,
  known: NonNullable<ShownTarget['actions']>,
  schemas: ReadonlySet<string>,
): JsonObject | undefined {
  const changes = new Map<string, JsonObject>();
  for (const [name, view] of Object.entries(actions)) {
    const { available } = view;
    const schema = schemaStamp(port, name, view);
    if (schema === IN_FUNCTION) {
      if ((known[name]?.available ?? true) !== available) changes.set(name, { available });
    } else if (known[name]?.schema !== schema)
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

  /** A copy of the targets as they are after one more message. */
  with(shownTargets: ShownTargets): ShownPage {
    const copy = new ShownPage();
    copy.add(Object.fromEntries(this.targets));
    copy.add(shownTargets);
    return copy;
  }

  /** What the calls of one reply are judged by. Later messages do not change it. */
  revisions(): ExpectedRevisions {
    return new Map([...this.targets].map(([id, { name, revision }]) => [id, { name, revision }]));
  }
}

/** For each target that the caller knew of, its port's name and the revision that a write may build on. */
export type ExpectedRevisions = Map<string, { name: string; revision?: Revision }>;
