import type { Session } from '../../session/session.js';

/** `<agent-inspector>`, as its view reads it. */
export interface InspectorOptions extends HTMLElement {
  for?: string;
  closable: boolean;
  panel?: Element;
  session?: Session;
  trace?: object | string;
  strings?: Record<string, string>;
}
