// Small notes kept outside IndexedDB. A browser that refuses them loses only what they add.

export interface Mark {
  get(about: string): string | undefined;
  /** `undefined` removes it. */
  set(about: string, value: string | undefined): void;
}

const mark = (name: string, storage: () => Storage): Mark => ({
  get(about) {
    try {
      return storage().getItem(`agent-panel ${name} ${about}`) ?? undefined;
    } catch {
      return undefined;
    }
  },
  set(about, value) {
    try {
      if (value === undefined) storage().removeItem(`agent-panel ${name} ${about}`);
      else storage().setItem(`agent-panel ${name} ${about}`, value);
    } catch {
      // See above.
    }
  },
});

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

/** By session: the JSON of the call that has loaded another page. */
export const handOverMark = mark('hand-over', () => sessionStorage);

/** By the panel's `id`: the width that the user gave the docked layout. */
export const dockedWidthMark = mark('docked-width', () => localStorage);
