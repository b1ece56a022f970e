// What a full digest holds. It depends on the page and the user's words alone, never on what was shown before, so the
// targets that one digest leaves out do not trickle into the next ones.
import { actionsOf, briefOf, read, type Brief } from './describe.js';
import { searchable } from './frontend-store.js';
import { actionChanges, schemasIn, shownTargetOf, type Parts } from './shown.js';
import type { Target } from './target.js';
import { fitTokens, tokensOf } from '../util/tokens.js';

/** Tokens below which a cut state says nothing. */
const LEAST_STATE = 50;

export interface Planned {
  target: Target;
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
    const brief = briefOf(target);
    const nth = counts.get(brief.name) ?? 0;
    counts.set(brief.name, nth + 1);
    const named = (brief.title !== brief.name || !nth) && words.includes(searchable(brief.title));
    // The longer title is the closer match: "Row 417" before "Row 4".
    return { target, brief, order: named ? -brief.title.length : nth };
  });
  return ranked.sort((a, b) => a.order - b.order);
}

/** Every target, in rank. Briefs take up to half of `budget`; actions and states take the rest. */
export function planDigest(targets: Target[], budget: number, focus: string): Planned[] {
  const ranked = rank(targets, focus);
  let room = budget;
  const listed = ranked.filter(({ brief }, index) => {
    const cost = tokensOf(brief);
    if (room - cost < (index ? budget / 2 : 0)) return false;
    room -= cost;
    return true;
  });

  const schemas = new Set<string>();
  for (const planned of listed) {
    const { target, brief } = planned;
    const parts: Parts = (planned.parts = { brief });
    if (room < LEAST_STATE) continue;
    const actions = actionsOf(target);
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
