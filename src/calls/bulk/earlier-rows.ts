// What the thread's log knows of attached tables, and of the rows that earlier calls took from them.
import type { TableAttachment } from '../../files/attachment.js';
import type { CallContext } from '../call-context.js';
import type { BulkEvent, RowsEvent, Subject } from '../call-events.js';
import { rowReceipts } from './row-receipts.js';

type Log = NonNullable<CallContext['log']>;

export const tablesIn = (log: Log): TableAttachment[] =>
  log.flatMap(({ attachments = [] }) => attachments.filter((attachment) => attachment.type === 'table'));

export const rowEventsOf = (log: Log, call: string): RowsEvent[] =>
  log.filter((event): event is RowsEvent => event.type === 'rows' && (event as RowsEvent).call === call);

/**
 * The numbers of the table's rows to which this action has been applied, or may have been. A reload renews a target's id,
 * so a target is known by its port's name and key.
 */
export function rowsRunBefore(log: Log, table: string, { name, target }: Subject): Set<number> {
  const isSame = ({ table: id, subject }: BulkEvent): boolean =>
    id === table &&
    subject.name === name &&
    subject.target?.name === target?.name &&
    subject.target?.key === target?.key;
  const calls = log.filter((event): event is BulkEvent => event.type === 'bulk' && isSame(event as BulkEvent));
  const receipts = calls.flatMap((bulk) => rowReceipts(bulk, rowEventsOf(log, bulk.call)));
  return new Set(
    receipts.flatMap((receipt) =>
      receipt && (/^(done|pending|unknown)$/.test(receipt.status) || receipt.code === 'partial') ? receipt.row : [],
    ),
  );
}
