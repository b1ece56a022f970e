// The one place that builds the events that say how a call ended.
import type { Answer } from '../targets/frontend-store.js';
import type { Json } from '../util/json.js';
import { snapshot } from '../util/snapshot.js';
import type { Correction, LateEndEvent, ReceiptEvent, Subject, UndoEvent } from './call-events.js';
import type { Outcome } from './receipt.js';

/** How a call ends, with what the model needs beside the receipt. */
export type Ending = Outcome & Partial<Answer>;

/** What is known about a call when it ends. */
export interface EndedCall {
  id: string;
  subject: Subject;
  input?: Json;
  corrections?: Correction[];
  /** Milliseconds. Default 0. */
  duration?: number;
}

/** The subject of a call of which only the tool's name is known. It counts as a write. */
export const toolSubject = (name: string): Subject => ({ op: 'tool', name, write: true });

const outcomeFields = ({ receipt, reason, summary, overlap, openRequests }: Outcome): Outcome => ({
  receipt,
  ...(reason && { reason }),
  ...(summary && { summary }),
  ...(overlap && { overlap }),
  ...(openRequests?.length && { openRequests }),
});

export function receiptEvent(call: EndedCall, ending: Ending): ReceiptEvent {
  const { data = {}, shownTargets } = ending;
  const { id, subject, input, corrections = [], duration = 0 } = call;
  return {
    type: 'receipt',
    call: id,
    subject,
    data,
    duration,
    ...outcomeFields(ending),
    ...(input !== undefined && { input: snapshot(input) }),
    ...(corrections.length > 0 && { corrections: [...new Set(corrections)] }),
    ...(shownTargets && { shownTargets }),
  };
}

/** The real end of a call that already has a receipt. `state` is its target's state at that end. */
export const lateResultEvent = (call: string, outcome: Outcome, state?: Json): LateEndEvent => ({
  type: 'late-end',
  call,
  ...outcomeFields(outcome),
  state,
});

export const undoEvent = (call: string, outcome: Outcome, state?: Json): UndoEvent => ({
  type: 'undo',
  call,
  ...outcomeFields(outcome),
  state,
});
