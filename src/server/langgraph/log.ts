// Where a thread stands, read from its log. Nothing else has to outlast a request.
import { outcomeOf, type CallRecord } from '../../agent/call-records.js';
import type { EventOf, ThreadEvent } from '../../agent/events.js';
import type { Thread } from '../../agent/thread.js';
import { lateResultEvent } from '../../calls/receipt-events.js';
import { planDiscarded, STAGED, succeeded, type DiscardCode } from '../../calls/receipt.js';

const wasStaged = ({ end }: CallRecord): boolean => end?.receipt.status === STAGED;
export const isStaged = (record: CallRecord): boolean => wasStaged(record) && !record.lateEnd;
export const isOnPage = ({ start }: CallRecord): boolean => Boolean(start?.page);

const recordsOf = (thread: Thread): CallRecord[] => [...thread.calls.values()];

/** The operations that are staged and have no real receipt yet. */
export const planOf = (thread: Thread): CallRecord[] => recordsOf(thread).filter(isStaged);

/** The calls that the page has been given and has not answered. */
export const awaitedOf = (thread: Thread): CallRecord[] =>
  recordsOf(thread).filter((record) => isOnPage(record) && (!record.end || isStaged(record)));

/** The last reply's calls that have no tool message yet, in order. */
export const openCallsOf = (thread: Thread): CallRecord[] => recordsOf(thread).filter(({ end }) => !end);

/** The index of the user's last message. */
export const turnStart = (thread: Thread): number => thread.events.findLastIndex(({ type }) => type === 'message');

export const lastCalls = (thread: Thread): EventOf<'reply'> | undefined =>
  thread.events.findLast((event): event is EventOf<'reply'> => event.type === 'reply' && event.calls.length > 0);

/** Whether an earlier write of the last reply, or the plan that the reply built on, did not succeed. */
export function skipsWrites(thread: Thread): boolean {
  const reply = lastCalls(thread)!;
  const since = thread.events.slice(thread.events.lastIndexOf(reply));
  if (since.some((event) => event.type === 'batch-end' && event.status === 'failed')) return true;
  return reply.calls.some(({ id }) => {
    const record = thread.calls.get(id)!;
    return record.end && record.subject?.write && !isStaged(record) && !succeeded(outcomeOf(record)!.receipt);
  });
}

/** The replies that were written while operations were staged, and that the page has not borne out, or not yet. */
export function unconfirmed(thread: Thread): { held: Set<ThreadEvent>; dropped: Set<ThreadEvent> } {
  const held = new Set<ThreadEvent>();
  const dropped = new Set<ThreadEvent>();
  let staging = false;
  for (const event of thread.events) {
    if (event.type === 'receipt' && event.receipt.status === STAGED) staging = true;
    if (event.type === 'reply' && staging && !event.summary) held.add(event);
    if (event.type !== 'batch-end') continue;
    if (event.status !== 'done') for (const reply of held) dropped.add(reply);
    held.clear();
    staging = false;
  }
  return { held, dropped };
}

/**
 * Voids, in this copy of the log, the words that the user never got to see whole. The checkpoints keep them. Returns
 * whether anything changed.
 */
export function voidDropped(thread: Thread): boolean {
  const { dropped } = unconfirmed(thread);
  let changed = false;
  for (const event of thread.events) {
    if (event.type !== 'reply' || !(dropped.has(event) || event.kind === 'stopped')) continue;
    const kind = event.calls.length ? event.kind : 'failed';
    changed ||= event.text !== '' || event.kind !== kind;
    Object.assign(event, { text: '', reasoning: '', kind });
  }
  return changed;
}

/** Gives up the staged operations, none of which has reached the page. */
export function discardPlan(thread: Thread, code: DiscardCode): void {
  const plan = planOf(thread);
  if (!plan.length) return;
  for (const { request } of plan) thread.append(lateResultEvent(request.id, planDiscarded(code)));
  thread.append({ type: 'batch-end', status: 'failed' });
}
