import { actionsOf, briefOf, read, type ActionView, type Brief } from './describe.js';
import { fit } from './fit.js';
import type { Json, JsonObject } from './json.js';
import { schemaStamp, sight, type Shown, type Sighting, type Sightings } from './shown.js';
import type { Target } from './target.js';
import { tokensOf } from './tokens.js';

export const DIGEST_TOKENS = 2000;
const SHOWN_EARLIER = 'shown earlier';

/** What has changed on the page since the model last saw it. */
export type Digest = {
  /** New targets, and the changed fields of known ones. */
  targets?: JsonObject[];
  gone?: string[];
  /** Targets on the page that the model has not been shown. */
  omitted?: number;
};

export interface DigestOptions {
  shown: Shown;
  /** In tokens. */
  budget: number;
  /** The user's words. Targets that they name come first. */
  focus: string;
}

interface Draft {
  entry: JsonObject;
  sighting: Sighting;
}

/** Named by the user first; then one of each port name before a second of any; then the newest. */
function rank(targets: Target[], focus: string): { target: Target; brief: Brief }[] {
  const words = focus.toLowerCase();
  const counts = new Map<string, number>();
  const ranked = targets.toReversed().map((target) => {
    const brief = briefOf(target);
    const nth = counts.get(brief.name) ?? 0;
    counts.set(brief.name, nth + 1);
    const named = brief.title !== brief.name || !nth ? words.includes(brief.title.toLowerCase()) : false;
    // The longer title is the closer match: "Row 417" before "Row 4".
    return { target, brief, order: named ? -brief.title.length : nth };
  });
  return ranked.sort((a, b) => a.order - b.order);
}

/** The state and actions of a target, less what the model has already. */
function details(target: Target, known: Sighting | undefined, schemas: Set<string>, room: number): Draft {
  const { name } = target.port;
  const reading = read(target);
  const actions = actionsOf(target);
  const sighting = sight(name, { reading, actions });
  const changes = Object.entries(actions).flatMap(([action, view]): [string, Json][] => {
    const before = known?.actions?.[action];
    const schema = schemaStamp(name, action, view);
    if (before?.schema === schema) return before.available === view.available ? [] : [[action, availableOf(view)]];
    return [[action, schemas.has(schema) ? { input: SHOWN_EARLIER, ...availableOf(view) } : view]];
  });
  for (const action of Object.keys(known?.actions ?? {})) {
    if (!Object.hasOwn(actions, action)) changes.push([action, { available: 'removed' }]);
  }

  const entry: JsonObject = {};
  if (known?.state !== sighting.state) entry.state = within(reading.state, room / 2);
  if (changes.length) entry.actions = Object.fromEntries(changes);
  return { entry, sighting };
}

const availableOf = ({ available }: ActionView): JsonObject => ({ available });

function within(state: Json, tokens: number): Json {
  const cost = tokensOf(state);
  return cost <= tokens ? state : fit(state, Math.floor((JSON.stringify(state).length * tokens) / cost));
}

/**
 * Tells the model what is new about `targets`. Briefs take up to half the budget on a crowded page; state and actions
 * take the rest. Targets that were left out stay out while the page is the same, so digests do not drip-feed them.
 */
export function makeDigest(
  targets: Target[],
  { shown, budget, focus }: DigestOptions,
): { digest: Digest; sightings: Sightings } {
  const drafts = new Map<string, Draft>();
  const ranked = rank(targets, focus);
  let room = budget;
  let briefRoom = budget / 2;

  const included = ranked.filter(({ brief }, index) => {
    const known = shown.targets.get(brief.id);
    const cost = briefRoom > 0 || known ? tokensOf(brief) : Infinity;
    briefRoom -= cost;
    if (briefRoom < 0 && index > 0 && !known) return false;
    const sighting = sight(brief.name, { brief });
    const isNew = known?.brief !== sighting.brief;
    if (isNew && cost > room && known) return true;
    if (isNew) room -= cost;
    drafts.set(brief.id, { entry: isNew ? brief : { id: brief.id }, sighting });
    return true;
  });

  const schemas = new Set(shown.schemas);
  let newcomers = budget;
  for (const { target } of included) {
    const draft = drafts.get(target.id);
    const known = shown.targets.get(target.id);
    const followed = known?.state !== undefined;
    // A target that the model knows only by its brief gets a second chance only among the first in rank.
    if (!draft || (known && !followed && newcomers <= 0)) continue;
    const { entry, sighting } = details(target, known, schemas, Math.max(room, budget / 4));
    const cost = Object.keys(entry).length && tokensOf(entry);
    newcomers -= followed ? budget / 4 : cost;
    if (cost > room) {
      // Without its actions the state is still worth having: it is what a write must build on.
      if (entry.state === undefined || tokensOf(entry.state) > room) continue;
      delete entry.actions;
      delete sighting.actions;
    }
    room -= Object.keys(entry).length && tokensOf(entry);
    Object.assign(draft.entry, entry);
    Object.assign(draft.sighting, sighting);
    for (const { schema } of Object.values(sighting.actions ?? {})) schemas.add(schema);
  }

  const live = new Set(targets.map(({ id }) => id));
  const gone = [...shown.targets.keys()].filter((id) => !live.has(id));
  const entries = [...drafts.values()].map(({ entry }) => entry).filter((entry) => Object.keys(entry).length > 1);
  const omitted = targets.length - included.length;
  const first = shown.omitted === undefined;

  const sightings: Sightings = Object.fromEntries(gone.map((id) => [id, null]));
  for (const [id, { entry, sighting }] of drafts) {
    // A revision can move while the state stays the same, and then there is nothing to tell.
    const moved = 'revision' in sighting && sighting.revision !== shown.targets.get(id)?.revision;
    if (moved || Object.keys(entry).length > 1) sightings[id] = sighting;
  }
  const digest: Digest = {
    ...((entries.length > 0 || first) && { targets: entries }),
    ...(gone.length > 0 && { gone }),
    ...(omitted !== (shown.omitted ?? 0) && { omitted }),
  };
  return { digest, sightings };
}
