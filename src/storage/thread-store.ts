// What a place that keeps threads must do. `threadStoreChecks` in `agent-panel/testing` tests an implementation.

/** A stored thread, as a list shows it. */
export interface ThreadSummary {
  id: string;
  /** The start of the first user message, or the name that the user gave it. */
  title: string;
  /** When its last event happened, in milliseconds since the epoch. */
  updated: number;
}

/** All of a thread but its log. A store keeps every field as it is, known or not. */
export interface ThreadHead extends ThreadSummary {
  /** The format of the log. */
  version: number;
  /** How many events the log has. */
  events: number;
  /** The text that was typed and not sent. */
  draft: string;
  /** Images or files are attached to the draft, in some browser. */
  attached?: boolean;
  /** When a session last opened it. */
  opened: number;
  /** The user chose the title. */
  renamed?: boolean;
  /** A random id of whoever wrote last. By it, a writer recognises its own write after the answer was lost. */
  writer?: string;
}

export interface StoredThread {
  head: ThreadHead;
  /** JSON values, oldest first. */
  events: unknown[];
}

export interface ThreadWrite extends StoredThread {
  /** How many events the stored log must have now. A thread that does not exist has none. */
  expected: number;
  /** `events` takes the place of the whole log. Otherwise it is appended. */
  replace?: boolean;
  /** The writer has not changed these fields, and another device may have. A stored head's values take their place. */
  keep?: ('title' | 'renamed' | 'draft' | 'attached')[];
}

/** The head that a write leaves. */
export const headAfter = ({ head, keep = [] }: ThreadWrite, stored = head): ThreadHead => ({
  ...head,
  ...Object.fromEntries(keep.map((field) => [field, stored[field]])),
});

/** One user's threads. Each method rejects when the store cannot be reached. */
export interface ThreadStore {
  /** Every thread's head, in any order. */
  list(): Promise<ThreadHead[]>;
  /** Undefined for a thread that does not exist. */
  read(id: string): Promise<StoredThread | undefined>;
  /**
   * Stores the head and the events in one transaction, if the log has the `expected` length. Otherwise it changes
   * nothing and resolves to false. This rule is what keeps a call from running twice.
   */
  write(write: ThreadWrite): Promise<boolean>;
  /** Deleting a thread that does not exist is no error. */
  delete(id: string): Promise<void>;
  /** Something that tells this store's user from any other, once it is known. Without it, only `storageKey` does. */
  readonly owner?: string;
}
