// What a full digest holds. It depends on the page and the user's words alone, never on what was shown before, so the
// targets that one digest leaves out do not trickle into the next ones.
import { briefOf, read, unmaskedBriefOf, type Brief } from './describe.js';
import { searchable } from './frontend-store.js';
import { actionChanges, schemasIn, shownActionsOf, shownTargetOf, type ActionTool, type Parts } from './shown.js';
import type { Target } from './target.js';
import { fitTokens, tokensOf } from '../util/tokens.js';

/** Tokens below which a cut state says nothing. */
const LEAST_STATE = 50;

export interface Planned {
  target: Target;
  /** Only for ranking: it may quote a secret. */
  brief: Brief;
  /** Absent for a target that is left out. */
  parts?: Parts;
  /** Tokens for its state. */
  stateRoom?: number;
}

/** Named by the user first; then one of each port name before a second of any; then the newest. */
function rank(targets: Target[], focus: string): Planned[] {
  const words = searchable(focus);
  const counts = new Map<string, number>();
  const ranked = targets.toReversed().map((target) => {
    const brief = unmaskedBriefOf(target);
    const nth = counts.get(brief.name) ?? 0;
    counts.set(brief.name, nth + 1);
    const named = (brief.title !== brief.name || !nth) && words.includes(searchable(brief.title));
    // The longer title is the closer match: "Row 417" before "Row 4".
    return { target, brief, order: named ? -brief.title.length : nth };
  });
  return ranked.sort((a, b) => a.order - b.order);
}

/** The first targets in rank, whose briefs take up to half of `budget`. */
function listedWithin(ranked: Planned[], budget: number): Planned[] {
  let room = budget;
  return ranked.filter(({ brief }, index) => {
    const cost = tokensOf(brief);
    if (room - cost < (index ? budget / 2 : 0)) return false;
    room -= cost;
    return true;
  });
}

export interface PlanOptions {
  /** In tokens. */
  budget: number;
  /** The user's words. Targets that they name come first. */
  focus: string;
  /** The actions that the request offers as functions. */
  actionTools?: readonly ActionTool[];
}

/** The targets that a full digest lists, in rank. */
export const listedTargets = (targets: Target[], { budget, focus }: PlanOptions): Target[] =>
  listedWithin(rank(targets, focus), budget).map(({ target }) => target);

/** Every target, in rank. Actions and states take the part of the budget that the briefs leave. */
export function planDigest(targets: Target[], { budget, focus, actionTools = [] }: PlanOptions): Planned[] {
  const ranked = rank(targets, focus);
  const listed = listedWithin(ranked, budget);
  let room = listed.reduce((left, { brief }) => left - tokensOf(brief), budget);

  const schemas = new Set<string>();
  for (const planned of listed) {
    const { target, brief } = planned;
    const parts: Parts = (planned.parts = { brief: briefOf(target) });
    if (room < LEAST_STATE) continue;
    const actions = shownActionsOf(target, actionTools);
    const cost = tokensOf({ actions: actionChanges(brief.name, actions, {}, schemas) });
    if (cost + LEAST_STATE <= room) {
      parts.actions = actions;
      room -= cost;
      for (const schema of schemasIn(shownTargetOf(brief.name, { actions }))) schemas.add(schema);
    }
    parts.reading = read(target);
    // A large state leaves half of the room to the targets after it.
    planned.stateRoom = planned === listed.at(-1) ? room : Math.max(LEAST_STATE, room / 2);
    room -= tokensOf({ state: fitTokens(parts.reading.state, planned.stateRoom) });
  }
  return ranked;
}
