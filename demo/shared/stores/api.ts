import type { BacktestParams, Job } from '../domain/backtest.js';
import type { ChartSettings, SavedChart } from '../domain/chart-settings.js';
import { FAULT_HEADER, type Fault } from '../domain/faults.js';
import type { Candle, Quote, Ticker, Timeframe } from '../domain/market.js';
import { t } from '../language/translate.js';
import type { Cell } from './cell.js';

/** The request may or may not have been carried out. A panel reads `outcome`, and reports the call as unknown. */
export class NoAnswerError extends Error {
  readonly outcome = 'unknown';
}

export interface ApiOptions {
  /** Called with a path such as `/api/quotes`. */
  fetch(path: string, init: RequestInit): Response | Promise<Response>;
  /** The switches that are on. The first request that one applies to turns it off. */
  faults: Cell<Fault[]>;
}

export type Api = ReturnType<typeof createApi>;

/** The backend. Every method rejects with a message that is fit to show. */
export function createApi({ fetch, faults }: ApiOptions) {
  function takeFaults(kinds: Fault[]): string {
    const taken = faults.get().filter((fault) => kinds.includes(fault));
    if (taken.length > 0) faults.set(faults.get().filter((fault) => !taken.includes(fault)));
    return taken.join(',');
  }

  async function request<T>(method: string, path: string, options: { body?: object; faults?: Fault[] } = {}) {
    const headers = { 'content-type': 'application/json', [FAULT_HEADER]: takeFaults(options.faults ?? []) };
    let response, answer;
    try {
      response = await fetch(`/api${path}`, { method, headers, body: JSON.stringify(options.body) });
      answer = await response.json();
    } catch (cause) {
      throw new (method === 'GET' ? Error : NoAnswerError)(t('The server did not answer.'), { cause });
    }
    if (!response.ok) throw new Error(t(answer.error));
    return answer as T;
  }

  return {
    /** `name` is null while the stand-in answers. */
    model: () => request<{ name: string | null; actionTools: boolean }>('GET', '/model'),
    quotes: () => request<Quote[]>('GET', '/quotes'),
    quote: (symbol: Ticker, date?: string) =>
      request<Quote>('GET', `/quotes/${symbol}${date ? `?${new URLSearchParams({ date })}` : ''}`),
    candles: (symbol: Ticker, timeframe: Timeframe) =>
      request<Candle[]>('GET', `/candles/${symbol}/${timeframe}`, { faults: ['slow-candles'] }),
    chart: (symbol: Ticker) => request<SavedChart>('GET', `/charts/${symbol}`),
    /** Answers once the saves that the server is working on have ended. */
    settledChart: (symbol: Ticker) => request<SavedChart>('GET', `/charts/${symbol}/settled`),
    saveChart: (symbol: Ticker, version: number, settings: ChartSettings) =>
      request<SavedChart>('PUT', `/charts/${symbol}`, {
        body: { version, settings },
        faults: ['slow-save', 'fail-save'],
      }),
    jobs: () => request<Job[]>('GET', '/backtests'),
    submitJob: (params: BacktestParams, key: string) =>
      request<Job>('POST', '/backtests', { body: { params, key }, faults: ['fail-backtest'] }),
    retryJob: (id: number) => request<Job>('POST', `/backtests/${id}/retry`, { faults: ['fail-backtest'] }),

    /** The job as it is now and after each change. Ends when the job does, or when the connection is lost. */
    async *watchJob(id: number): AsyncGenerator<Job> {
      const response = await fetch(`/api/backtests/${id}/events`, {});
      if (!response.ok) return;
      const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
      let rest = '';
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        const lines = (rest + chunk.value).split('\n');
        rest = lines.pop()!;
        for (const line of lines) yield JSON.parse(line);
      }
    },
  };
}
