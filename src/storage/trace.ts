import type { ThreadEvent } from '../agent/events.js';
import type { Thread } from '../agent/thread.js';
import { FORMAT_VERSION } from './format.js';

export const TRACE_FORMAT = 'agent-panel-trace';

/** A thread's exported log. */
export interface Trace {
  format: typeof TRACE_FORMAT;
  version: number;
  thread: string;
  exportedAt: string;
  events: ThreadEvent[];
}

/**
 * Gets every string in the log with the name of its field, and returns what to export. It works on text because a
 * value stands in a log several times, also inside the JSON text of messages and arguments.
 */
export type Redact = (text: string, field: string) => string;

/** A copy of the log: changing it changes nothing in the thread. */
export function traceOf({ id, events }: Pick<Thread, 'id' | 'events'>, redact?: Redact): Trace {
  const replace = (field: string, value: unknown): unknown =>
    typeof value === 'string' ? redact!(value, field) : value;
  return {
    format: TRACE_FORMAT,
    version: FORMAT_VERSION,
    thread: id,
    exportedAt: new Date().toISOString(),
    events: JSON.parse(JSON.stringify(events, redact && replace)),
  };
}
