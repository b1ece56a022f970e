// The actions that the user's hands and the agent both call. Nothing is shown or heard until it has been stored.
import type { Reducer } from 'agent-panel/port';
import { t } from '../shared/language/translate.js';
import { createCell } from '../shared/stores/cell.js';
import type { Patch } from './patch/modules.js';
import { arrange, onCanvas, type Point } from './patch/places.js';
import { canvasReducers, type ActionName, type InputOf } from './patch/reducers.js';
import { revert } from './patch/revert.js';
import { readCanvas, STORAGE_KEY, writeCanvas, type Canvas } from './patch/stored.js';

const STARTER: Patch = {
  modules: [
    { id: 'oscillator-1', type: 'oscillator', parameters: { waveform: 'sawtooth', frequency: 110 } },
    { id: 'filter-1', type: 'filter', parameters: { mode: 'lowpass', cutoff: 800, resonance: 4 } },
    { id: 'gain-1', type: 'gain', parameters: { level: 0.8 } },
    { id: 'output', type: 'output', parameters: { volume: 0.5 } },
  ],
  cables: [
    { from: 'oscillator-1', to: 'filter-1' },
    { from: 'filter-1', to: 'gain-1' },
    { from: 'gain-1', to: 'output' },
  ],
  made: { oscillator: 1, filter: 1, gain: 1, output: 1 },
};

export const UNREADABLE = 'The stored patch cannot be read: it is damaged, or from a newer version of the demo.';

export interface SynthState extends Canvas {
  /** Why the last action failed. */
  error?: string;
  /** What is stored could not be read. Nothing is written over it until the user starts over. */
  unreadable?: boolean;
}

export interface StoreOptions {
  storage: Pick<Storage, 'getItem' | 'setItem'>;
  /** The width that the canvas shows, within which new modules are placed. */
  width(): number;
}

export type SynthStore = ReturnType<typeof createSynthStore>;

/** Every action throws if it fails, with the message that it leaves in `error`. */
export function createSynthStore({ storage, width }: StoreOptions) {
  const arranged = ({ patch, places }: Canvas): Canvas => ({ patch, places: arrange(patch.modules, places, width()) });
  const starter = (): Canvas => arranged({ patch: STARTER, places: {} });

  function load(): SynthState {
    try {
      const text = storage.getItem(STORAGE_KEY);
      return text === null ? starter() : arranged(readCanvas(text));
    } catch {
      return { ...starter(), unreadable: true };
    }
  }
  const state = createCell(load());

  function save(canvas: Canvas): void {
    try {
      storage.setItem(STORAGE_KEY, writeCanvas(canvas));
    } catch (cause) {
      throw new Error('Not saved: the browser’s storage is full or turned off.', { cause });
    }
  }

  function commit(change: (current: SynthState) => Canvas, { overwrite = false } = {}): void {
    const current = state.get();
    let next;
    try {
      if (current.unreadable && !overwrite) throw new Error(UNREADABLE);
      save((next = arranged(change(current))));
    } catch (error) {
      const message = t((error as Error).message);
      state.set({ ...current, error: message });
      throw new Error(message, { cause: error });
    }
    state.set(next);
  }

  return {
    state,

    /** Returns the reducer's result, and the way to take this one step back. */
    apply<Name extends ActionName>(name: Name, input: InputOf<Name>): { result: unknown; undo(): void } {
      const before = state.get();
      let step!: ReturnType<Reducer<Patch>>;
      commit(({ patch, places }) => {
        step = (canvasReducers[name] as Reducer<Patch>)(patch, input);
        return { patch: step.state, places };
      });
      const undo = (): void =>
        commit(({ patch, places }) => ({
          patch: revert(patch, before.patch, step.state),
          places: { ...before.places, ...places },
        }));
      return { result: step.result, undo };
    },

    move: (id: string, to: Point): void =>
      commit(({ patch, places }) => ({ patch, places: { ...places, [id]: onCanvas(to) } })),

    startOver: (): void => commit(starter, { overwrite: true }),

    /** Takes in what another tab has stored. */
    reload: (): void => state.set(load()),
  };
}
