import type { ThreadEvent } from '../../agent/events.js';
import type { Message } from '../../session/state.js';
import { undoProblemText } from '../../ui/call-status.js';
import type { Translate } from '../strings/strings.js';
import { callTitle, explanationOf, questionText } from './call-words.js';

/** What a screen reader is told of a call's event, if anything: each approval, each late end and each undo. */
export function callAnnouncementOf(event: ThreadEvent, messages: readonly Message[], t: Translate): string | undefined {
  switch (event.type) {
    case 'approval-request':
      if (event.form) return `${t('serverQuestion')}: ${event.question ?? ''}`;
      return `${t('call.approval')}: ${callTitle(event.subject, t)}. ${questionText(event, t)}`;
    case 'late-end':
    case 'undo': {
      const calls = messages.flatMap(({ parts }) => parts).filter((part) => part.type === 'call');
      const subject = calls.findLast(({ id }) => id === event.call)?.subject;
      const { status } = event.receipt;
      const words = event.type === 'undo' ? undoProblemText(status, t) : `${t(`call.${status}`)}.`;
      return subject && `${callTitle(subject, t)}: ${words} ${explanationOf(event, t)}`;
    }
  }
}
