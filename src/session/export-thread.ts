import { recover } from '../agent/recover.js';
import { Thread } from '../agent/thread.js';
import { redactedPart, traceOf, type Redact } from '../storage/trace.js';
import * as callCode from './call-code.js';
import { MessageList } from './message-list.js';
import type { Message } from './state.js';
import type { ThreadSwitcher } from './thread-switcher.js';

/** A thread as a chat draws it, without its secrets and after `redact`. */
export interface ExportedThread {
  title: string;
  /** When its last event happened, in milliseconds since the epoch. */
  updated: number;
  messages: readonly Message[];
}

export async function exportThread(threads: ThreadSwitcher, id: string, redact?: Redact): Promise<ExportedThread> {
  const summary = (await threads.listThreads()).find((other) => other.id === id);
  const thread = await threads.peek(id);
  if (!thread) throw new Error('The thread could not be read.');
  const copy = new Thread({ events: traceOf(thread, redact).events });
  const updated = copy.events.at(-1)?.at ?? Date.now();
  // A call that a closed page left open is not still running.
  if (id !== threads.thread.id) recover(copy);
  // A title that is the start of a message may end inside a secret, so it is taken from the redacted message.
  const isNamed = summary && summary.title !== thread.title;
  const title = isNamed ? String(redactedPart(summary.title, thread.events, redact)) : copy.title;
  return {
    title,
    updated,
    messages: new MessageList(
      copy,
      () => false,
      () => callCode,
    ).messages,
  };
}
