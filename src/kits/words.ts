import type { Action } from '../port/types.js';

/** A text for people, in the page's language. */
export const say = (english: string, chinese: string): string =>
  /^zh/i.test(globalThis.document?.documentElement.lang ?? '') ? chinese : english;

/** Gives `action` a title that follows a page that switches language. */
export const titled = (english: string, chinese: string, action: Action): Action =>
  Object.defineProperty(action, 'title', { get: () => say(english, chinese), enumerable: true });
