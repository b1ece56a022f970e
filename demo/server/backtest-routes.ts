import { Hono, type Context } from 'hono';
import { streamText } from 'hono/streaming';
import * as z from 'zod';
import { paramsSchema, type Job } from '../shared/domain/backtest.js';
import type { Db } from './database.js';
import { bodyOf, hasFault, refuse, type Wait } from './http.js';
import { createJobs } from './jobs.js';

const submitSchema = z.object({ key: z.string().min(1).max(200), params: paramsSchema });

export function backtestRoutes(db: Db, wait: Wait): Hono {
  const jobs = createJobs(db, wait);
  const jobOf = (context: Context): Job =>
    jobs.find(Number(context.req.param('id'))) ?? refuse(404, 'There is no such backtest.');

  return new Hono()
    .get('/', (context) => context.json(jobs.latest()))
    .post('/', async (context) => {
      const { key, params } = await bodyOf(context, submitSchema);
      return context.json(jobs.submit(key, params, hasFault(context, 'fail-backtest')), 202);
    })
    .post('/:id{\\d+}/retry', (context) => {
      const job = jobOf(context);
      if (job.status !== 'failed') refuse(409, `Backtest ${job.id} has not failed, so there is nothing to retry.`);
      return context.json(jobs.start(job, hasFault(context, 'fail-backtest')), 202);
    })
    .get('/:id{\\d+}/events', (context) => {
      const { id } = jobOf(context);
      return streamText(context, async (stream) => {
        for await (const job of jobs.watch(id)) await stream.writeln(JSON.stringify(job));
      });
    });
}
