import { describe, expect, test } from 'vitest';
import { recover } from '../../src/agent/recover.ts';
import { Thread } from '../../src/agent/thread.ts';
import { MessageList } from '../../src/session/message-list.ts';
import * as callCode from '../../src/session/call-code.ts';
import { replay } from '../../src/testing/index.ts';
import { add, listPort, toolResults } from '../support/agent.js';
import { AGENT_URL, countedTool, testServer } from '../support/server-loop.js';
import { LOOPS } from './loops.js';
import { testSession } from './support.js';

const ask = (input) => ({ calls: [{ tool: 'ask_user', input }] });
const WHICH = ask({ question: 'Which Alice?', options: ['Alice A', 'Alice B'] });
const FIELDS = [
  { name: 'count', type: 'number', required: true },
  { name: 'day', type: 'date' },
];
const receiptIn = ({ requests }) => toolResults(requests.at(-1)).at(-1).receipt;

async function asked(start, turns, settings) {
  const chat = start({ askUser: true, turns, ...settings });
  const result = chat.session.send('Go');
  return { ...chat, result, question: await chat.until((state) => state.question) };
}

describe.each(LOOPS)('with the loop %s', (_, start) => {
  test('Stop puts a half-typed answer in the draft', async () => {
    const { session, result, question } = await asked(start, [ask({ question: 'Why?' })]);
    session.noteTyped(question.id, 'Because');
    session.stop();
    await result;
    expect(session.state.draft.text).toBe('Because');
  });

  test.each([
    [WHICH, 'Alice C', 'Alice B'],
    [ask({ question: 'Which?', options: ['a', 'b'], multiple: true }), [], ['a', 'b']],
    [ask({ question: 'When?', fields: FIELDS }), { day: '2030-01-02' }, { count: 2, day: '2030-01-02' }],
    [ask({ question: 'Why?' }), true, 'Because'],
  ])(
    'an answer that fits reaches the model, and one that does not leaves the question open: %#',
    async (turn, wrong, answer) => {
      const { session, model, parts, result, question } = await asked(start, [turn, 'Thanks.'], {
        confirmWrites: true,
      });
      expect(question).toMatchObject({ type: 'input', question: turn.calls[0].input.question });
      expect(await session.answer(question.id, wrong)).not.toEqual([]);
      expect(session.state.question).toEqual(question);
      expect(await session.answer(question.id, answer)).toEqual([]);
      expect(await result).toEqual({ status: 'done', text: 'Thanks.' });
      expect(receiptIn(model)).toEqual({ status: 'done', result: { answer } });
      expect(parts('question')).toMatchObject([{ status: 'answered', answer }]);
      expect(parts('call')).toEqual([]);
    },
  );

  test('a typed message is the answer, and the same run goes on', async () => {
    const { session, model, result } = await asked(start, [WHICH, 'Thanks.']);
    expect(await session.send('the tall one')).toEqual({ status: 'done', text: 'Thanks.' });
    expect((await result).status).toBe('done');
    expect(receiptIn(model).result).toEqual({ answer: 'the tall one' });
    expect(session.events.filter(({ type }) => type === 'run-start')).toHaveLength(1);
  });

  test('after Skip or Stop, the model is told that no answer came', async () => {
    const { session, model, parts, until, result, question } = await asked(start, [WHICH, WHICH, 'Fine.']);
    await session.answer(question.id, false);
    await until((state) => state.question);
    expect(receiptIn(model).code).toBe('declined');
    session.stop();
    expect((await result).status).toBe('stopped');
    await session.send('Later');
    expect(receiptIn(model).code).toBe('cancelled');
    expect(parts('question').map(({ status }) => status)).toEqual(['skipped', 'cancelled']);
  });

  test.each([
    ['an answer', 'Alice B'],
    ['Skip', false],
  ])('calls that follow the question in its reply do not run after %s', async (_, answer) => {
    const { store, port } = listPort();
    const view = countedTool('show', { effect: 'view' });
    const calls = [add('before'), ...WHICH.calls, add('guess'), { target: 'list', action: 'count' }, { tool: 'show' }];
    const turns = [{ calls }, { calls: [add('after')] }, 'Done.'];
    const { session, model, parts, result, question } = await asked(start, turns, { ports: [port], tools: [view] });
    await session.answer(question.id, answer);
    expect((await result).text).toBe('Done.');
    expect([store.items, view.runs]).toEqual([['before', 'after'], []]);
    const skipped = { status: 'refused', code: 'skipped', message: expect.stringContaining('before the user could') };
    const receipts = toolResults(model.requests[1]).map(({ receipt }) => receipt);
    expect(receipts.slice(2)).toMatchObject([skipped, skipped, skipped]);
    const cards = parts('call').filter(({ reason }) => !reason?.includes('before you could answer'));
    expect(cards.map(({ status, input }) => `${input.word} ${status}`)).toEqual(['before done', 'after done']);
  });

  test('a second question in the same reply is asked too', async () => {
    const turns = [{ calls: [...WHICH.calls, ...ask({ question: 'Why?' }).calls] }, 'Thanks.'];
    const { session, model, until, result } = await asked(start, turns);
    void session.send('Alice B');
    await until((state) => state.question?.question === 'Why?');
    await session.send('Because');
    await result;
    expect(receiptIn(model).result).toEqual({ answer: 'Because' });
  });

  test('a number that is given as text reaches the model as a number', async () => {
    const turns = [ask({ question: 'When?', fields: FIELDS }), 'Thanks.'];
    const { session, model, result, question } = await asked(start, turns);
    await session.answer(question.id, { count: '2' });
    await result;
    expect(receiptIn(model).result).toEqual({ answer: { count: 2 } });
  });
});

