import * as z from 'zod';
import { SYMBOLS, TIMEFRAMES, type Candle, type Quote, type Ticker, type Timeframe } from '../domain/market.js';
import type { Api } from './api.js';
import { patch, type Cell } from './cell.js';

/** What the user is looking at. It is not saved on the server. */
export interface MarketState {
  symbol: Ticker;
  timeframe: Timeframe;
  quotes: Quote[];
  /** Empty until those of this symbol and period have come, so that no other's are shown under its name. */
  candles: Candle[];
  loading: boolean;
  error?: string;
}

export const INITIAL_MARKET: MarketState = { symbol: 'ACME', timeframe: '1d', quotes: [], candles: [], loading: true };

/** Keeps what it is given over a reload. */
export type Memory = Pick<Storage, 'getItem' | 'setItem'>;

const MEMORY_KEY = 'workbench.view.1';
const viewSchema = z.object({ symbol: z.enum(SYMBOLS), timeframe: z.enum(TIMEFRAMES) });

export type MarketStore = ReturnType<typeof createMarketStore>;

export function createMarketStore(state: Cell<MarketState>, api: Api, memory?: Memory) {
  let latest: Promise<Candle[]> | undefined;
  patch(
    state,
    viewSchema.safeParse(Object.fromEntries(new URLSearchParams(memory?.getItem(MEMORY_KEY) ?? ''))).data ?? {},
  );

  /** Switches at once. Resolves when the candles have come, and rejects if they do not. */
  async function show(view: { symbol?: Ticker; timeframe?: Timeframe } = {}): Promise<void> {
    const { symbol = state.get().symbol, timeframe = state.get().timeframe } = view;
    patch(state, { symbol, timeframe, candles: [], loading: true, error: undefined });
    memory?.setItem(MEMORY_KEY, String(new URLSearchParams({ symbol, timeframe })));
    const request = (latest = api.candles(symbol, timeframe));
    // An answer that a later switch has overtaken must not replace that switch's candles.
    const settle = (changes: Partial<MarketState>) =>
      request === latest && patch(state, { ...changes, loading: false });
    try {
      const [candles, quotes] = await Promise.all([request, api.quotes()]);
      settle({ candles, quotes });
    } catch (error) {
      settle({ error: (error as Error).message });
      throw error;
    }
  }

  return { state, show };
}
