// The synthesizer without its DOM.
import { createSynthStore } from '../../../demo/synth/store.ts';

/** A storage of one item. It refuses the writes for which `refuses` says so. */
export function memoryStorage(text = null) {
  const storage = {
    text,
    refuses: () => false,
    getItem: () => storage.text,
    setItem(_, next) {
      if (storage.refuses(next)) throw new DOMException('Full', 'QuotaExceededError');
      storage.text = next;
    },
  };
  return storage;
}

export function openStore(storage = memoryStorage(), width = 1000) {
  const store = createSynthStore({ storage, width: () => width });
  return { ...store, storage, patch: () => store.state.get().patch };
}

/** A patch in lines: each module with its values, then each cable. */
export const linesOf = ({ modules, cables }) => [
  ...modules.map(({ id, parameters }) => [id, ...Object.values(parameters)].join(' ')),
  ...cables.map(({ from, to }) => `${from} > ${to}`),
];

/** The lines that were added and removed. */
export function changes(before, after) {
  const only = (one, other) => linesOf(one).filter((line) => !linesOf(other).includes(line));
  return [...only(after, before).map((line) => `+${line}`), ...only(before, after).map((line) => `-${line}`)];
}