test('our server does not run a tool of its own that follows the question', async () => {
  const mail = countedTool('mail');
  const server = testServer({ tools: [mail], turns: [{ calls: [...WHICH.calls, { tool: 'mail' }] }, 'Done.'] });
  const settings = { api: 'ag-ui', endpoint: AGENT_URL, fetch: server.fetch };
  const { session, result, question } = await asked(testSession, undefined, settings);
  await session.answer(question.id, 'Alice B');
  expect([(await result).text, mail.runs, receiptIn(server.model).code]).toEqual(['Done.', [], 'skipped']);
});

test('a reload leaves the question unanswered', async () => {
  const { session } = await asked(testSession, [WHICH]);
  const thread = new Thread({ events: JSON.parse(JSON.stringify(session.events)) });
  recover(thread);
  const list = new MessageList(
    thread,
    () => false,
    () => callCode,
  );
  expect(list.question).toBeUndefined();
  expect(list.messages[1].parts[0]).toMatchObject({ text: 'Which Alice?', status: 'cancelled' });
  expect([...thread.calls.values()][0].end.receipt).toMatchObject({ status: 'refused', code: 'cancelled' });
  session.stop();
});

test('a message with an image is sent as a message', async () => {
  const { session, model } = await asked(testSession, [WHICH, 'I see.']);
  await session.send({ text: 'This one', images: ['data:image/png;base64,AAAA'] });
  expect(JSON.stringify(model.requests.at(-1).messages.at(-1))).toMatch(/This one.*AAAA|AAAA.*This one/);
});

test("the tool is offered only when it is switched on, and never in place of the host's own", async () => {
  const own = countedTool('ask_user');
  const { session, model, settings } = testSession({ turns: ['A.', WHICH, 'B.'] });
  await session.send('Go');
  expect(JSON.stringify(model.requests[0].tools)).not.toContain('ask_user');
  Object.assign(settings, { askUser: true, tools: [own] });
  await session.send('Go');
  expect(own.runs).toHaveLength(1);
});

test('a malformed question goes back to the model', async () => {
  const { session, model } = testSession({ askUser: true, turns: [ask({ options: [1] }), 'Sorry.'] });
  await session.send('Go');
  expect(receiptIn(model).code).toBe('invalid_input');
});

test('replay leaves the question out', async () => {
  const { session } = await asked(testSession, [WHICH, { calls: [add('a')] }, 'Done.'], { ports: [listPort().port] });
  await session.send('A');
  expect(await replay(session.exportTrace(), { ports: [listPort().port], tools: [] })).toEqual({
    ok: true,
    calls: 1,
    skipped: 1,
  });
});
