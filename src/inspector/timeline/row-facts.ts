// What a row is called and how it stands, for the list, the details and the search alike.
import { outcomeOf, type CallRecord } from '../../agent/call-records.js';
import type { Subject } from '../../calls/call-events.js';
import { parseCall } from '../../calls/parse-call.js';
import type { Receipt } from '../../calls/receipt.js';
import { callStatusOf } from '../../session/call-part.js';
import { CALL_LOOKS, undoProblemText, type Tone } from '../../ui/call-status.js';
import type { InspectorTranslate } from '../strings/strings.js';
import type { TimelineRow, StepRow, Timeline } from './timeline.js';

export interface Status {
  text: string;
  tone: Tone;
}

const TONES: Record<string, Tone> = {
  ...Object.fromEntries(Object.entries(CALL_LOOKS).map(([status, { tone }]) => [status, tone])),
  stopped: 'warn',
  empty: 'warn',
  'step-limit': 'warn',
};

/** Statuses and codes are the protocol's words, and stay the same in every language. */
const statusFor = (word: string, text = word): Status => ({ text, tone: TONES[word] ?? 'plain' });

export const receiptStatus = ({ status, code }: Receipt): Status => statusFor(status, code ?? status);

/** A receipt is shown in the protocol's words. Any other status has the words of the chat. */
function callStatus(record: CallRecord, t: InspectorTranslate): Status {
  const status = callStatusOf(record);
  const receipt = outcomeOf(record)?.receipt;
  const undo = record.undo?.receipt.status;
  if (status === 'running' && !record.start) return { text: t('queued'), tone: 'busy' };
  if (status !== receipt?.status) return { text: t(`call.${status}`).toLowerCase(), tone: CALL_LOOKS[status].tone };
  if (!undo && record.end?.openRequests) return { text: `${status} · ${t('requestOpen')}`, tone: 'warn' };
  return undo ? { text: undoProblemText(undo, t), tone: CALL_LOOKS[undo].tone } : receiptStatus(receipt);
}

function stepStatus({ replies, calls, endedAt }: StepRow, t: InspectorTranslate): Status {
  const reply = replies.at(-1);
  if (endedAt === undefined) return { text: t('running'), tone: 'busy' };
  if (reply?.fault) return statusFor('failed', reply.fault.kind);
  if (reply?.finish && reply.finish !== 'complete') return { text: reply.finish, tone: 'warn' };
  if (calls.length && reply?.kind !== 'stopped') return { text: t('callCount', calls.length), tone: 'plain' };
  return reply ? statusFor(reply.kind) : { text: t('noReplyGiven'), tone: 'plain' };
}

export function rowStatus(row: TimelineRow, t: InspectorTranslate): Status | undefined {
  const running: Status = { text: t('running'), tone: 'busy' };
  if (row.kind === 'call') return callStatus(row.record, t);
  if (row.kind === 'step') return stepStatus(row, t);
  if (row.kind === 'run') return row.end ? statusFor(row.end.status) : running;
  if (row.kind === 'trim') return { text: row.trim.why, tone: 'warn' };
  const last = row.events.at(-1);
  if (last?.type === 'batch-end') return statusFor(last.status);
  return row.type === 'node' && row.endedAt === undefined ? running : undefined;
}

/** Until a call's turn comes, only its arguments say what it is about. */
function aboutOf({ subject, request }: CallRecord): [string, string] {
  if (subject) return [subject.name, subject.target?.title ?? opOf(subject)];
  const intent = parseCall(request, []);
  return intent.op === 'invoke' ? [intent.action, intent.target] : [request.name, ''];
}

const opOf = ({ op }: Subject): string => (op === 'tool' ? '' : 'frontend_store');

/** A name, and the words that follow it. */
export function labelOf(row: TimelineRow, t: InspectorTranslate): [name: string, about: string] {
  switch (row.kind) {
    case 'run':
      return [t(row.dropped ? 'droppedRun' : 'run', row.number), row.text ?? t('retried')];
    case 'call':
      return aboutOf(row.record);
    case 'trim':
      return [t('trim'), t('droppedCount', row.trim.dropped)];
    case 'note':
      return [row.type, row.events[0]?.type === 'batch' ? t('callCount', row.events[0].calls.length) : row.text];
    case 'step': {
      const sent = row.request ? t('messageCount', row.request.messages) : t('notSent');
      const about = row.retries.length ? `${t('retryCount', row.retries.length)} · ${sent}` : sent;
      return [row.summary ? t('summary') : t('step', row.step), about];
    }
  }
}

/** The call whose approval covers this one: in a batch, one answer to the first covers all. */
export const approverOf = (record: CallRecord, { calls }: Timeline): CallRecord =>
  record.asked ? record : (calls.get(record.batch?.[0] ?? '')?.record ?? record);

export function approvalOf({ asked, answered }: CallRecord, t: InspectorTranslate): string {
  if (!answered) return asked ? t('call.approval').toLowerCase() : t('notAsked');
  const ways = {
    user: answered.decision === 'approved' ? 'approvedByUser' : 'declinedByUser',
    message: 'declinedByMessage',
    stop: 'cancelledByStop',
    reload: 'cancelledByReload',
    expiry: 'cancelledByExpiry',
  } as const;
  return Object.hasOwn(ways, answered.by) ? t(ways[answered.by]) : `${answered.decision} (${answered.by})`;
}
