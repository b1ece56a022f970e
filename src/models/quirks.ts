import type { Fault } from './model.js';

/** By origin. It outlives an adapter, which is made anew at each step. */
const learnt = new Map<string, string[]>();

export interface Quirks<Name> {
  has(name: Name): boolean;
  /** True if the fault reveals a quirk that was not known. */
  learn(fault: Fault): boolean;
}

/**
 * What one provider insists on and another refuses. A proxy hides who the provider is, so each quirk is learnt from
 * the `words` of its first refusal, and met from then on.
 */
export function quirksOf<Name extends string>(origin: string, words: Record<Name, RegExp>): Quirks<Name> {
  // A copy, so that requests refused at the same time each find the quirk new.
  const known = [...(learnt.get(origin) ?? [])];
  return {
    has: (name) => known.includes(name),
    learn({ status, message }) {
      const name = (Object.keys(words) as Name[]).find((name) => !known.includes(name) && words[name].test(message));
      if (status !== 400 || !name) return false;
      known.push(name);
      learnt.set(origin, known);
      return true;
    },
  };
}
