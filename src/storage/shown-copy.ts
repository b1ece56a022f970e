// A closing page leaves the tab a copy of its thread, so that the next one can show it while the host's store is down.
import { isObject, parseJson } from '../util/json.js';
import type { Backup } from './backups.js';
import { FORMAT_VERSION } from './format.js';
import { shownMark } from './marks.js';
import type { Place } from './place.js';
import { problemOf } from './problem.js';
import type { ThreadHead } from './thread-store.js';

/** Characters. The host needs its share of `sessionStorage`, which holds about five million. */
const LIMIT = 2_000_000;
/** Milliseconds from a page's end to its reloaded panel. */
const RELOAD_TIME = 60_000;

export interface ShownCopy {
  /** What the store had. */
  head?: ThreadHead;
  events: unknown[];
  /** All the rest. */
  backup: Backup;
  /** The page went into the back-forward cache, so its writer may write again. */
  persisted: boolean;
  leftAt: number;
}

export function saveShownCopy({ key }: Place, copy: ShownCopy): void {
  const text = JSON.stringify(copy);
  if (text.length <= LIMIT) shownMark.set(key, text);
}

export const dropShownCopy = ({ key }: Place): void => shownMark.set(key, undefined);

export function shownCopyOf({ key }: Place): ShownCopy | undefined {
  const copy = parseJson(shownMark.get(key) ?? '') as ShownCopy | undefined;
  return copy?.backup?.head.version === FORMAT_VERSION ? copy : undefined;
}

/** As opposed to a refusal, which may mean that the user has signed out. */
const isOutage = (cause: unknown): boolean =>
  isObject(cause) && (Number(cause.status) >= 500 || /^(Type|Timeout)Error$/.test(String(cause.name)));

/**
 * Whether the copy may stand in for a thread that failed to open with `error`. Only a storage key says whose it is.
 * With none, it is shown only to somebody who had it on the screen and has just reloaded.
 */
export function mayStandIn({ leftAt }: ShownCopy, { isKeyed }: Place, error: unknown): boolean {
  if (isKeyed) return problemOf(error) === 'unreachable';
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  if (navigation?.type !== 'reload' || performance.timeOrigin > leftAt + 50 || Date.now() > leftAt + RELOAD_TIME)
    return false;
  return isOutage((error as Error).cause);
}
