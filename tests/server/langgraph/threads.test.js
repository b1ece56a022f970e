import { MemorySaver } from '@langchain/langgraph';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { seedEvents, Thread } from '../../../src/agent/thread.ts';
import { testAgent } from '../../support/agent.js';
import { AGENT_URL, remoteAgent, saying, testServer } from '../../support/server-loop.js';
import { threadApiSuite } from './thread-api-suite.js';

describe('on SQLite', () => threadApiSuite(() => SqliteSaver.fromConnString(':memory:')));
describe('in memory', () => threadApiSuite(() => new MemorySaver()));

it.each([
  ['deleteThread', undefined, '"threadId"'],
  ['deleteThread', { user: 'mei' }, '"threadId"'],
  ['deleteThread', { threadId: 'a' }, '"user"'],
  ['deleteThread', { user: { id: 1 }, threadId: 'a' }, '"user"'],
  ['audit', { userId: 'mei', threadId: 'a' }, '"user"'],
  ['listThreads', {}, '"user"'],
  ['deleteThreads', undefined, '"user"'],
  ['deleteThreads', { user: undefined, olderThanDays: 1 }, '"user"'],
  ['deleteThreads', { olderThanDays: NaN }, '"olderThanDays"'],
])('%s(%j) says what is missing', async (method, given, field) => {
  await expect(testServer({ authorize: () => 'mei' }).handler[method](given)).rejects.toThrow(`${field} must be`);
});

it('DELETE removes the caller’s own thread, and nobody else’s', async () => {
  const server = testServer({ authorize: ({ headers }) => headers.get('x-user'), turns: ['Hello.'] });
  await server.run(saying('Hi'), { 'x-user': 'mei' });
  const remove = async (user) =>
    (await server.fetch(`${AGENT_URL}?threadId=thread`, { method: 'DELETE', headers: { 'x-user': user } })).json();
  expect([await remove('tom'), await remove('mei')]).toEqual([{ deleted: false }, { deleted: true }]);
  expect(await server.handler.listThreads({ user: 'mei' })).toEqual([]);
});

it('a thread past the age limit is gone for its user, and a later request deletes the others', async () => {
  const server = testServer({ turns: ['One.', 'Two.', 'Three.'], maxThreadAgeDays: 30 });
  const client = remoteAgent(server);
  await client.send();
  await server.run(saying('Other'));
  vi.useFakeTimers({ toFake: ['Date', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  vi.advanceTimersByTime(31 * 86_400_000);
  expect((await client.send()).error.kind).toBe('unknown_thread');
  await expect.poll(() => Object.keys(server.checkpointer.storage)).toEqual([]);
});

it('messages that a thread was seeded with reach the model as they do in the page, once', async () => {
  const seeds = [
    { role: 'user', content: 'About order A7.' },
    { role: 'assistant', content: 'What about it?' },
  ];
  const thread = () => new Thread({ events: seedEvents(seeds) });
  const turns = ['One.', 'Two.'];
  const server = testServer({ turns });
  const inPage = testAgent({ turns, thread: thread() });
  for (const client of [inPage, remoteAgent(server, { thread: thread() })]) {
    await client.send('Refund it');
    await client.send('Thanks');
  }
  const said = ({ requests }) => requests[1].messages.slice(1).map(({ content }) => content.split('\n').at(-1));
  expect(said(server.model)).toEqual(['About order A7.', 'What about it?', 'Refund it', 'One.', 'Thanks']);
  expect(said(inPage.model)).toEqual(said(server.model));
});
