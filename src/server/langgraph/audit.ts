import type { Thread } from '../../agent/thread.js';
import type { Decision, Subject } from '../../calls/call-events.js';
import type { Json } from '../../util/json.js';
import type { Receipt } from '../../calls/receipt.js';
import { isOnPage } from './log.js';

/** One call, and all that became of it. */
export interface AuditEntry {
  id: string;
  /** When the model made it, in milliseconds since the epoch. */
  at: number;
  /** The action's or the tool's name. */
  name: string;
  target?: Subject['target'];
  /** As the server validated it; otherwise as the model wrote it. */
  input?: Json;
  /** `page` once it has been handed to the browser. */
  place: 'page' | 'server';
  approval?: Decision;
  /** Oldest first: `staged` and `pending` are followed by the real end, and any end by an undo. */
  receipts: (Omit<Receipt, 'status'> & { status: Receipt['status'] | 'staged'; at: number; undo?: true })[];
}

export function auditOf(thread: Thread): AuditEntry[] {
  const entries = new Map<string, AuditEntry>();
  for (const event of thread.events) {
    for (const { id, name, arguments: written } of event.type === 'reply' ? event.calls : []) {
      const record = thread.calls.get(id)!;
      const { subject, end, start, asked, answered } = record;
      entries.set(id, {
        id,
        at: event.at,
        name: subject?.name ?? name,
        target: subject?.target,
        input: (end ?? start ?? asked)?.input ?? written,
        place: isOnPage(record) ? 'page' : 'server',
        approval: answered?.decision,
        receipts: [],
      });
    }
    if ('receipt' in event) {
      const { call, receipt, at, type } = event;
      entries.get(call)?.receipts.push({ ...receipt, at, ...(type === 'undo' && { undo: true }) });
    }
  }
  return [...entries.values()];
}
