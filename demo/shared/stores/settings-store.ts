import { DEFAULT_SETTINGS, settingsSchema, type ChartSettings, type SavedChart } from '../domain/chart-settings.js';
import type { Ticker } from '../domain/market.js';
import { NoAnswerError, type Api } from './api.js';
import { patch, type Cell } from './cell.js';

/** A change to a chart's settings. It is applied to whatever is saved when its turn comes. */
export type Edit = (settings: ChartSettings) => ChartSettings;

export interface SettingsState {
  /** Only what the server has confirmed. The page draws nothing else. */
  saved: Partial<Record<Ticker, SavedChart>>;
  /** Edits on their way to the server, oldest first. */
  unsaved: { symbol: Ticker; edit: Edit }[];
  /** The last thing that went wrong. It stays until a new edit is made, even if a queued one succeeds. */
  problem?: { status: 'failed' | 'unknown'; message: string };
}

export const INITIAL_SETTINGS: SettingsState = { saved: {}, unsaved: [] };

export interface SaveStatus {
  status: 'loading' | 'saving' | 'saved' | 'failed' | 'unknown';
  message: string;
}

export function saveStatus({ saved, unsaved, problem }: SettingsState, symbol: Ticker): SaveStatus {
  if (unsaved.length > 0) return { status: 'saving', message: 'Saving…' };
  if (problem) return problem;
  return saved[symbol] ? { status: 'saved', message: 'Saved' } : { status: 'loading', message: 'Loading…' };
}

/** What a chart's settings will be if every edit under way is saved. */
export const draftOf = ({ saved, unsaved }: SettingsState, symbol: Ticker): ChartSettings =>
  unsaved
    .filter((entry) => entry.symbol === symbol)
    .reduce((settings, { edit }) => edit(settings), saved[symbol]?.settings ?? DEFAULT_SETTINGS);

export type SettingsStore = ReturnType<typeof createSettingsStore>;

/** Each symbol's indicators and drawings, saved one edit at a time. */
export function createSettingsStore(state: Cell<SettingsState>, api: Api) {
  let queue: Promise<unknown> = Promise.resolve();

  function accept(symbol: Ticker, chart: SavedChart): SavedChart {
    const { saved } = state.get();
    // A read that was sent before a save can be answered after it.
    if (chart.version > (saved[symbol]?.version ?? -1)) patch(state, { saved: { ...saved, [symbol]: chart } });
    return chart;
  }

  const read = async (symbol: Ticker): Promise<SavedChart> => accept(symbol, await api.chart(symbol));

  async function write(symbol: Ticker, edit: Edit): Promise<ChartSettings> {
    const before = state.get().saved[symbol] ?? (await read(symbol));
    const { data, error } = settingsSchema.safeParse(edit(before.settings));
    if (error) throw new Error(error.issues[0]!.message);
    try {
      accept(symbol, await api.saveChart(symbol, before.version, data));
    } catch (error) {
      // Another tab may have saved, or this save may have arrived after all: show what the server holds.
      await read(symbol).catch(() => {});
      throw error;
    }
    return before.settings;
  }

  function report(symbol: Ticker, error: unknown): never {
    const unknown = error instanceof NoAnswerError;
    const message = `${unknown ? 'Save not confirmed' : 'Not saved'} (${symbol}): ${(error as Error).message}`;
    patch(state, { problem: { status: unknown ? 'unknown' : 'failed', message } });
    throw error;
  }

  return {
    state,

    async load(symbol: Ticker): Promise<void> {
      const message = `The settings of ${symbol} could not be loaded.`;
      try {
        await read(symbol);
        if (state.get().problem?.message === message) patch(state, { problem: undefined });
      } catch (error) {
        patch(state, { problem: { status: 'failed', message } });
        throw error;
      }
    },

    /** Resolves, with the settings as they were before, once the server has confirmed. Rejects if it has not. */
    save(symbol: Ticker, edit: Edit): Promise<ChartSettings> {
      const entry = { symbol, edit };
      patch(state, { unsaved: [...state.get().unsaved, entry], problem: undefined });
      const saving = queue
        .then(() => write(symbol, edit))
        .catch((error) => report(symbol, error))
        .finally(() => patch(state, { unsaved: state.get().unsaved.filter((other) => other !== entry) }));
      queue = saving.catch(() => {});
      return saving;
    },
  };
}
