// How each row's time divides into phases.
import type { CallRow, TimelineRow, StepRow } from './timeline.js';

export type Phase = 'whole' | 'retrying' | 'waiting' | 'streaming' | 'checking' | 'approval' | 'running' | 'pending';

export interface Span {
  phase: Phase;
  from: number;
  to: number;
}

/** Each phase lasts until the next one starts, and the last until `end`. One with no start did not happen. */
function chain(starts: [Phase, number | undefined][], end: number): Span[] {
  const known = starts.filter((start): start is [Phase, number] => start[1] !== undefined);
  return known.map(([phase, from], index) => ({ phase, from, to: Math.max(from, known[index + 1]?.[1] ?? end) }));
}

function stepSpans({ at, request, retries, replies, endedAt }: StepRow, now: number): Span[] {
  const sent = request?.at ?? at;
  const retry = retries.at(-1);
  const isBackingOff = !replies.length && retry && retry.at >= sent && retry.at + retry.delay > now;
  const wait = replies.find(({ firstToken }) => typeof firstToken === 'number')?.firstToken;
  const firstToken = wait === undefined ? undefined : sent + wait;
  return chain(
    [
      ['retrying', retries.length ? at : undefined],
      ['waiting', isBackingOff ? undefined : sent],
      ['streaming', firstToken],
    ],
    endedAt ?? now,
  );
}

function callSpans({ record: { asked, answered, start, end, lateEnd } }: CallRow, now: number): Span[] {
  const goesOn = end?.receipt.status === 'pending' || lateEnd;
  const began = end && Math.min(end.at - end.duration, asked?.at ?? Infinity, start?.at ?? Infinity);
  const spans = chain(
    [
      ['checking', began],
      ['approval', asked?.at],
      ['checking', answered?.at],
      ['running', start?.at],
      ['pending', goesOn ? end?.at : undefined],
    ],
    (goesOn ? lateEnd : end)?.at ?? now,
  );
  return spans.filter(({ phase, from, to }) => phase !== 'checking' || to > from || spans.length === 1);
}

/** What is still under way lasts until `now`. */
export function spansOf(row: TimelineRow, now: number): Span[] {
  if (row.kind === 'step') return stepSpans(row, now);
  if (row.kind === 'call') return callSpans(row, now);
  if (row.kind === 'run') return chain([['whole', row.at]], row.end?.at ?? now);
  return row.kind === 'note' && row.type === 'node' ? chain([['running', row.at]], row.endedAt ?? now) : [];
}

export const lengthOf = (spans: Span[]): number => spans.reduce((sum, { from, to }) => sum + to - from, 0);
