// Reads what became of each row from a bulk call's events.
import type { BulkEvent, RowReceipt, RowsEvent } from '../call-events.js';

export type RowCounts = Partial<Record<RowReceipt['status'], number>>;

/** The latest receipt of each row, in the order of `rows`. It is null while a row has none. */
export function rowReceipts({ rows }: BulkEvent, events: readonly RowsEvent[] = []): (RowReceipt | null)[] {
  const latest = new Map<number, RowReceipt>();
  let rest: RowsEvent['rest'];
  for (const event of events) {
    for (const receipt of event.receipts) latest.set(receipt.row, receipt);
    rest = event.rest ?? rest;
  }
  return rows.map(({ row }) => latest.get(row) ?? (rest ? { ...rest, row } : null));
}

export function countRows(receipts: readonly (RowReceipt | null)[]): RowCounts {
  const counts: RowCounts = {};
  for (const receipt of receipts) if (receipt) counts[receipt.status] = (counts[receipt.status] ?? 0) + 1;
  return counts;
}

/** Whether a row has a receipt that says anything but that it went through. */
export const isProblem = (receipt: RowReceipt | null): receipt is RowReceipt =>
  receipt !== null && /failed|refused|unknown/.test(receipt.status);
