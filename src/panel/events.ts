import type { EventOf, ThreadEvent } from '../agent/events.js';
import type { LinkDetail } from './markdown/links.js';

/** The panel's DOM events. Each event of a thread's log is fired as `agent-` and its type, with the thread's id. */
export type AgentPanelEventMap = {
  [Type in ThreadEvent['type'] as `agent-${Type}`]: CustomEvent<EventOf<Type> & { thread: string }>;
} & {
  'agent-thread': CustomEvent<{ thread: string }>;
  'agent-link': CustomEvent<LinkDetail>;
  'agent-toggle': CustomEvent<{ open: boolean }>;
};

declare global {
  // The events bubble, so they are typed on every element and on the document.
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type
  interface GlobalEventHandlersEventMap extends AgentPanelEventMap {}
}
