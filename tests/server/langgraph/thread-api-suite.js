// Listing and deleting, for each kind of checkpointer.
import { Annotation, END, START, StateGraph } from '@langchain/langgraph';
import { readFileSync } from 'node:fs';
import { expect, it, vi } from 'vitest';
import { countedTool, saying, testServer } from '../../support/server-loop.js';

const authorize = ({ headers }) => Number(headers.get('x-user'));
const RELEASED = JSON.parse(readFileSync(new URL('samples/checkpoints-1.json', import.meta.url), 'utf8'));

/** `create` resolves to an empty checkpointer. */
export function threadApiSuite(create) {
  async function setUp(options) {
    const server = testServer({ authorize, checkpointer: await create(), turns: Array(4).fill('Hello.'), ...options });
    const say = (user, threadId, text = 'Hi') => server.run({ threadId, ...saying(text, 'm') }, { 'x-user': user });
    const ids = async (user) => (await server.handler.listThreads({ user })).map(({ threadId }) => threadId).sort();
    return { server, agent: server.handler, say, ids };
  }

  it('deleting from a new database finds nothing', async () => {
    expect(await (await setUp()).agent.deleteThread({ user: 1, threadId: 'a' })).toBe(false);
  });

  it('lists and deletes the threads of a user whose id is a number', async () => {
    const { agent, say, ids } = await setUp();
    await Promise.all([say(1, 'a'), say(1, 'b', 'Long '.repeat(1000)), say(1, 'c'), say(2, 'a')]);
    expect([await ids(1), await ids('2')]).toEqual([['a', 'b', 'c'], ['a']]);
    expect(await agent.deleteThread({ user: 1, threadId: 'a' })).toBe(true);
    expect(await agent.deleteThreads({ user: 1 })).toBe(2);
    expect([await ids(1), await ids(2)]).toEqual([[], ['a']]);
  });

  it('deletes threads by when they were last used, and leaves another graph’s alone', async () => {
    const { server, agent, say, ids } = await setUp();
    const other = { configurable: { thread_id: 'report' } };
    const graph = new StateGraph(Annotation.Root({ n: Annotation() })).addEdge(START, END);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 10 * 86_400_000 });
    const old = [
      say(1, 'old'),
      say(1, 'used'),
      graph.compile({ checkpointer: server.checkpointer }).invoke({ n: 1 }, other),
    ];
    await Promise.all(old).finally(() => vi.useRealTimers());
    await server.run({ threadId: 'used', ...saying('Again') }, { 'x-user': 1 });
    expect(await agent.deleteThreads({ olderThanDays: 9 })).toBe(1);
    expect(await ids(1)).toEqual(['used']);
    expect(await server.checkpointer.getTuple(other)).toBeDefined();
  });

  it('a thread as version 0.1 stored it is listed, opens whole, goes on and is deleted', async () => {
    const pay = countedTool('pay', { confirm: true });
    const { server, agent, ids } = await setUp({ tools: [pay] });
    for (const { parent, checkpoint, metadata } of RELEASED) {
      const configurable = { thread_id: '["7","kept"]', checkpoint_ns: '', checkpoint_id: parent };
      await server.checkpointer.put({ configurable }, checkpoint, metadata, checkpoint.channel_versions);
    }
    expect(await ids(7)).toEqual(['kept']);
    const [{ id }] = await agent.audit({ user: 7, threadId: 'kept' });
    const resume = [{ interruptId: id, status: 'resolved', payload: { approved: true } }];
    await server.run({ threadId: 'kept', messages: [], resume }, { 'x-user': 7 });
    await server.run({ threadId: 'kept', ...saying('Thanks') }, { 'x-user': 7 });

    const { messages } = server.model.requests[1];
    expect(pay.runs).toHaveLength(1);
    expect(messages.map(({ role }) => role).join()).toBe('system,user,assistant,user,assistant,tool,assistant,user');
    expect(messages[1].content[1].image_url.url).toBe('data:image/png;base64,AAAA');
    expect(messages[2].content).toBe('一张发票。');
    expect([await agent.deleteThreads({ user: 7 }), await ids(7)]).toEqual([1, []]);
  });
}
