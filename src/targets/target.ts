import type { Port } from '../port/types.js';

/** One live mounting of a port. */
export interface Target {
  readonly id: string;
  readonly port: Port;
  /** The key that it was mounted with. */
  readonly key?: string;
  /** The document that it was announced in, which may be a frame's. */
  readonly document?: Document;
  /** How many times the user has clicked or typed in its page. A server's copy of a target has no page. */
  userInputs?(): number;
}

/** The targets that an agent may reach. Both methods look at the page as it is at that moment. */
export interface Targets {
  /** Oldest first. */
  list(): Target[];
  get(id: string): Target | undefined;
  /** Calls `listener` soon after targets may have come or gone. It is held weakly, so the caller must keep it. */
  watch?(listener: () => void): void;
}

export type Revision = string | number;
