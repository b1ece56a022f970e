import type { Port } from '../port/types.js';

/** One live mounting of a port. */
export interface Target {
  readonly id: string;
  readonly port: Port;
  /** The key that it was mounted with. */
  readonly key?: string;
}

/** The targets that an agent may reach. Both methods look at the page as it is at that moment. */
export interface Targets {
  /** Oldest first. */
  list(): Target[];
  get(id: string): Target | undefined;
}

export type Revision = string | number;
