import type { BacktestParams, Job } from '../domain/backtest.js';
import { t } from '../language/translate.js';
import { NoAnswerError, type Api } from './api.js';
import { patch, type Cell } from './cell.js';

export interface JobsState {
  /** Newest first. */
  jobs: Job[];
  error?: string;
}

export const INITIAL_JOBS: JobsState = { jobs: [] };

const RECONNECTS = 30;
const RECONNECT_DELAY = 1000;

/** The server has taken the job. `finished` resolves when it is done, and rejects if it fails. */
export interface StartedJob {
  id: number;
  finished: Promise<void>;
}

export type JobsStore = ReturnType<typeof createJobsStore>;

/** Backtests run on the server. The page subscribes to each that is running, whoever started it. */
export function createJobsStore(state: Cell<JobsState>, api: Api) {
  function put(job: Job): void {
    const others = state.get().jobs.filter(({ id }) => id !== job.id);
    patch(state, { jobs: [job, ...others].sort((a, b) => b.id - a.id) });
  }

  function report(error: Error): never {
    patch(state, { error: error.message });
    throw error;
  }

  async function untilEnd(id: number): Promise<Job> {
    for (let attempt = 0; attempt <= RECONNECTS; attempt++) {
      try {
        for await (const job of api.watchJob(id)) {
          put(job);
          if (job.status !== 'running') return job;
        }
      } catch {
        // The job goes on without this page. The next subscription starts with where it has got to.
      }
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_DELAY));
    }
    return report(new NoAnswerError(t(`Lost touch with backtest ${id}. Reload the page to see how it ended.`)));
  }

  function follow(job: Job): StartedJob {
    put(job);
    const finished = (job.status === 'running' ? untilEnd(job.id) : Promise.resolve(job)).then((ended) => {
      if (ended.status === 'failed') throw new Error(t(ended.error));
    });
    // The failure is in the state, so a caller need not listen.
    finished.catch(() => {});
    return { id: job.id, finished };
  }

  function start(request: Promise<Job>): Promise<StartedJob> {
    patch(state, { error: undefined });
    return request.then(follow, report);
  }

  /** The keys of the backtests that were submitted by hand and are not known to have ended, by their values. */
  const openKeys = new Map<string, string>();

  function submitByHand(params: BacktestParams): Promise<StartedJob> {
    const values = JSON.stringify(params);
    if (!openKeys.has(values)) openKeys.set(values, crypto.randomUUID());
    const started = start(api.submitJob(params, openKeys.get(values)!));
    const close = (error?: unknown) => error instanceof NoAnswerError || openKeys.delete(values);
    started.then(({ finished }) => finished).then(close, close);
    return started;
  }

  return {
    state,
    load: () => api.jobs().then((jobs) => jobs.forEach(follow), report),
    /** Sending the same `key` again gives the same job. With no key, so does sending the values of a running one. */
    submit: (params: BacktestParams, key?: string) => (key ? start(api.submitJob(params, key)) : submitByHand(params)),
    retry: (id: number) => start(api.retryJob(id)),
  };
}
