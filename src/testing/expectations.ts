// What a replay compares. Anything that depends on the recording's timing, or was cut from its log, is left out.
import { outcomeOf, type CallRecord } from '../agent/call-records.js';
import type { EventOf, ThreadEvent } from '../agent/events.js';
import type { Outcome } from '../calls/receipt.js';

/** What was recorded, and what happened now. Their fields are compared in order. */
export type Pair = [expected: object, actual: object];

/** The calls about which the user was asked for a reason that is not their port's: by a server, as a batch or as a repeat. */
export function askedElsewhere(events: readonly ThreadEvent[]): Set<string> {
  return new Set(
    events.flatMap((event) => {
      if (event.type === 'remote') return event.end?.interrupts.map(({ call }) => call) ?? [];
      if (event.type === 'batch') return event.calls;
      return event.type === 'approval-request' && event.why === 'repeat' ? event.call : [];
    }),
  );
}

/** False for a server's call, for a question to the user, and for one that the course of the run kept from the host, as Stop or a reload does. */
export function isRepeatable({ request, source, asked, end, start }: CallRecord, wasAskedElsewhere: boolean): boolean {
  const code = end?.receipt.code;
  if (request.server || source === 'server' || asked?.freeText) return false;
  if (code === 'interrupted') return Boolean(start);
  return code !== 'cancelled' && code !== 'skipped' && !(code === 'declined' && wasAskedElsewhere);
}

const wasCutOff = ({ receipt }: Outcome): boolean => receipt.code === 'stopped' || receipt.code === 'interrupted';

/** A receipt's message is the panel's wording, which may change with its version. */
const verdict = ({ receipt: { status, code, result }, reason }: Outcome, stubbed?: boolean): object => ({
  status,
  code,
  reason,
  ...(!stubbed && { result }),
});

export function atReceipt(recorded: CallRecord, made: CallRecord, wasAskedElsewhere: boolean): Pair {
  const end = recorded.end!;
  const hasBefore = recorded.start && made.start && !recorded.start.stubbed;
  const asksAlike = recorded.start && made.start && !wasAskedElsewhere && made.asked?.why !== 'repeat';
  // Work that was pending may be quicker now, and is judged by its end.
  const endsLater = end.receipt.status === 'pending' && made.start && made.end!.receipt.status !== 'pending';
  const view = ({ start, asked }: CallRecord, outcome: Outcome, state: unknown): object => ({
    ...(hasBefore && { before: start!.before }),
    ...(asksAlike && { asked: Boolean(asked) }),
    ...(!wasCutOff(end) && !endsLater && { receipt: verdict(outcome, end.stubbed), ...(!end.stubbed && { state }) }),
  });
  const endedInTheTrace = recorded.lateEnd && !wasCutOff(recorded.lateEnd);
  if (endsLater && !endedInTheTrace && made.end!.receipt.status !== 'done') {
    return [{ receipt: verdict(end) }, { receipt: verdict(made.end!) }];
  }
  const late = end.receipt.status !== 'pending' && made.end!.receipt.status === 'pending' ? made.lateEnd : undefined;
  return [view(recorded, end, end.data.state), view(made, late ?? made.end!, late ? late.state : made.end!.data.state)];
}

export async function atLateEnd(
  event: EventOf<'late-end'>,
  made: CallRecord,
  settle: () => Promise<void>,
): Promise<Pair | undefined> {
  if (wasCutOff(event)) return;
  await settle();
  const outcome = outcomeOf(made)!;
  if (outcome.receipt.code === 'timeout') return;
  return [{ receipt: verdict(event, event.stubbed) }, { receipt: verdict(outcome, event.stubbed) }];
}

export function atUndo(event: EventOf<'undo'>, made?: EventOf<'undo'>): Pair | undefined {
  if (wasCutOff(event)) return;
  const view = (undo?: EventOf<'undo'>): object => ({
    undo: undo && { status: undo.receipt.status, ...(!event.stubbed && { state: undo.state }) },
  });
  return [view(event), view(made)];
}
