// The second half of `call.handOver`: the page that was loaded.
import type { Agent } from '../agent/agent.js';
import { endEvent } from '../agent/call-records.js';
import { recover } from '../agent/recover.js';
import { Thread } from '../agent/thread.js';
import { resultOnPage } from '../calls/page-receipt.js';
import { done, failed, unknown, type Outcome } from '../calls/receipt.js';
import { FORMAT_VERSION, migrateEvents } from '../storage/format.js';
import type { Ticket } from './hand-over-ticket.js';

/** Milliseconds by which the two pages' clocks may differ. */
const CLOCK_SLACK = 50;

const navigation = (): PerformanceNavigationTiming | undefined =>
  performance.getEntriesByType('navigation')[0] as PerformanceNavigationTiming | undefined;

export interface Arrival {
  /** The thread, where no store holds it. It is settled already. */
  thread?: Thread;
  /** Gives the call its receipt, and closes whatever else was left open. */
  settle(thread: Thread): void;
  /** Goes on with the run, if the call could be settled. */
  resume(agent: Agent): void;
}

/**
 * Resolves once the page's scripts have run. Undefined if this is not the page that the call loaded, as after a sign-in
 * page: the navigation that closed the old page began before it closed, and any other began later.
 */
export async function arrive(ticket: Ticket): Promise<Arrival | undefined> {
  const { version, leftAt = 0, unstored } = ticket;
  if (version > FORMAT_VERSION || performance.timeOrigin > leftAt + CLOCK_SLACK) return;
  if (document.readyState !== 'complete' && !navigation()?.domContentLoadedEventStart) {
    await new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve));
  }
  let goesOn = false;
  const arrival: Arrival = {
    thread: unstored && new Thread({ id: ticket.thread, events: migrateEvents(unstored.events, version) }),
    settle: (thread) => void (goesOn = settle(thread, ticket)),
    resume: (agent) => void (goesOn && agent.resume()),
  };
  if (arrival.thread) arrival.settle(arrival.thread);
  return arrival;
}

function outcomeHere(write: boolean): Outcome {
  try {
    return done(resultOnPage(document, write));
  } catch (error) {
    return 'outcome' in (error as Error) ? unknown() : failed((error as Error).message);
  }
}

function settle(thread: Thread, { call, userActed }: Ticket): boolean {
  const record = thread.calls.get(call);
  // After a reload, Back or a click of the user's, this page is not the answer to the call.
  const isAnswer = navigation()?.type === 'navigate' && !userActed;
  const goesOn = Boolean(record?.start && !record.end && isAnswer);
  if (goesOn) thread.append(endEvent(record!, outcomeHere(record!.start!.subject.write)));
  // The call has run, so a log without its start was not stored whole.
  return recover(thread, { handedOver: goesOn, incomplete: !record?.start }) && goesOn;
}
