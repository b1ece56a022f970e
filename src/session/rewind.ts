// Edit and Regenerate: list what the dropped turns did, undo it, and send the user's message again.
import { keepHostChanges, isSameJson } from '../ag-ui/shared-state.js';
import type { Agent, RewindTurn, UserMessage } from '../agent/agent.js';
import { withAttachments } from '../agent/attachments.js';
import type { CallRecord } from '../agent/call-records.js';
import type { EventOf } from '../agent/events.js';
import { messageFault } from '../agent/limits.js';
import { callsSince, hasEffect, rewindEvent } from '../agent/remaining-calls.js';
import type { RunResult } from '../agent/run.js';
import type { Thread } from '../agent/thread.js';
import { randomId } from '../util/ids.js';
import type { Json } from '../util/json.js';

const failure = (message: string): RunResult => ({
  status: 'failed',
  text: '',
  error: { kind: 'bad_request', message },
});

const idsOf = (records: CallRecord[]): string[] => records.map(({ request }) => request.id);
const isUndone = ({ undo }: CallRecord): boolean => undo?.receipt.status === 'done';
const sharesTarget = (one: CallRecord, other: CallRecord): boolean =>
  (one.subject?.target?.id ?? one) === (other.subject?.target?.id ?? other);

/** The index of the user's last message up to the message with this id, or -1. An id is the index of an event. */
function questionBefore({ counted }: Thread, id?: string): number {
  const last = id === undefined ? counted.length - 1 : /^\d+$/.test(id) ? Number(id) : -1;
  if ((counted[last]?.type ?? 'dropped') === 'dropped') return -1;
  return counted.findLastIndex((event, index) => index <= last && event.type === 'message' && event.role === 'user');
}

/** Sends the user's message with this id again with `changes`. Without `changes`, `id` may be that of its reply. */
export function rewind(agent: Agent, id?: string, changes?: Partial<UserMessage>): Promise<RunResult> {
  const { thread } = agent;
  return agent.rewind(async (turn) => {
    const from = questionBefore(thread, id);
    if (changes && (from < 0 || `${from}` !== `${id}`)) return failure(`No message of the user has the id "${id}".`);
    if (from < 0) return failure('There is no such reply to regenerate.');
    const sent = thread.events[from] as EventOf<'message'>;
    const { text = sent.text, images = sent.images, attachments = sent.attachments } = changes ?? {};
    const message = { text, images, attachments };
    const error = messageFault(withAttachments(message), message.images);
    if (error) return { status: 'failed', text: '', error };

    if (!(await undoSince(from, agent, turn))) return { status: 'stopped', text: '' };
    restoreSharedState(thread, from);
    thread.append(rewindEvent(thread, from));
    return turn.send(message);
  });
}

/** Asks, and then undoes the calls since `from`. If one is not undone after all, it asks again. False unless the user agrees. */
async function undoSince(from: number, agent: Agent, turn: RewindTurn): Promise<boolean> {
  const { thread } = agent;
  const calls = callsSince(thread, from).reverse();
  const notUndone = new Set<string>();
  const canUndo = ({ request: { id } }: CallRecord): boolean => agent.canUndo(id) && !notUndone.has(id);

  for (;;) {
    const undoable = calls.filter(canUndo);
    const undo = idsOf(undoable);
    const remaining = idsOf(calls.filter((record) => hasEffect(record) && !canUndo(record)));
    if (!undo.length && !remaining.length) return !turn.signal.aborted;
    if ((await turn.ask({ type: 'rewind', id: randomId(), undo, remaining })) !== 'approved') return false;
    const stuck = await undoInOrder(undoable, turn);
    if (!stuck || turn.signal.aborted) return !turn.signal.aborted;
    // Undoing an older call to that target would take back the stuck one too.
    for (const id of idsOf(calls.filter((record) => sharesTarget(record, stuck)))) notUndone.add(id);
  }
}

/** Resolves to the first call that is not undone. Neighbours with one target go together, so that they ask at most once. */
async function undoInOrder(calls: CallRecord[], turn: RewindTurn): Promise<CallRecord | undefined> {
  const groups: CallRecord[][] = [];
  for (const record of calls) {
    const group = groups.at(-1);
    if (group && sharesTarget(group[0]!, record)) group.push(record);
    else groups.push([record]);
  }
  for (const group of groups) {
    await turn.undo(idsOf(group));
    const stuck = group.find((record) => !isUndone(record));
    if (stuck) return stuck;
  }
}

/** Takes back what an AG-UI server has changed in the shared state since `from`. What the host has set stays. */
function restoreSharedState(thread: Thread, from: number): void {
  const changes: [after: Json, before: Json][] = [];
  let before: Json = {};
  thread.events.forEach((event, index) => {
    if (event.type !== 'shared-state') return;
    if (event.by === 'server' && index > from && thread.counted[index] === event) changes.push([event.value, before]);
    before = event.value;
  });
  const value = changes.reduceRight((state, change) => keepHostChanges(...change, state), thread.sharedState);
  if (!isSameJson(value, thread.sharedState)) thread.append({ type: 'shared-state', by: 'host', value });
}
