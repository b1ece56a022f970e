import type { ConfirmPolicy } from '../calls/call-context.js';
import type { ModelSettings } from '../models/model.js';
import type { Tool } from '../port/types.js';
import type { ThreadStore } from '../storage/thread-store.js';
import type { Redact } from '../storage/trace.js';
import { usableTools } from '../targets/check-port.js';
import type { Ports } from '../targets/port-list.js';
import { reportOnce } from '../util/report.js';

/** The properties of `<agent-panel>` that are not about drawing, with the same meanings. They are read at each step. */
export interface SessionSettings extends Partial<ModelSettings> {
  api?: 'chat' | 'responses' | 'ag-ui';
  instructions?: string;
  maxSteps?: number;
  contextTokens?: number;
  maxMessages?: number;
  actionTools?: boolean;
  storageKey?: string;
  threadsEndpoint?: string;
  threadStore?: ThreadStore;
  scope?: string;
  debug?: boolean;
  confirmWrites?: ConfirmPolicy;
  confirmOver?: number;
  askUser?: boolean;
  followUps?: boolean;
  appLinks?: boolean;
  tools?: readonly Tool[];
  redact?: Redact;
  /** Port objects, or a function that returns the current ones. Default: the ports registered on the document. */
  ports?: Ports;
}

export const apiOf = ({ api }: SessionSettings): string => api?.trim().toLowerCase() || 'chat';

/** The plain tools that can be offered. Each of the others is reported in the console. */
export function toolsOf({ tools }: SessionSettings): Tool[] {
  if (tools && !Array.isArray(tools)) reportOnce('"tools" must be an array of actions, each with a "name".');
  return Array.isArray(tools) ? usableTools(tools, reportOnce) : [];
}
