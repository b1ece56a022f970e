// The one receipt of a bulk call, which sums up those of its rows. Its size does not grow with their number.
import { fit, fitText } from '../../util/fit.js';
import type { Json } from '../../util/json.js';
import type { BulkEvent, RowReceipt, RowsEvent } from '../call-events.js';
import { done, rowsEnded, type Outcome } from '../receipt.js';
import { countRows, isProblem, rowReceipts } from './row-receipts.js';

const PROBLEMS_TOLD = 10;
const RESULTS_TOLD = 2000;

/** Such as "2-40, 43". */
function rangesOf(receipts: readonly RowReceipt[]): string {
  const parts = receipts.map(({ row }, index) => {
    if (receipts[index - 1]?.row !== row - 1) return `, ${row}`;
    return receipts[index + 1]?.row === row + 1 ? '' : `-${row}`;
  });
  return fitText(parts.join('').slice(2), 300);
}

/** Rows that went wrong in the same way are told together. */
export function problemsOf(receipts: readonly (RowReceipt | null)[]): Json[] {
  const groups = new Map<string, RowReceipt[]>();
  for (const receipt of receipts.filter(isProblem)) {
    const key = JSON.stringify({ ...receipt, row: undefined });
    if (!groups.get(key)?.push(receipt)) groups.set(key, [receipt]);
  }
  // Rows that may have run matter most, and then the causes that many rows share.
  const weight = (group: RowReceipt[]): number => (group[0]!.status === 'unknown' ? 1e6 : 0) + group.length;
  return [...groups]
    .sort(([, a], [, b]) => weight(b) - weight(a))
    .slice(0, PROBLEMS_TOLD)
    .map(([key, group]) => ({ rows: rangesOf(group), ...(fit(JSON.parse(key), 400) as object) }));
}

export function bulkOutcome(bulk: BulkEvent, events: readonly RowsEvent[]): Outcome {
  const receipts = rowReceipts(bulk, events).filter((receipt) => receipt !== null);
  const counts = countRows(receipts);
  const problems = problemsOf(receipts);
  const doneRows = receipts.filter(({ status }) => status === 'done');
  const results = doneRows.flatMap(({ row, result }) => (result === undefined ? [] : { row, result }));
  const result = {
    total: receipts.length,
    ...counts,
    ...(bulk.leftOut && { leftOutAsRunBefore: bulk.leftOut }),
    ...(problems.length > 0 && { doneRows: rangesOf(doneRows), problems }),
    ...(results.length > 0 && { results: bulk.subject.write ? fit(results.slice(0, 20), RESULTS_TOLD) : results }),
  };
  const unsure = receipts.findLast(({ status }) => status === 'unknown');
  if (unsure) return rowsEnded('unknown', result, unsure.code);
  if (problems.length)
    return counts.done || counts.pending ? rowsEnded('some', result, 'partial') : rowsEnded('none', result);
  return counts.pending ? rowsEnded('pending', result) : done(result);
}

/**
 * The event that gives every open row a receipt after the page was closed. A reserved row may have started. If the log
 * is `incomplete`, any row may have.
 */
export function interruptedRows(bulk: BulkEvent, events: readonly RowsEvent[], incomplete: boolean): RowsEvent {
  const reserved = incomplete ? Infinity : (events.findLast((event) => event.reserved)?.reserved ?? 0);
  const receipts = rowReceipts(bulk, events).flatMap((receipt, index): RowReceipt[] => {
    const { row } = bulk.rows[index]!;
    const isOpen = receipt ? receipt.status === 'pending' : row <= reserved;
    return isOpen ? [{ row, status: 'unknown', code: 'interrupted' }] : [];
  });
  const rest = events.some((event) => event.rest) ? undefined : ({ status: 'refused', code: 'cancelled' } as const);
  return { type: 'rows', call: bulk.call, receipts, rest };
}
