import { fit } from '../util/fit.js';
import type { JsonObject } from '../util/json.js';
import type { CallRecord } from './call-records.js';
import type { RewindEvent } from './events.js';
import type { Thread } from './thread.js';

const INPUT_LIMIT = 500;

/** An undo that did not succeed may still have changed something. */
function noteOn({ undo }: CallRecord): string {
  const { status, code } = undo?.receipt ?? {};
  const isUnsure = status === 'unknown' || status === 'pending';
  const fate = isUnsure ? 'may or may not have been' : code === 'partial' ? 'was only partly' : 'was not';
  return `You made this call in a reply that the user removed. It ${fate} undone. Do not make it again unless asked.`;
}

/** What the model is told of each call that a rewind has left in effect. */
export const remainingUpdates = ({ calls }: Thread, { remaining }: RewindEvent): JsonObject[] =>
  remaining.flatMap((id) => {
    const record = calls.get(id);
    if (!record?.subject || !record.end) return [];
    const { subject, start, asked, end, lateEnd } = record;
    return {
      event: 'not undone',
      action: subject.name,
      ...(subject.target && { target: subject.target.id }),
      ...(asked?.question && { question: fit(asked.question, INPUT_LIMIT) }),
      input: fit(end.input ?? start?.input ?? null, INPUT_LIMIT),
      receipt: { status: (lateEnd ?? end).receipt.status, message: noteOn(record) },
    };
  });
