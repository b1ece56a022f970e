import { DEFAULT_SETTINGS, settingsSchema, type ChartSettings, type SavedChart } from '../domain/chart-settings.js';
import { applyDifference, type Difference } from '../domain/difference.js';
import type { Ticker } from '../domain/market.js';
import { t } from '../language/translate.js';
import { NoAnswerError, type Api } from './api.js';
import { patch, shownInState, type Cell } from './cell.js';
import type { Memory } from './market-store.js';
import { createOutbox } from './outbox.js';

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
  if (unsaved.length > 0) return { status: 'saving', message: t('Saving…') };
  if (problem) return problem;
  if (saved[symbol]?.saving) return { status: 'saving', message: t('Saving…') };
  return saved[symbol] ? { status: 'saved', message: t('Saved') } : { status: 'loading', message: t('Loading…') };
}

/** What a chart's settings will be if every valid edit in progress is saved. */
export const draftOf = ({ saved, unsaved }: SettingsState, symbol: Ticker): ChartSettings =>
  unsaved
    .filter((entry) => entry.symbol === symbol)
    .reduce(
      (settings, { edit }) => settingsSchema.safeParse(edit(settings)).data ?? settings,
      saved[symbol]?.settings ?? DEFAULT_SETTINGS,
    );

export type SettingsStore = ReturnType<typeof createSettingsStore>;

/** Each symbol's indicators and drawings, saved one edit at a time. */
export function createSettingsStore(state: Cell<SettingsState>, api: Api, memory?: Memory) {
  const outbox = createOutbox(memory);
  let queue: Promise<unknown> = Promise.resolve();

  function accept(symbol: Ticker, chart: SavedChart): SavedChart {
    const { saved } = state.get();
    // A read that was sent before a save can be answered after it.
    const known = saved[symbol];
    const isNewer = !known || chart.version > known.version || (chart.version === known.version && known.saving);
    if (isNewer) patch(state, { saved: { ...saved, [symbol]: chart } });
    return chart;
  }

  const readSettled = async (symbol: Ticker): Promise<SavedChart> => accept(symbol, await api.settledChart(symbol));

  async function read(symbol: Ticker): Promise<void> {
    accept(symbol, await api.chart(symbol));
    // A save from before a reload is still in progress, and only the server can say how it ends.
    if (state.get().saved[symbol]?.saving) await readSettled(symbol);
  }

  async function write(symbol: Ticker, edit: Edit, leaveOutbox: () => void): Promise<Difference> {
    const known = state.get().saved[symbol];
    const before = known && !known.saving ? known : await readSettled(symbol);
    leaveOutbox();
    const { data, error } = settingsSchema.safeParse(edit(before.settings));
    if (error) throw new Error(t(error.issues[0]!.message));
    try {
      accept(symbol, await api.saveChart(symbol, before.version, data));
    } catch (error) {
      // Another tab may have saved, or this save may have arrived after all: show what the server holds.
      await read(symbol).catch(() => {});
      throw error;
    }
    return { from: before.settings, to: data };
  }

  function report(symbol: Ticker, error: unknown): never {
    const unknown = error instanceof NoAnswerError;
    const message = t(`${unknown ? 'Save not confirmed' : 'Not saved'} (${symbol}): ${(error as Error).message}`);
    patch(state, { problem: { status: unknown ? 'unknown' : 'failed', message } });
    throw error;
  }

  function enqueue(symbol: Ticker, edit: Edit, expected: Difference): Promise<Difference> {
    const entry = { symbol, edit };
    const leaveOutbox = outbox.keep({ symbol, ...expected });
    patch(state, { unsaved: [...state.get().unsaved, entry], problem: undefined });
    const saving = queue
      .then(() => write(symbol, edit, leaveOutbox))
      .catch((error) => report(symbol, error))
      .finally(() => {
        leaveOutbox();
        patch(state, { unsaved: state.get().unsaved.filter((other) => other !== entry) });
      });
    queue = saving.catch(() => {});
    return saving;
  }

  for (const unsent of outbox.leftOver()) {
    enqueue(unsent.symbol, (settings) => applyDifference(settings, unsent), unsent).catch(shownInState);
  }

  return {
    state,

    async load(symbol: Ticker): Promise<void> {
      const message = t(`The settings of ${symbol} could not be loaded.`);
      try {
        await read(symbol);
        if (state.get().problem?.message === message) patch(state, { problem: undefined });
      } catch (error) {
        patch(state, { problem: { status: 'failed', message } });
        throw error;
      }
    },

    /** Resolves, with what the edit changed, once the server has confirmed. Rejects if it has not. */
    save(symbol: Ticker, edit: Edit): Promise<Difference> {
      const from = draftOf(state.get(), symbol);
      return enqueue(symbol, edit, { from, to: edit(from) });
    },
  };
}
