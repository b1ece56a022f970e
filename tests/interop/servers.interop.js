// The session against real AG-UI servers from PyPI and npm. Only their model is a script.
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { createSession } from '../../src/session/index.ts';
import { checkEvents } from '../../src/storage/event-schema.ts';
import { scriptedModel } from '../../src/testing/index.ts';
import { add, listPort } from '../support/agent.js';
import { startServers } from './servers.js';

let servers;
beforeAll(() => (servers = startServers()).ready.then(() => {}));
afterAll(() => servers.stop());

/** `place` is a server's name and a path on it. */
function talk(place, ...turns) {
  const [name, path] = place.split('/');
  const { store, port } = listPort();
  const model = scriptedModel(turns);
  Object.assign(servers, { model, ran: [] });
  const settings = { api: 'ag-ui', endpoint: `${servers.urls[name]}/${path}`, ports: [port] };
  const session = createSession(settings);
  onTestFinished(() => checkEvents(JSON.parse(JSON.stringify(session.events))));
  const parts = () => session.state.messages.flatMap((message) => message.parts);
  const cards = () => parts().filter(({ type }) => type === 'call');
  return {
    session,
    settings,
    store,
    model,
    cards,
    statuses: () => cards().map(({ receipt, status }) => receipt?.code ?? status),
    texts: () => parts().flatMap(({ type, text, flaw }) => (type === 'text' ? (flaw ?? text) : [])),
    /** What the model was last sent, as text. */
    heard: () => JSON.stringify(model.requests.at(-1).messages),
    /** Resolves to the next question. Rejects if the run ends first. */
    question: () =>
      new Promise((resolve, reject) =>
        session.onEvent((event) => {
          if (event.type === 'approval-request') resolve(session.state.question);
          if (event.type === 'run-end') reject(new Error(`The run ended with no question: ${JSON.stringify(event)}`));
        }),
      ),
    /** Approves the payments of these amounts, and declines any other. */
    approveOnly: (...amounts) =>
      session.onEvent(({ type, call, input }) => {
        if (type === 'approval-request') session.answer(call, amounts.includes(input.amount));
      }),
  };
}

const calls = (...list) => ({ calls: list });
const pay = (amount) => ({ tool: 'pay', input: { amount } });

describe.each(['langgraph/agent', 'pydantic/agent', 'mastra/agent'])('%s', (place) => {
  it('forgets the turns that an edit drops, and hears of the call that remains', async () => {
    const turns = ['Hello.', calls(add('milk'), { tool: 'ring' }), 'Old reply.', 'New reply.', 'Bye.'];
    const { session, settings, store, heard } = talk(place, ...turns);
    settings.tools = [{ name: 'ring', description: 'Rings a bell.', run() {} }];
    session.subscribe(() => session.state.question && session.answer(session.state.question.id, true));
    await session.send('Hi');
    await session.send('Before');
    expect((await session.edit(session.state.messages[2].id, 'After')).text).toBe('New reply.');
    await session.send('Thanks');
    expect(store.items).toEqual([]);
    expect(heard()).toMatch(/Hello\..*not undone.*ring.*After.*New reply\..*Thanks/);
    expect(heard()).not.toMatch(/Before|Old reply|milk/);
  });

  it('asks the user through the page, and hears the answer', async () => {
    const ask = { tool: 'ask_user', input: { question: 'Which?', options: ['Tea', 'Milk'] } };
    const { session, settings, question, heard } = talk(place, calls(ask), 'Thanks.');
    settings.askUser = true;
    const result = session.send('Go');
    await question();
    await session.send('Coffee');
    expect((await result).text).toBe('Thanks.');
    expect(heard()).toContain(String.raw`\"answer\":\"Coffee\"`);
  });

  it('runs a page action once, and hears its receipt', async () => {
    const { session, store, statuses, texts, heard } = talk(place, calls(add('milk')), 'Added.', 'Bye.');
    expect(await session.send('Add milk')).toEqual({ status: 'done', text: 'Added.' });
    expect(heard()).toContain(String.raw`\"status\":\"done\"`);
    await session.send('Thanks');
    expect([store.items, statuses()]).toEqual([['milk'], ['done']]);
    expect(texts()).toEqual(['Add milk', 'Added.', 'Thanks', 'Bye.']);
  });

  it('shows its own tool with the result, and claims no more', async () => {
    const { session, cards } = talk(place, calls({ tool: 'look_up', input: { word: 'tea' } }), 'Found.');
    expect(await session.send('Look')).toEqual({ status: 'done', text: 'Found.' });
    expect(cards()).toMatchObject([{ status: 'answered', subject: { name: 'look_up' }, result: 'found tea' }]);
    expect(servers.ran).toEqual(['found tea']);
  });

  it('shows a tool that throws as failed', async () => {
    const { session, cards } = talk(place, calls({ tool: 'crash' }), 'It failed.');
    expect(await session.send('Go')).toEqual({ status: 'done', text: 'It failed.' });
    expect(cards()).toMatchObject([{ status: 'failed', reason: expect.stringContaining('The ledger is closed.') }]);
  });

  it('fails the run when its model fails, and goes on with Retry', async () => {
    const refusal = Response.json({ error: { message: 'No such model.' } }, { status: 400 });
    const { session, store } = talk(place, calls(add('milk')), refusal, 'Added.');
    expect((await session.send('Add milk')).status).toBe('failed');
    expect(await session.retry()).toEqual({ status: 'done', text: 'Added.' });
    expect(store.items).toEqual(['milk']);
  });
});

