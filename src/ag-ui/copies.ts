// What our server is told of a thread that goes on as a copy, under an id that the server has never seen.
import { outcomeOf } from '../agent/call-records.js';
import { callsSince, hasEffect } from '../agent/remaining-calls.js';
import type { Thread } from '../agent/thread.js';
import { fit } from '../util/fit.js';
import type { RequestExtension } from './extension.js';

const MOST_CALLS = 20;
const INPUT_LIMIT = 500;

/** The latest calls that have changed something, or may have. Undefined once a run has finished under the new id. */
export function copyOf(thread: Thread): RequestExtension['copy'] {
  const last = thread.events.findLast((event) => event.type === 'copy' || (event.type === 'remote' && event.end));
  if (last?.type !== 'copy') return;
  const changes = callsSince(thread, 0).filter(hasEffect).slice(-MOST_CALLS);
  return {
    updates: changes.map((record) => ({
      event: 'earlier call',
      action: record.subject!.name,
      input: fit(record.start?.input ?? null, INPUT_LIMIT),
      receipt: { status: outcomeOf(record)!.receipt.status },
    })),
  };
}
