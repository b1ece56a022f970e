import { EventEmitter, on } from 'node:events';
import type { BacktestParams, Job, JobProgress } from '../shared/domain/backtest.js';
import { crossover } from './crossover.js';
import type { Db } from './database.js';
import type { Wait } from './http.js';
import { candlesOf } from './prices.js';

/** The sums take milliseconds. A pause at every tenth of the way gives the progress time to be seen. */
const PAUSE = 300;
const STARTED: JobProgress = { status: 'running', percent: 0 };
const INTERRUPTED: JobProgress = { status: 'failed', error: 'The server stopped while this backtest was running.' };

interface Row {
  id: number;
  key: string;
  params: string;
  progress: string;
}

const toJob = ({ id, key, params, progress }: Row): Job => ({
  id,
  key,
  params: JSON.parse(params),
  ...JSON.parse(progress),
});

/** Runs backtests in the background, and keeps each one's state in the database. */
export function createJobs(db: Db, wait: Wait) {
  const changes = new EventEmitter().setMaxListeners(0);
  const select = (clause: string, ...values: unknown[]): Job[] =>
    (db.prepare(`SELECT * FROM backtests ${clause}`).all(values) as Row[]).map(toJob);
  const find = (id: number): Job | undefined => select('WHERE id = ?', id)[0];

  function update(id: number, progress: JobProgress): void {
    db.prepare('UPDATE backtests SET progress = ? WHERE id = ?').run(JSON.stringify(progress), id);
    changes.emit(String(id), find(id));
  }

  async function compute({ id, params }: Job, failHalfway: boolean): Promise<JobProgress> {
    const days = crossover(candlesOf(params.symbol, '1d'), params);
    for (let reported = 0; ;) {
      const { done, value } = days.next();
      if (done) return { status: 'done', result: value };
      const percent = Math.floor(value * 10) * 10;
      if (percent === reported) continue;
      await wait(PAUSE);
      if (failHalfway && percent > 50) throw new Error('The backtest broke off halfway, as the switch asked.');
      update(id, { status: 'running', percent: (reported = percent) });
    }
  }

  function start(job: Job, failHalfway: boolean): Job {
    update(job.id, STARTED);
    void compute(job, failHalfway)
      .catch((error): JobProgress => ({ status: 'failed', error: error.message }))
      .then((end) => update(job.id, end));
    return find(job.id)!;
  }

  for (const { id } of select("WHERE progress ->> 'status' = 'running'")) update(id, INTERRUPTED);

  return {
    find,
    start,
    latest: (): Job[] => select('ORDER BY id DESC LIMIT 50'),

    /** A key that has been sent before gives its job back, and starts nothing. */
    submit(key: string, params: BacktestParams, failHalfway: boolean): Job {
      const { changes: added } = db
        .prepare('INSERT OR IGNORE INTO backtests (key, params, progress) VALUES (?, ?, ?)')
        .run(key, JSON.stringify(params), JSON.stringify(STARTED));
      const job = select('WHERE key = ?', key)[0]!;
      return added ? start(job, failHalfway) : job;
    },

    /** The job now and after each change, until it ends. */
    async *watch(id: number): AsyncGenerator<Job> {
      const later = on(changes, String(id));
      try {
        let job = find(id)!;
        for (; job.status === 'running'; [job] = (await later.next()).value) yield job;
        yield job;
      } finally {
        await later.return?.();
      }
    },
  };
}
