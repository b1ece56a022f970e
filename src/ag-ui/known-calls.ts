// Finds the call in the log that a server means.
import type { CallRecord } from '../agent/call-records.js';
import type { EventOf } from '../agent/events.js';
import type { Thread } from '../agent/thread.js';
import { parseJson } from '../util/json.js';
import { callsIn, lastRun } from './history.js';
import { isSameJson } from './shared-state.js';
import type { StreamedCall } from './stream.js';

export const isSameArguments = (one: string, other: string): boolean =>
  isSameJson(parseJson(one) ?? one, parseJson(other) ?? other);

/** The newest call that the server knows by this id. */
export const recordFor = (thread: Thread, toolCallId?: string): CallRecord | undefined =>
  toolCallId ? [...thread.calls.values()].findLast(({ request }) => request.toolCallId === toolCallId) : undefined;

/** The replies since the user's last message. */
export const repliesOfTurn = ({ events }: Thread): EventOf<'reply'>[] =>
  events.slice(events.findLastIndex(({ type }) => type === 'message')).filter((event) => event.type === 'reply');

/**
 * The call that this one repeats. Some servers number their calls anew in each turn, so across turns the same id and
 * arguments are a repeat only in the same message, or where the call has run and the server has yet to hear of it.
 * `resumed` are the calls whose interrupts the request answers.
 */
export function repeatedCall(thread: Thread, call: StreamedCall, resumed: string[]): CallRecord | undefined {
  const receipts = thread.counted.slice(lastRun(thread).index + 1).filter(({ type }) => type === 'receipt');
  const unheard = callsIn(thread, receipts).filter(({ start }) => start);
  const inTurn = repliesOfTurn(thread).flatMap(({ calls }) => calls.map(({ id }) => id));
  return [...thread.calls.values()].findLast((record) => {
    const { request } = record;
    if (request.toolCallId !== call.id || request.name !== call.name) return false;
    // A server that resumes its own call may send it again, with the arguments as its tool got them.
    if (request.server && (!record.end || resumed.includes(request.id))) return true;
    if (!isSameArguments(request.arguments, call.arguments)) return false;
    const inSameMessage = call.messageId && request.messageId === call.messageId;
    return inTurn.includes(request.id) || unheard.includes(record) || inSameMessage;
  });
}
