import type { Data, Page, Target } from './page.js';
import type { Clause } from './words.js';

export interface Call {
  name: string;
  arguments: object;
}

/** A call, and how to tell the user about it. */
export interface Move {
  call: Call;
  /** What was tried, such as "Switch to 1w". The receipt decides what is said after it. */
  about: string;
  /** Words for a call that is done, where there is more to say than that. */
  done?(result: Data): string;
}

/** One wish of the user's. */
export interface Task {
  /** The place of its clause, which orders the tasks. */
  at: number;
  /** The page that it needs. It is opened first if its target is not there. */
  place?: { page: string; symbol?: string };
  /** It builds on the results of the tasks before it, so it waits for them. */
  waits?: boolean;
  /** Its calls, or words where no call is needed. `results` are those of the calls so far. */
  plan(page: Page, results: Data[]): (Move | string)[];
}

export interface Context {
  /** The parameter schema of each tool in the request. */
  tools: Map<string, Data>;
  page: Page;
  /** Picks the user's language. */
  say(english: string, chinese: string): string;
}

export interface Skill {
  /** A tool or a port. The skill is used only where the request offers one of these names. */
  needs: string[];
  /** A prompt that it understands, in English and in Chinese. */
  example: [string, string];
  /** Marks the clauses that it understands, which later skills then do not see. */
  read(clauses: Clause[], context: Context): Task[];
}

export const invoke = (target: Target, action: string, input: object = {}): Call => ({
  name: 'frontend_store',
  arguments: { op: 'invoke', target: target.id, action, input },
});
