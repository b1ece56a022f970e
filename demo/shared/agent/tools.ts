import type { Card } from 'agent-panel';
import { defineTool, type Call, type Tool } from 'agent-panel/port';
import * as z from 'zod';
import { paramsLabel, paramsSchema, type Job } from '../domain/backtest.js';
import { SYMBOLS } from '../domain/market.js';
import { t } from '../language/translate.js';
import type { Api } from '../stores/api.js';
import type { ChartStore } from '../stores/chart-store.js';
import type { JobsStore, StartedJob } from '../stores/jobs-store.js';

/** Each page mounts the port of the same name. */
export const PAGES = ['chart', 'backtest'] as const;
export type Page = (typeof PAGES)[number];

export interface ToolOptions {
  api: Api;
  chart: ChartStore;
  jobs: JobsStore;
  /** The host's router. */
  goTo(page: Page): unknown;
}

function running({ id, finished }: StartedJob, call: Call): { id: number } {
  call.pending(t('Running the backtest'), finished);
  return { id };
}

/** A job without what only the page needs. */
function forModel({ key, ...job }: Job) {
  if (job.status !== 'done') return job;
  const { equity, ...result } = job.result;
  return { ...job, result };
}

export function createTools({ api, chart, jobs, goTo }: ToolOptions): Tool[] {
  return [
    defineTool({
      name: 'navigate',
      title: t('Open a page'),
      description:
        'Open the chart, optionally of another symbol, or the backtest form. The result shows its target, with a new id.',
      input: z.object({ page: z.enum(PAGES), symbol: z.enum(SYMBOLS).optional().describe('For the chart only.') }),
      effect: 'view',
      async run({ page, symbol }, call) {
        if (page === 'chart' && symbol && symbol !== chart.market.get().symbol) await chart.open(symbol);
        await goTo(page);
        await call.waitFor(page);
      },
    }),
    defineTool({
      name: 'getPrice',
      title: t('Look up a price'),
      description: 'The prices of a symbol on its last trading day, or on the last one up to a date.',
      input: z.object({ symbol: z.enum(SYMBOLS), date: z.string().optional().describe('YYYY-MM-DD') }),
      readOnly: true,
      run: ({ symbol, date }) => api.quote(symbol, date),
    }),
    defineTool({
      name: 'submitBacktest',
      title: t('Run a backtest'),
      description:
        'Run a backtest on the server. Fill in the backtest form first, and send the same values. It is done once the backtest has finished; listBacktests has its figures.',
      // The values are the input, and not read from the form, so that what runs is what the user approved.
      input: paramsSchema,
      confirm: (params) => t(`Run a backtest of ${paramsLabel(params)}?`),
      run: async (params, call) => running(await jobs.submit(params, call.id), call),
    }),
    defineTool({
      name: 'retryBacktest',
      title: t('Retry a backtest'),
      description: 'Run a failed backtest again.',
      input: z.object({ id: z.int().positive() }),
      run: async ({ id }, call) => running(await jobs.retry(id), call),
    }),
    defineTool({
      name: 'listBacktests',
      title: t('Look up backtests'),
      description: 'The latest backtests, newest first, with their status and results.',
      readOnly: true,
      run: async () => (await api.jobs()).slice(0, 5).map(forModel),
    }),
  ];
}

/**
 * The job that a call started. A new one is found by its key, which is known before the call has a result. A failed
 * call has none to show: its card gives the reason already, and a later run of the job is not that call's.
 */
export function jobOfCard(jobs: Job[], { id, status, result }: Card): Job | undefined {
  if (status === 'failed') return;
  return jobs.find((job) => job.key === id || job.id === (result as { id?: number } | undefined)?.id);
}
