// The calls of dropped turns that were not undone: which they are, and when a repeat asks first.
import type { Subject } from '../calls/call-events.js';
import { stamp } from '../util/json.js';
import { outcomeOf, type CallRecord } from './call-records.js';
import type { RewindEvent } from './events.js';
import type { Thread } from './thread.js';

/** The calls that the model or its server has made since the event at `from`, oldest first. */
export const callsSince = ({ events, calls }: Thread, from: number): CallRecord[] =>
  events
    .slice(from)
    .flatMap((event) => (event.type === 'reply' ? event.calls : event.type === 'direct-call' ? event.request : []))
    .map(({ id }) => calls.get(id)!)
    .filter(({ source }) => source === 'model' || source === 'server');

/** Whether a call has changed data, or may have, and has not been undone. */
export function hasEffect(record: CallRecord): boolean {
  const { subject, source, start, end, answered, undo } = record;
  const { status, code } = outcomeOf(record)?.receipt ?? {};
  if (!subject?.write || !status || status === 'refused' || undo?.receipt.status === 'done') return false;
  // A server's form is a question and no call. A plain approval lets the server do something that the page cannot see.
  if (source === 'server') return answered?.answer === undefined;
  if (status !== 'failed' || `${code}` === 'partial') return true;
  const isUnchanged = start?.before !== undefined && stamp(start.before) === stamp(end!.data.state ?? null);
  return `${code}` !== 'rejected' && !isUnchanged;
}

export const rewindEvent = (thread: Thread, from: number): RewindEvent => ({
  type: 'rewind',
  from,
  remaining: callsSince(thread, from)
    .filter(hasEffect)
    .map(({ request }) => request.id),
});

/**
 * Whether a write may repeat a call that a rewind has left in effect. A model may word the same write differently, so
 * any call of that action on that target may. That lasts until a turn ends in which the last of them was made again.
 */
export function mayRepeatRemaining({ counted, calls }: Thread, { op, name, target }: Subject): boolean {
  // A reload renews every id, so a target is known by its port's name and key.
  const isSameAction = (other?: Subject): boolean =>
    other?.op === op && other.name === name && other.target?.name === target?.name && other.target?.key === target?.key;
  const remains = (record?: CallRecord): boolean => isSameAction(record?.subject) && hasEffect(record!);
  let notRepeated = 0;
  let mayRepeat = false;
  for (const event of counted) {
    if (event.type === 'rewind') notRepeated += event.remaining.filter((id) => remains(calls.get(id))).length;
    if (event.type === 'message') mayRepeat = notRepeated > 0;
    if (event.type === 'call-start' && notRepeated && isSameAction(event.subject)) notRepeated--;
  }
  return mayRepeat;
}
