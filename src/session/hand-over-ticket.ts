import type { UserMessage } from '../agent/agent.js';
import type { ThreadEvent } from '../agent/events.js';
import { mark } from '../storage/mark.js';
import { parseJson } from '../util/json.js';

/** What a page leaves in `sessionStorage` for the tab's next page, when a call has loaded that page. */
export interface Ticket {
  version: number;
  thread: string;
  call: string;
  /** When the page closed. Absent while it is still there, so a duplicate of the tab finds nothing to go on with. */
  leftAt?: number;
  /** The user clicked or typed meanwhile, so the next page may be the answer to that. */
  userActed?: boolean;
  /** Whether the floating window was open. */
  open?: boolean;
  /** Only where no store holds the thread. */
  unstored?: { events: ThreadEvent[]; draft: UserMessage };
}

/** By session: the JSON of the call that has loaded another page. */
export const handOverMark = mark('hand-over', () => sessionStorage);

/** Returns the ticket of this name, if there is one. Nobody gets it a second time. */
export function takeTicket(name: string): Ticket | undefined {
  const ticket = parseJson(handOverMark.get(name) ?? '') as Ticket | undefined;
  if (!ticket?.leftAt) return;
  handOverMark.set(name, undefined);
  return ticket;
}
