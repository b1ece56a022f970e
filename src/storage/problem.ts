import { isObject } from '../util/json.js';

/** Why a thread cannot be stored or opened. `copied`: another tab or device went on with it, so this one has a copy. */
export type StorageProblem = 'full' | 'blocked' | 'unreachable' | 'corrupt' | 'newer' | 'locked' | 'deleted' | 'copied';

export class StorageError extends Error {
  constructor(
    readonly problem: StorageProblem,
    options?: ErrorOptions,
  ) {
    super(`The thread store is not usable: ${problem}.`, options);
  }
}

export function problemOf(error: unknown): StorageProblem {
  if (error instanceof StorageError) return error.problem;
  const name = isObject(error) && error.name;
  return name === 'QuotaExceededError' ? 'full' : name === 'VersionError' ? 'newer' : 'blocked';
}
