import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'libsql';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../demo/server/database.ts';
import { modelFrom } from '../../demo/server/model.ts';
import { labels, openStores, testBackend } from './node-workbench.js';

const params = { symbol: 'ACME', fastPeriod: 10, slowPeriod: 30, capital: 1000, from: '2024-01-01', to: '2024-12-31' };

function databaseFile(sql) {
  const folder = mkdtempSync(join(tmpdir(), 'agent-panel-demo-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'workbench.db');
  const db = new Database(file);
  db.exec(sql);
  db.close();
  return file;
}

describe('the database', () => {
  it('opens format 1, and fails the job that was running so that it can be retried', async () => {
    const db = openDatabase(databaseFile(readFileSync(new URL('samples/workbench-1.sql', import.meta.url), 'utf8')));
    const { api, chart, jobs, stored } = await openStores({ backend: testBackend({ db }) });
    await chart.addIndicator({ type: 'rsi', period: 14 });
    expect([labels(await stored()), (await stored()).drawings.length]).toEqual(['EMA 50, RSI 14', 2]);
    expect(await api.jobs()).toMatchObject([
      { id: 2, status: 'failed', error: expect.stringContaining('server stopped') },
      { id: 1, status: 'done', result: { finalEquity: 1010 } },
    ]);
    await (
      await jobs.retry(2)
    ).finished;
    expect((await api.jobs())[0].status).toBe('done');
  });

  it('refuses a newer format', () => {
    expect(() => openDatabase(databaseFile('PRAGMA user_version = 2'))).toThrow('newer demo');
  });
});

describe('backtests', () => {
  it('run once for one key', async () => {
    const { api } = await openStores();
    await Promise.all([api.submitJob(params, 'same'), api.submitJob(params, 'same')]);
    expect(await api.jobs()).toHaveLength(1);
  });

  it('run once when the same values are submitted by hand while they run, and again afterwards', async () => {
    const { api, jobs } = await openStores();
    const started = await Promise.all([jobs.submit(params), jobs.submit(params)]);
    await Promise.all(started.map(({ finished }) => finished));
    expect(await api.jobs()).toHaveLength(1);
    expect((await jobs.submit(params)).id).toBe(2);
  });

  it('report their progress to the page, and are retried only if they failed', async () => {
    const { jobs, cells } = await openStores({ backend: testBackend({ wait: () => new Promise(setImmediate) }) });
    const seen = new Set();
    cells.jobs.watch(({ jobs: [job] }) => job && seen.add(job.percent ?? job.status));
    await (
      await jobs.submit(params)
    ).finished;
    expect([...seen]).toEqual([0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 'done']);
    await expect(jobs.retry(1)).rejects.toThrow('has not failed');
  });
});

describe('bad requests', () => {
  const json = { 'content-type': 'application/json' };
  const save = (settings) => JSON.stringify({ version: 0, settings: { indicators: [], drawings: [], ...settings } });
  it.each([
    ['GET', '/charts/NOPE', undefined, 404, 'no such symbol'],
    ['GET', '/candles/ACME/5m', undefined, 400, '1w'],
    ['GET', '/quotes/ACME?date=2024-02-30', undefined, 400, 'real day'],
    ['GET', '/quotes/ACME?date=1999-01-01', undefined, 400, 'Prices begin'],
    ['PUT', '/charts/ACME', '{', 400, 'not valid JSON'],
    ['PUT', '/charts/ACME', save({ indicators: [{ type: 'ema', period: 0 }] }), 400, 'from 2 to 200'],
    ['PUT', '/charts/ACME', save({ drawings: [{ id: 'x'.repeat(70_000) }] }), 413, '64 kB'],
    ['POST', '/backtests', JSON.stringify({ key: 'a', params: { ...params, slowPeriod: 5 } }), 400, 'longer than'],
    ['POST', '/backtests/9/retry', undefined, 404, 'no such backtest'],
  ])('%s %s', async (method, path, body, status, cause) => {
    const response = await testBackend().request(`/api${path}`, { method, body, headers: json });
    expect([response.status, (await response.json()).error]).toEqual([status, expect.stringContaining(cause)]);
  });

  it('needs a write to say that it is JSON', async () => {
    expect((await testBackend().request('/api/charts/ACME', { method: 'PUT', body: save() })).status).toBe(415);
  });
});

describe('the choice of model', () => {
  it('takes a key alone, or an address alone', () => {
    expect(modelFrom({ OPENAI_API_KEY: 'k', OPENAI_MODEL: ' m\r' }).provider).toEqual({
      upstream: 'https://api.openai.com/v1',
      apiKey: 'k',
      model: 'm',
    });
    expect(modelFrom({ OPENAI_BASE_URL: 'http://model.test/v1', OPENAI_MODEL: 'm' }).provider).toEqual({
      upstream: 'http://model.test/v1',
      model: 'm',
    });
  });

  it('offers actions as functions when asked, except to the stand-in', () => {
    const local = { OPENAI_BASE_URL: 'http://model.test/v1', OPENAI_MODEL: 'm' };
    const chosen = [local, { ...local, ACTION_TOOLS: '1\r' }, { ACTION_TOOLS: '1' }].map(modelFrom);
    expect(chosen.map(({ actionTools }) => actionTools)).toEqual([false, true, false]);
    expect(() => modelFrom({ ...local, ACTION_TOOLS: 'yes' })).toThrow('Set it to 1 or 0');
  });

  it('uses the stand-in only when nothing is set', () => {
    expect(modelFrom({ OPENAI_API_KEY: '' }).name).toBeNull();
    expect(() => modelFrom({ OPENAI_API_KEY: 'k' })).toThrow('Set OPENAI_MODEL');
    expect(() => modelFrom({ OPENAI_MODEL: 'm' })).toThrow('neither OPENAI_API_KEY nor OPENAI_BASE_URL');
  });
});
