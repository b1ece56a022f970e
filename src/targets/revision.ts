// A port's own revision settles whether it has changed only if it also has a key and does not load data. For any other
// port, what the panel observed goes into the revision too. Both kinds are plain values, in the log and on the wire.
import type { Revision } from './target.js';

export interface Observed {
  /** The port's own revision. */
  own?: Revision;
  /** Grows whenever the state is found to differ. It is a count, because a hash would give a secret field away. */
  state?: number;
  /** How many times the user had clicked or typed in the page. */
  inputs?: number;
  loading?: boolean;
}

const PREFIX = 'observed:';

export const encodeRevision = (observed: Observed): Revision => PREFIX + JSON.stringify(observed);

export function decodeRevision(revision?: Revision): Observed {
  try {
    if (typeof revision === 'string' && revision.startsWith(PREFIX))
      return { ...JSON.parse(revision.slice(PREFIX.length)) };
  } catch {
    // It is a host's own revision that only starts like ours.
  }
  return { own: revision };
}

/** Whether a write that was planned on `expected` may run on `current`. */
export function isUnchanged(expected: Revision | undefined, current: Revision | undefined): boolean {
  const [then, now] = [decodeRevision(expected), decodeRevision(current)];
  // Nobody knows what a state that was never shown looked like before the user's last click.
  if (expected === undefined) return now.own === undefined && !now.inputs;
  const userActed = then.inputs !== now.inputs;
  // Data that arrives is not the user's edit.
  if (then.loading && !userActed) return true;
  return then.own === now.own && (then.state === now.state || !userActed);
}
