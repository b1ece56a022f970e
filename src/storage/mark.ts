// A small note kept outside IndexedDB. A browser that refuses it loses only what it adds.

export interface Mark {
  get(about: string): string | undefined;
  /** `undefined` removes it. */
  set(about: string, value: string | undefined): void;
}

export const mark = (name: string, storage: () => Storage): Mark => ({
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
