import { droppedBy } from '../../agent/trim.js';
import type { Entry } from '../../agent/window-entry.js';
import type { ModelMessage } from '../../models/model.js';
import type { TrimRow } from './timeline.js';

export interface Loss {
  removed: ModelMessage[];
  /** As they were before the trim cut them. */
  shortened: ModelMessage[];
}

const losses = new WeakMap<TrimRow, Loss>();

/** Without its digest: a trim sheds those, and a full one follows. */
const bare = (entry: Entry): ModelMessage => entry.with(undefined).message;

/** What the model no longer gets after a trim. */
export function lossOf(row: TrimRow): Loss {
  if (!losses.has(row)) {
    const dropped = new Set(droppedBy(row.before, row.trim.from));
    const kept = row.before.filter((entry) => !dropped.has(entry)).map(bare);
    const shortened = kept.filter(({ text }, index) => row.after[index] && text !== bare(row.after[index]).text);
    losses.set(row, { removed: [...dropped].map(bare), shortened });
  }
  return losses.get(row)!;
}
