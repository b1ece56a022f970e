import type { ThreadEvent } from '../../agent/events.js';
import { splitFollowUps } from '../../agent/follow-ups.js';
import type { Translate } from '../strings/strings.js';

/** The rest of a long reply is read in the transcript, at the listener's own pace. */
const SPOKEN_LENGTH = 2000;

/** Markdown's marks, which a screen reader would spell out. */
const MARKS = /\]\([^)\s]*\)|^[ \t]*(#{1,6} |>|[-|: ]{3,}$)|[*`|[]+|~~/gm;

/** What a screen reader is told of an event, if anything: each whole reply, and each run that ends badly. */
export function announcementOf(event: ThreadEvent, t: Translate): string | undefined {
  switch (event.type) {
    case 'reply':
      if (event.summary || event.kind === 'failed' || event.kind === 'stopped') return;
      return event.kind === 'empty'
        ? t('reply.empty')
        : splitFollowUps(event.text).text.slice(0, SPOKEN_LENGTH).replace(MARKS, '').trim();
    case 'run-end':
      if (event.error) return t(`fault.${event.error.kind}`);
      return event.status === 'stopped' || event.status === 'step-limit' ? t(`run.${event.status}`) : undefined;
  }
}
