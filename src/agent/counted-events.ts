// The log only grows. Edit and Regenerate append a `rewind` event, which says which part of it no longer counts.
import type { ThreadEvent } from './events.js';

const DROPPED = { type: 'dropped' } as const;

/** An event that counts, or the placeholder of one that a rewind has dropped. */
export type CountedEvent = ThreadEvent | typeof DROPPED;

/** Adds the log's next event to `counted`, in which every event keeps its index. */
export function countEvent(counted: CountedEvent[], events: readonly ThreadEvent[]): void {
  const event = events[counted.length]!;
  if (event.type === 'rewind') {
    const droppedCalls = new Set<string>();
    for (let index = event.from; index < counted.length; index++) {
      const old = events[index]!;
      if (old.type === 'reply') for (const { id } of old.calls) droppedCalls.add(id);
      // What became of an earlier call is still true, although it happened during the dropped turns.
      const isNews = (old.type === 'late-end' || old.type === 'undo') && !droppedCalls.has(old.call);
      if (!isNews) counted[index] = DROPPED;
    }
  }
  counted.push(event);
}
