// What a call's card says, apart from how it looks.
import { SERVER_QUESTION } from '../../agent/remote-message.js';
import type { ApprovalRequestEvent, Subject } from '../../calls/call-events.js';
import { STORE_TOOL } from '../../targets/check-port.js';
import type { Outcome } from '../../calls/receipt.js';
import type { Translate } from '../strings/strings.js';
import { inWords } from './values.js';

export const actionTitle = ({ title, name }: Subject, t: Translate): string =>
  title ?? (name === STORE_TOOL ? t('unreadableCall') : name === SERVER_QUESTION ? t('serverQuestion') : inWords(name));

/** "Switch period · ACME chart" */
export const callTitle = (subject: Subject, t: Translate): string =>
  [actionTitle(subject, t), subject.target?.title].filter(Boolean).join(' · ');

/** The host's question. A warning of the panel's own comes first, and is never replaced by it. */
export function questionText(
  { why, batch, ...request }: Omit<ApprovalRequestEvent, 'type' | 'call'>,
  t: Translate,
): string {
  const question = batch ? t('ask.batch', { count: batch.length }) : request.question;
  return why === 'confirm' ? (question ?? t('ask.confirm')) : [t(`ask.${why}`), question].filter(Boolean).join(' ');
}

/** Why an outcome is not `done`. */
export const explanationOf = ({ receipt, reason }: Outcome, t: Translate): string =>
  reason ?? (receipt.code ? t(`code.${receipt.code}`) : '');
