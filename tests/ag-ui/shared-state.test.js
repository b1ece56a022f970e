import { expect, it } from 'vitest';
import { LogLimit } from '../../src/agent/log-limit.ts';
import { Thread } from '../../src/agent/thread.ts';
import { END, ERROR, OK, scriptedSession } from './scripted-server.js';

const snapshot = (value) => ({ type: 'STATE_SNAPSHOT', snapshot: value });
const replace = (path, value) => ({ type: 'STATE_DELTA', delta: [{ op: 'replace', path, value }] });

/** Resolves once the session's shared state passes `check`. */
const until = (session, check) =>
  new Promise((resolve) => {
    const look = () => check(session.state.sharedState) && resolve();
    session.subscribe(look);
    look();
  });

it('sends a copy of what the host set, and logs each side’s change once', async () => {
  const { session, inputs } = scriptedSession([replace('/step', 1), replace('/step', 2), ...OK()], OK);
  const state = { step: 0 };
  void session.setSharedState(state);
  state.step = 9;
  await session.send('Go');
  await session.send('Next');
  expect(inputs.map((input) => input.state)).toEqual([{ step: 0 }, { step: 2 }]);
  expect(session.events.filter(({ type }) => type === 'shared-state')).toMatchObject([
    { by: 'host', value: { step: 0 } },
    { by: 'server', value: { step: 2 } },
  ]);
});

it('shows the server’s changes as they stream, and keeps the fields that the host sets meanwhile', async () => {
  async function hostEdits() {
    await until(session, ({ step }) => step === 1);
    await session.setSharedState({ step: 1, city: 'Rome' });
  }
  const stale = { city: 'Paris', note: 'old' };
  const { session } = scriptedSession([
    snapshot({ ...stale, step: 1 }),
    hostEdits,
    snapshot({ ...stale, step: 2 }),
    replace('/step', 3),
    END,
  ]);
  await session.send('Go');
  expect(session.state.sharedState).toEqual({ step: 3, city: 'Rome' });
});

it.each([null, 0, ['a']])('keeps %j, also from a run that failed and after a reload', async (value) => {
  const { session } = scriptedSession([snapshot(value), ERROR], OK);
  await session.send('Go');
  await session.retry();
  expect(new Thread({ events: JSON.parse(JSON.stringify(session.events)) }).sharedState).toEqual(value);
});

it('opens the state of a thread of format 1', () => {
  const events = [{ step: 1 }, null].map((state) => ({ type: 'remote', end: { interrupts: [], state }, at: 0 }));
  expect(new Thread({ events: events.slice(0, 1) }).sharedState).toEqual({ step: 1 });
  expect(new Thread({ events }).sharedState).toBe(null);
});

it('is cut from a full log, except for its newest value', () => {
  const thread = new Thread();
  for (const letter of 'ab') thread.append({ type: 'shared-state', by: 'server', value: letter.repeat(5000) });
  new LogLimit(thread, 1000).enforce();
  expect(thread.events[0].value.length).toBeLessThan(1000);
  expect(thread.events[1].value).toBe('b'.repeat(5000));
});

it('belongs to one thread, and must be JSON', async () => {
  const { session } = scriptedSession();
  await session.setSharedState({ step: 1 });
  await expect(session.setSharedState()).rejects.toThrow('must be JSON');
  expect(session.state.sharedState).toEqual({ step: 1 });
  await session.newThread();
  expect(session.state.sharedState).toEqual({});
});
