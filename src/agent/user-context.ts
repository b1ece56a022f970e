import { localIsoString } from '../util/local-time.js';
import { giveWay } from '../util/waiting.js';

/** When and where a user wrote a message. */
export type UserContext = {
  /** Such as `Tuesday 2026-12-29T22:30+08:00`. */
  time: string;
  zone: string;
  language?: string;
};

let intlLoaded: Promise<void> | undefined;

/** A page's first use of `Intl` takes about 30 ms. Together with building a request, that would be a long task. */
export const loadIntl = (): Promise<void> =>
  (intlLoaded ??= giveWay()
    .then(() => Intl.DateTimeFormat())
    .then(giveWay));

/** The context of the thread's last message, by this machine's zone and language. */
export function userContextOf({ events }: { events: readonly { type: string; at: number }[] }): UserContext {
  const date = new Date(events.findLast(({ type }) => type === 'message')?.at ?? Date.now());
  const { timeZone, locale } = Intl.DateTimeFormat().resolvedOptions();
  const weekday = date.toLocaleDateString('en', { weekday: 'long' });
  return {
    time: `${weekday} ${localIsoString(date).replace(/:\d\d\.\d+/, '')}`,
    zone: timeZone,
    language: globalThis.navigator?.language ?? locale,
  };
}
