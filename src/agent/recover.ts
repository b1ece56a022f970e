import { bulkOutcome, interruptedRows } from '../calls/bulk/bulk-outcome.js';
import type { CallRequest, Subject } from '../calls/call-events.js';
import { STORE_TOOL } from '../targets/check-port.js';
import { isObject, parseJson } from '../util/json.js';
import { toolSubject, undoEvent } from '../calls/receipt-events.js';
import { pageLeft, refused, unknown } from '../calls/receipt.js';
import { endEvent, openApproval, outcomeOf } from './call-records.js';
import type { Thread } from './thread.js';

/** As much as its arguments say of a call that was never resolved. Its target's id means nothing any more. */
function subjectOf({ name, arguments: written }: CallRequest): Subject {
  if (name !== STORE_TOOL) return toolSubject(name);
  const args = parseJson(written);
  return { op: 'invoke', name: isObject(args) && typeof args.action === 'string' ? args.action : name, write: true };
}

/**
 * Closes whatever a stored thread left open, and runs nothing. With `incomplete`, the log is known to lack its last
 * events, so a call with no recorded start may have started all the same. With `handedOver`, a call has loaded this
 * page on purpose, and the run stays open. Returns whether there was a run in progress.
 */
export function recover(thread: Thread, { incomplete = false, handedOver = false } = {}): boolean {
  for (const [call, record] of thread.calls) {
    const { request, start, bulk, undoStart, undo } = record;
    const receipt = outcomeOf(record)?.receipt;
    if (openApproval(record)) thread.append({ type: 'approval', call, decision: 'cancelled', by: 'reload' });
    if (bulk && (receipt ? receipt.status === 'pending' || receipt.status === 'unknown' : start || incomplete)) {
      const rows = interruptedRows(bulk, record.rows ?? [], incomplete);
      if (!receipt || rows.receipts.length) {
        thread.append(rows);
        thread.append(endEvent(record, bulkOutcome(bulk, record.rows!), () => bulk));
      }
    } else if (!receipt) {
      // A server's call is under way from the moment it is streamed, unless the server then asks about it.
      const approved = record.answered?.decision === 'approved';
      const started = record.source === 'server' ? approved : start && (!record.asked || approved);
      const outcome = started || incomplete ? unknown('interrupted') : handedOver ? pageLeft() : refused('cancelled');
      thread.append(endEvent(record, outcome, () => ({ subject: subjectOf(request) })));
    } else if (receipt.status === 'pending' || (receipt.status === 'unknown' && receipt.code !== 'interrupted')) {
      thread.append(endEvent(record, unknown('interrupted')));
    }
    if (undoStart && !undo) thread.append(undoEvent(call, unknown('interrupted')));
  }
  const last = thread.events.findLast(({ type }) => type === 'run-start' || type === 'run-end');
  const isRunning = last?.type === 'run-start';
  if (isRunning && !handedOver) thread.append({ type: 'run-end', status: 'stopped', interrupted: true });
  return isRunning;
}
