// The marks that go with stored threads.
import { mark } from './mark.js';

/**
 * By thread: its stored log lacks its last events. A call may have run though its start could not be stored, and the
 * next reload must not report that call as never run.
 */
export const behindMark = mark('behind', () => localStorage);

/** By storage key: the thread that this tab shows. */
export const tabMark = mark('thread', () => sessionStorage);

/** By storage key: the JSON of the writes that were still open when a page closed. They outlast its tab. */
export const unsavedMark = mark('closing', () => localStorage);

/** The same, for this tab alone: a draft that another tab or device may have replaced, and what the above has no room for. */
export const closingMark = mark('closing', () => sessionStorage);

/** By storage key: the JSON of the thread that this tab's last page showed, where the store is the host's. */
export const shownMark = mark('shown', () => sessionStorage);
