import type { Tool } from '../port/types.js';
import type { ReceiptEvent } from '../calls/call-events.js';
import type { Departure } from '../targets/registry.js';
import type { Targets } from '../targets/target.js';
import type { DirectCall } from './agent.js';
import type { Thread } from './thread.js';

/** The key of a panel's link. It is no part of the public contract, and works across copies of the bundle. */
export const LINK = Symbol.for('agent-panel.link');

/** What a panel lends to the parts that work beside it, such as the inspector. */
export interface PanelLink {
  /** The thread on show. The panel fires `agent-thread` when it is another. */
  readonly thread: Thread;
  readonly targets: Targets;
  readonly departures: readonly Departure[];
  readonly tools: readonly Tool[];
  /** Makes one call with no model. Approvals open in the panel. */
  call(call: DirectCall): Promise<ReceiptEvent | undefined>;
}
