// What an AG-UI server is told after Edit or Regenerate.
import type { EventOf } from '../agent/events.js';
import { userText } from '../agent/prompt.js';
import { remainingUpdates } from '../agent/remaining-updates.js';
import type { Thread } from '../agent/thread.js';

/** The AG-UI id of the log's event at `index`. */
export const messageIdOf = (index: number, { at }: { at: number }): string => `${index}-${at}`;

/** Whether the last run that finished was on our own server, even if that run has been dropped. */
const wasOwnServer = ({ events }: Thread): boolean =>
  events.findLast((event): event is EventOf<'remote'> => event.type === 'remote' && Boolean(event.end))?.end?.own ??
  false;

/**
 * AG-UI cannot tell a server to forget a turn, and many servers keep a history by thread. So after each rewind another's
 * server gets a new thread, with the messages that count.
 */
export function remoteThreadId(thread: Thread): string {
  const rewind = thread.counted.findLastIndex(({ type }) => type === 'rewind');
  return rewind < 0 || wasOwnServer(thread) ? thread.id : `${thread.id}-${rewind}`;
}

/** The ids of the dropped messages after the event at `since`, for our server to drop from its own log. */
export const droppedMessages = ({ events, counted }: Thread, since: number): string[] =>
  events.flatMap((event, index) =>
    index > since && event.type === 'message' && counted[index] !== event ? messageIdOf(index, event) : [],
  );

/**
 * The words of the user's message at `index`. After a rewind they end with the calls that remain, because many servers
 * never show `context` to their model. Our server tells its model from its own log.
 */
export function textAfterRewind(thread: Thread, index: number, text: string): string {
  const before = thread.counted[index - 1];
  const updates = before?.type === 'rewind' && !wasOwnServer(thread) ? remainingUpdates(thread, before) : [];
  return updates.length ? userText(text, { updates }) : text;
}
