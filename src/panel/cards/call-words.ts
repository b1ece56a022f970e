// What a call's card says, apart from how it looks.
import { SERVER_QUESTION } from '../../agent/remote-message.js';
import type { ApprovalRequestEvent, Subject } from '../../calls/call-events.js';
import { STORE_TOOL } from '../../targets/check-port.js';
import type { Outcome } from '../../calls/receipt.js';
import { CALL_WORDS, CALL_WORDS_ZH } from '../../ui/call-status.js';
import { addStrings } from '../strings/language.js';
import { ownWords } from '../strings/own-words.js';
import { CARD_STRINGS } from '../strings/strings.cards.js';
import type { Translate } from '../strings/strings.js';
import { fieldNamer } from './field-names.js';
import type { Wording } from './values.js';

addStrings({ en: CARD_STRINGS });
addStrings({ en: CALL_WORDS, zh: CALL_WORDS_ZH });

export const wordingOf = ({ labels, choices }: Subject, t: Translate): Wording => ({
  t,
  name: fieldNamer(t, labels),
  choices,
});

export const actionTitle = ({ title, name }: Subject, t: Translate): string =>
  title ??
  (name === STORE_TOOL ? t('unreadableCall') : name === SERVER_QUESTION ? t('serverQuestion') : fieldNamer(t)(name));

/** A target that is not on the page may be known only by its id, which is no name for people. */
export function targetTitle({ target }: Subject, t: Translate): string {
  if (!target || target.title === target.id) return '';
  return target.title === target.name ? fieldNamer(t)(target.name) : target.title;
}

/** "Switch period · ACME chart" */
export const callTitle = (subject: Subject, t: Translate): string =>
  [actionTitle(subject, t), targetTitle(subject, t)].filter(Boolean).join(' · ');

/** The host's question. A warning of the panel's own comes first, and is never replaced by it. */
export function questionText(
  { why, batch, over, undo, ...request }: Omit<ApprovalRequestEvent, 'type' | 'call'>,
  t: Translate,
): string {
  const question = batch ? t('ask.batch', { count: batch.length }) : request.question;
  const parts = [
    why === 'repeat' && t('ask.repeat'),
    why === 'undo' && t(undo?.repeat ? 'ask.undoAgain' : undo?.changed === false ? 'ask.undoLater' : 'ask.undo'),
    over !== undefined && t('ask.over', { count: over }),
    question,
  ];
  return parts.filter(Boolean).join(' ') || t(request.subject.effect === 'destroy' ? 'ask.destroy' : 'ask.confirm');
}

/** Why an outcome is not `done`. */
export function explanationOf({ receipt: { status, code, fields }, reason }: Outcome, t: Translate): string {
  if (reason || fields) return reason ? ownWords(reason, t) : t('code.rejected');
  return code ? t(`code.${code}`) : status === 'unknown' ? t('unconfirmed') : '';
}
