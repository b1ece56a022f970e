// What the thread's log knows of attached tables, and of the rows that earlier calls took from them.
import type { TableAttachment } from '../../files/attachment.js';
import { stamp, type JsonObject } from '../../util/json.js';
import { pacer } from '../../util/pace.js';
import type { CallContext } from '../call-context.js';
import type { BulkEvent, CallStartEvent, RowReceipt, RowsEvent, Subject } from '../call-events.js';
import { readRows, type GivenRow, type GivenRows } from './read-rows.js';
import { rowReceipts } from './row-receipts.js';

type Log = NonNullable<CallContext['log']>;

export const tablesIn = (log: Log): TableAttachment[] =>
  log.flatMap(({ attachments = [] }) => attachments.filter((attachment) => attachment.type === 'table'));

export const rowEventsOf = (log: Log, call: string): RowsEvent[] =>
  log.filter((event): event is RowsEvent => event.type === 'rows' && (event as RowsEvent).call === call);

const mayHaveRun = (receipt: RowReceipt | null): receipt is RowReceipt =>
  receipt !== null && (/^(done|pending|unknown)$/.test(receipt.status) || receipt.code === 'partial');

const contentOf = ({ input }: GivenRow): string => stamp(Object.entries(input).sort(([a], [b]) => (a < b ? -1 : 1)));

export interface RowsToRun {
  given: GivenRows;
  subject: Subject;
  /** The action's own. */
  schema: JsonObject;
}

/**
 * The numbers of the rows to which this action has been applied, or may have been. A row of the same table is known by
 * its number, and a row of an edited file by its input. A reload renews a target's id, so a target is known by its port's
 * name and key.
 */
export async function rowsRunBefore(log: Log, { given, subject, schema }: RowsToRun): Promise<Set<number>> {
  const isSameAction = ({ name, target }: Subject): boolean =>
    name === subject.name && target?.name === subject.target?.name && target?.key === subject.target?.key;
  const pace = pacer();
  const numbers = new Set<number>();
  /** Equal rows are counted, because a file may hold the same row twice on purpose. */
  const counts = new Map<string, number>();

  for (const bulk of log.filter((event): event is BulkEvent => event.type === 'bulk')) {
    if (!bulk.table || !isSameAction(bulk.subject)) continue;
    const receipts = rowReceipts(bulk, rowEventsOf(log, bulk.call)).filter(mayHaveRun);
    const ran = new Set(receipts.map(({ row }) => row));
    if (bulk.table === given.table?.id) {
      for (const row of ran) numbers.add(row);
      continue;
    }
    const start = log.find(
      (event): event is CallStartEvent => event.type === 'call-start' && 'call' in event && event.call === bulk.call,
    );
    const earlier = readRows({ ...(start?.input as JsonObject), _table: bulk.table }, schema, tablesIn(log));
    for (let index = 0; 'count' in earlier && index < earlier.count; index++) {
      const row = earlier.rowAt(index);
      const content = ran.has(row.row) && contentOf(row);
      if (content) counts.set(content, (counts.get(content) ?? 0) + 1);
      await pace();
    }
  }

  for (let index = 0; counts.size && index < given.count; index++) {
    const row = given.rowAt(index);
    const content = contentOf(row);
    const count = counts.get(content);
    if (count && !numbers.has(row.row)) {
      counts.set(content, count - 1);
      numbers.add(row.row);
    }
    await pace();
  }
  return numbers;
}