describe.each([
  // A question from within a LangGraph tool names no call, so it has a card of its own, after the tool's.
  ['langgraph/agent', ['answered']],
  ['langgraph/outcome', ['answered']],
  ['langgraph/middleware', []],
  ['pydantic/agent', []],
  ['mastra/agent', []],
  ['mastra/suspend', []],
])('a question from %s', (place, cardsBefore) => {
  it('shows what is asked, and runs the action once after Approve', async () => {
    const { session, question, statuses, texts } = talk(place, calls(pay(70)), 'Paid.', 'Bye.');
    const result = session.send('Pay');
    const { id, input } = await question();
    expect([input, servers.ran]).toEqual([{ amount: 70 }, []]);
    session.answer(id, true);
    expect(statuses().at(-1)).toBe('running');
    expect(await result).toEqual({ status: 'done', text: 'Paid.' });
    await session.send('Thanks');
    expect([servers.ran, statuses()]).toEqual([['paid 70'], [...cardsBefore, 'answered']]);
    expect(texts()).toEqual(['Pay', 'Paid.', 'Thanks', 'Bye.']);
  });

  it('does not run the action after Decline', async () => {
    const { session, approveOnly, statuses, texts } = talk(place, calls(pay(70)), 'OK.', 'OK.');
    approveOnly();
    expect((await session.send('Pay')).status).toBe('done');
    expect(await session.send('Thanks')).toEqual({ status: 'done', text: 'OK.' });
    expect([servers.ran, statuses()]).toEqual([[], [...cardsBefore, 'declined']]);
    expect(texts()).not.toContain('empty');
  });

  it.each([
    ['Stop', (session) => session.stop()],
    ['a new message', () => {}],
  ])('does not run the action after %s, and the next message is answered', async (_, leave) => {
    const reply = ({ messages }) => (JSON.stringify(messages).includes('Never mind') ? 'Fine.' : 'Not paid.');
    const { session, question, texts } = talk(place, calls(pay(70)), reply, reply);
    void session.send('Pay');
    await question();
    leave(session);
    expect(await session.send('Never mind')).toEqual({ status: 'done', text: 'Fine.' });
    expect(servers.ran).toEqual([]);
    expect(texts().filter((text) => text !== 'Not paid.')).toEqual(['Pay', 'Never mind', 'Fine.']);
  });

  // A declined Mastra tool that suspended itself ends the turn, so the declined one comes last.
  it('runs only the approved one of two actions', async () => {
    const { session, approveOnly, statuses } = talk(place, calls(pay(1), pay(2)), 'One paid.');
    approveOnly(1);
    expect((await session.send('Pay both')).status).toBe('done');
    expect(servers.ran).toEqual(['paid 1']);
    expect(statuses().filter((status) => status === 'declined')).toHaveLength(1);
  });
});

it('shares state with a LangGraph graph in both directions', async () => {
  const { session, heard } = talk('langgraph/agent', 'Sunny.');
  await session.setSharedState({ city: 'Paris' });
  await session.send('Weather?');
  expect(heard()).toContain('City: Paris');
  expect(session.state.sharedState.city).toBe('PARIS');
});
