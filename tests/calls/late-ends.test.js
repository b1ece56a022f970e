// Timeouts, pending work, and the rest of `Call`.
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { add, deferred, lastDigest, listPort, never, testAgent } from '../support/agent.js';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] }));
afterEach(() => void vi.useRealTimers());

/** Resolves once the first call's `run` has been called. */
async function start(run, { calls = [add('a')], action, ...options } = {}) {
  const started = deferred();
  const list = listPort({ add: { run: (_, call) => (started.resolve(call), run(call)), ...action } });
  const setup = testAgent({ ports: [list.port], turns: [{ calls }, 'Ok.'], ...options });
  const result = setup.send();
  /** What the next request tells the model of earlier calls. */
  async function updates() {
    setup.model.push('Ok.');
    await setup.send();
    return lastDigest(setup.model.requests.at(-1))?.updates;
  }
  return { ...list, ...setup, result, updates, call: await started.promise };
}

test.each([
  [undefined, 30_000],
  [500, 500],
])('with timeout %s, an action is unknown after %i ms', async (timeout, ms) => {
  const { outcomes, call, result } = await start(never, { action: { timeout }, calls: [add('a'), add('b')] });
  await vi.advanceTimersByTimeAsync(ms - 1);
  expect([outcomes(), call.signal.aborted]).toEqual([[], false]);
  await vi.advanceTimersByTimeAsync(1);
  expect((await result).status).toBe('done');
  expect([outcomes(), call.signal.reason.name]).toEqual([['timeout', 'skipped'], 'TimeoutError']);
});

test.each([
  ['resolve', { status: 'done', result: 'late' }],
  ['reject', { status: 'failed', message: expect.stringContaining('"late"') }],
])('a timed-out save that ends later (%s) reaches the log at once and the model once', async (end, receipt) => {
  const save = deferred();
  const { next, result, updates, model } = await start(() => save.promise);
  await vi.advanceTimersByTimeAsync(30_000);
  await result;
  save[end]('late');
  expect(await next('late-end')).toMatchObject({ receipt, state: { items: [] } });
  const call = model.requests[1].messages.at(-1).tool_call_id;
  expect(await updates()).toMatchObject([{ event: 'ended', call, action: 'add', receipt }]);
  expect(await updates()).toBeUndefined();
});

test('a request that gives up because it was aborted stays unknown', async () => {
  const run = ({ signal }) => new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
  const { agent, result, outcomes, updates } = await start(run);
  agent.stop();
  await result;
  expect([outcomes(), await updates()]).toEqual([['stopped'], undefined]);
});

test('a host can say that it does not know', async () => {
  const { result, results } = await start(() => Promise.reject({ message: 'No answer', outcome: 'unknown' }));
  await result;
  expect(results()[0].receipt).toEqual({ status: 'unknown', message: expect.stringContaining('"No answer"') });
});

test.each([[undefined], [null], ['text'], [Object.create(null)], [{ n: 1n }]])(
  'throwing %o is a failure',
  async (error) => {
    const { result, outcomes } = await start(() => Promise.reject(error));
    await result;
    expect(outcomes()).toEqual(['failed']);
  },
);

test.each([
  ['resolve', 'done'],
  ['reject', 'failed'],
])('follow-up work that ends within two seconds (%s) decides the receipt', async (end, status) => {
  const work = deferred();
  const { outcomes, result, events } = await start((call) => call.pending('Loading', work.promise));
  await vi.advanceTimersByTimeAsync(1999);
  work[end]();
  await result;
  expect([outcomes(), events('late-end')]).toEqual([[status], []]);
});

test('longer work is pending, later writes go on, and it is done only when all of it is', async () => {
  const [candles, volume] = [deferred(), deferred()];
  const run = (call) => (call.pending('Candles', candles.promise), call.pending('Volume', volume.promise), 7);
  const tools = [{ name: 'submit', description: 'Submit.', run() {} }];
  const { results, result, events, next } = await start(run, { tools, calls: [add('a'), { tool: 'submit' }] });
  await vi.advanceTimersByTimeAsync(2000);
  await result;
  expect(results().map(({ receipt }) => receipt)).toEqual([
    { status: 'pending', result: 7, message: expect.stringContaining('Candles, Volume') },
    { status: 'done' },
  ]);
  candles.resolve();
  await vi.advanceTimersByTimeAsync(0);
  expect(events('late-end')).toEqual([]);
  volume.resolve();
  expect((await next('late-end')).receipt).toEqual({ status: 'done', result: 7 });
});

test('an edit made during pending work is a conflict for the next write', async () => {
  const run = (call) => call.pending('Loading', never());
  const { edit, outcomes, result } = await start(run, { calls: [add('a'), add('b')] });
  await vi.advanceTimersByTimeAsync(1000);
  edit(['mine']);
  await vi.advanceTimersByTimeAsync(1000);
  await result;
  expect(outcomes()).toEqual(['pending', 'conflict']);
});

test('progress reaches the watcher', async () => {
  const watcher = { onProgress: vi.fn() };
  const { call, result } = await start((call) => call.progress('Saving…'), { watcher });
  await result;
  expect(watcher.onProgress.mock.calls).toEqual([[call.id, 'Saving…']]);
});

test('waitFor ends when the port is mounted, and the next request shows it', async () => {
  const { page, outcomes, result, model } = await start((call) => call.waitFor('form'));
  await vi.advanceTimersByTimeAsync(1000);
  expect(outcomes()).toEqual([]);
  page.mount(listPort({ name: 'form' }).port);
  await vi.advanceTimersByTimeAsync(50);
  await result;
  expect(outcomes()).toEqual(['done']);
  expect(lastDigest(model.requests[1]).targets).toMatchObject([{ name: 'form', state: { items: [] } }]);
});

test('waitFor for a port that never comes times out, and leaves no timer', async () => {
  const { outcomes, result, events } = await start((call) => call.waitFor('form'));
  await vi.advanceTimersByTimeAsync(30_100);
  await result;
  expect([outcomes(), events('late-end'), vi.getTimerCount()]).toEqual([['timeout'], [], 0]);
});

test('when the user opens another thread during a save, the receipt lands in the old thread only', async () => {
  const old = await start(() => new Promise((resolve) => setTimeout(resolve, 2000)));
  old.agent.stop({ finishAction: true });
  const other = testAgent({ page: old.page, turns: ['Hello.'] });
  await other.send('hi');
  await vi.advanceTimersByTimeAsync(2000);
  expect((await old.result).status).toBe('stopped');
  expect([old.outcomes(), other.outcomes(), old.model.requests.length]).toEqual([['done'], [], 1]);
});
