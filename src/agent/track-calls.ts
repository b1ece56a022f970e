import type { CallRecord } from './call-records.js';
import type { ThreadEvent } from './events.js';

/** Adds an event to the record of its call. */
export function trackCalls(records: Map<string, CallRecord>, event: ThreadEvent): void {
  if (event.type === 'reply') for (const request of event.calls) records.set(request.id, { request, source: 'model' });
  if (event.type === 'direct-call') records.set(event.request.id, { request: event.request, source: event.source });
  if (event.type === 'batch')
    for (const id of event.calls) Object.assign(records.get(id) ?? {}, { batch: event.calls });
  const record = 'call' in event && records.get(event.call);
  if (!record) return;
  if ('subject' in event) record.subject = event.subject;
  switch (event.type) {
    case 'approval-request':
      record[event.why === 'undo' ? 'undoAsked' : 'asked'] = event;
      // A server may ask about a call before the page does.
      if (event.why !== 'undo') record.answered = undefined;
      break;
    case 'approval':
      if (record.undoAsked) record.undoAsked = undefined;
      else record.answered = event;
      break;
    case 'bulk':
      record.bulk = event;
      break;
    case 'rows':
      (record.rows ??= []).push(event);
      break;
    case 'call-start':
      record.start = event;
      break;
    case 'receipt':
      record.end = event;
      break;
    case 'late-end':
      record.lateEnd = event;
      break;
    case 'undo-start':
      record.undoStart = event;
      record.undo = undefined;
      break;
    case 'undo':
      record.undo = event;
  }
}
