import type { ThreadEvent } from '../agent/events.js';
import type { Thread } from '../agent/thread.js';
import { FORMAT_VERSION } from './format.js';
import { redacted, type Redact } from './redact.js';

export type { Redact };

export const TRACE_FORMAT = 'agent-panel-trace';

/** A thread's exported log. */
export interface Trace {
  format: typeof TRACE_FORMAT;
  version: number;
  thread: string;
  exportedAt: string;
  events: ThreadEvent[];
}

/** A copy of the log: changing it changes nothing in the thread. */
export function traceOf({ id, events }: Pick<Thread, 'id' | 'events'>, redact?: Redact): Trace {
  const log = JSON.parse(JSON.stringify(events));
  return {
    format: TRACE_FORMAT,
    version: FORMAT_VERSION,
    thread: id,
    exportedAt: new Date().toISOString(),
    events: redact ? redacted(log, redact) : log,
  };
}
