// How each kind of server's question is shown and answered. tests/interop puts the same to the real servers.
import { describe, expect, it } from 'vitest';
import { call, END, ERROR, interrupt, OK, result, scriptedSession, text } from './scripted-server.js';

const onInterrupt = (value, id, more) => ({
  type: 'CUSTOM',
  name: 'on_interrupt',
  value: JSON.stringify(value),
  rawEvent: id && { id, ...more },
});
const flag = (name, more) => ({
  type: 'object',
  properties: { [name]: { type: 'boolean' } },
  required: [name],
  ...more,
});
const LANGGRAPH = { id: 'i', metadata: { langgraph: { raw: 'Pay?' } } };
const [ONE, TWO] = ['1', '2'].map((digit) => digit.repeat(32));
const CANCELLED = 'cancelled';

/** What the server gets as the answer to its only question. */
const answerIn = ({ resume, forwardedProps }) =>
  resume ? (resume[0].status === CANCELLED ? CANCELLED : resume[0].payload) : forwardedProps.command?.resume;

describe.each([
  // The question; then the answers to Approve, to Decline and to Stop.
  ['any server', [interrupt({ id: 'i' })], { approved: true }, { approved: false }, CANCELLED],
  [
    'a schema with another word',
    [interrupt({ id: 'i', responseSchema: flag('confirm') })],
    { confirm: true },
    { confirm: false },
    CANCELLED,
  ],
  ['LangGraph’s custom event', [onInterrupt('Pay?'), END], { approved: true }, false, false],
  ['LangGraph’s outcome', [interrupt(LANGGRAPH)], { approved: true }, false, false],
  [
    'LangGraph with a schema',
    [onInterrupt('Pay?', 'i', { response_schema: flag('ok') }), interrupt(LANGGRAPH)],
    { ok: true },
    { ok: false },
    { ok: false },
  ],
  [
    'a suspended Mastra tool',
    [interrupt({ id: 'i', reason: 'mastra:tool_suspend', metadata: { mastra: {} } })],
    { approved: true },
    CANCELLED,
    CANCELLED,
  ],
])('a question from %s', (_, asking, approved, declined, stopped) => {
  it.each([
    ['Approve', () => true, approved, 'answered'],
    ['Decline', () => false, declined, 'declined'],
    ['Stop', (session) => session.stop(), stopped, 'cancelled'],
  ])('gets its answer to %s', async (_, act, answer, status) => {
    const { session, inputs, onQuestion, statuses } = scriptedSession(asking, OK, OK);
    onQuestion(() => act(session));
    await session.send('Go');
    await session.send('Next');
    expect([answerIn(inputs[1]), statuses()]).toEqual([answer, [status]]);
    expect(inputs.at(-1).messages.at(-1).content).toBe('Next');
  });
});

describe('the card', () => {
  const schema = { type: 'object', properties: { note: { type: 'string' } } };
  const mastra = { toolName: 'pay', args: { amount: 5 }, suspendPayload: { fee: 1, amount: 0 } };

  it.each([
    [
      [onInterrupt({ question: 'Pay?', amount: 5, response_schema: schema }), END],
      { question: 'Pay?', input: { amount: 5 }, schema },
    ],
    [[onInterrupt([1, 2]), END], { input: { value: [1, 2] } }],
    [
      [interrupt({ id: 'i', toolCallId: 's', metadata: { mastra } })],
      { subject: { name: 'pay' }, input: { amount: 5, fee: 1 } },
    ],
    [
      [call('s', 'pay', { amount: 5 }), interrupt({ id: 'i', toolCallId: 's', metadata: { risk: 'high' } })],
      { input: { amount: 5, risk: 'high' } },
    ],
  ])('shows what the server says is being approved: %#', async (asking, shown) => {
    const { session, onQuestion, cards } = scriptedSession(asking);
    let question;
    onQuestion((asked) => ((question = asked), session.stop()));
    await session.send('Go');
    expect([question, cards().length]).toMatchObject([shown, 1]);
  });

  it('leaves the whole interrupt in the log', async () => {
    const asked = { id: 'i', reason: 'input', responseSchema: schema, metadata: { form: 'refund' } };
    const { session, onQuestion } = scriptedSession([interrupt(asked)]);
    onQuestion(() => session.stop());
    await session.send('Go');
    expect(session.events.find(({ end }) => end).end.interrupts).toMatchObject([asked]);
  });

  it('claims nothing after Approve until the server has replied', async () => {
    const { session, onQuestion, statuses } = scriptedSession([interrupt({ id: 'i' })], [ERROR], OK);
    onQuestion(() => true);
    await session.send('Go');
    expect(statuses()).toEqual(['unknown']);
    await session.retry();
    expect(statuses()).toEqual(['answered']);
  });

  it('is the same one when Mastra streams the call afterwards', async () => {
    const { session, onQuestion, cards, inputs } = scriptedSession(
      [interrupt({ id: 'i', toolCallId: 's', metadata: { mastra } })],
      [call('s', 'pay', { amount: 5, currency: 'EUR' }, 'm'), result('s', 'Paid.'), ...OK()],
      OK,
    );
    onQuestion(() => true);
    await session.send('Go');
    await session.send('Next');
    expect(cards()).toMatchObject([{ status: 'answered', result: 'Paid.' }]);
    expect(inputs[2].messages.slice(1, 3)).toMatchObject([{ id: 'm', toolCalls: [{ id: 's' }] }, { toolCallId: 's' }]);
  });
});

describe('LangGraph', () => {
  const pay = (amount) => ({ name: 'pay', args: { amount } });

  it.each([
    [
      'by id',
      [onInterrupt({ amount: 1 }, ONE), onInterrupt({ amount: 2 }, TWO)],
      { [ONE]: { approved: true }, [TWO]: false },
    ],
    ['with a no, if they have no ids', [onInterrupt({ amount: 1 }), onInterrupt({ amount: 2 })], false],
    [
      'in order, if they are one review',
      [
        call('a', 'pay', { amount: 1 }),
        call('b', 'pay', { amount: 2 }),
        onInterrupt({ action_requests: [pay(1), pay(2)] }),
      ],
      { decisions: [{ type: 'approve' }, { type: 'reject' }] },
    ],
  ])('gets one approval and one refusal %s', async (_, asking, answer) => {
    const { session, onQuestion, inputs, cards } = scriptedSession([...asking, END], OK);
    onQuestion(({ input }) => input.amount === 1);
    await session.send('Go');
    expect([answerIn(inputs[1]), cards().length, inputs.length]).toEqual([answer, 2, 2]);
  });

  it('gets a new message only after the answer, and its snapshot does not lose that message', async () => {
    const snapshot = ({ messages }) => [
      { type: 'MESSAGES_SNAPSHOT', messages: [...messages, { id: 'no', role: 'assistant', content: 'Not paid.' }] },
      END,
    ];
    const { session, onQuestion, inputs } = scriptedSession(
      [text('Checking.'), onInterrupt('Pay?'), END],
      snapshot,
      OK,
    );
    onQuestion(() => session.stop());
    await session.send('Go');
    expect((await session.send('Next')).text).toBe('OK.');
    expect(inputs.slice(1).map(({ messages }) => messages.map(({ content }) => content))).toEqual([
      ['Go', 'Checking.'],
      ['Go', 'Checking.', 'Not paid.', 'Next'],
    ]);
    expect(session.messages.filter(({ content }) => content === 'Checking.')).toHaveLength(1);
  });

  it('that has lost its question still gets later messages', async () => {
    const { session, onQuestion, inputs } = scriptedSession([onInterrupt('Pay?'), END], [ERROR], OK);
    onQuestion(() => true);
    await session.send('Go');
    expect((await session.send('Next')).text).toBe('OK.');
    expect([answerIn(inputs[2]), inputs[2].messages.at(-1).content]).toEqual([undefined, 'Next']);
  });
});

describe('expiresAt', () => {
  const expiring = (delay) => () => [
    call('c', 'save'),
    interrupt({ id: 'i', toolCallId: 'c', expiresAt: new Date(Date.now() + delay).toISOString() }),
  ];

  it.each([-1000, 300])('withdraws a question that has %i ms left, and cancels it', async (delay) => {
    const { session, inputs, saved, statuses } = scriptedSession(expiring(delay), OK);
    await session.send('Go');
    expect([answerIn(inputs[1]), statuses(), saved]).toEqual([CANCELLED, ['expired'], []]);
  });

  it('that is years away lets the user approve', async () => {
    const { session, onQuestion, saved } = scriptedSession(expiring(1e11), [END], OK);
    onQuestion(({ id }) => void setTimeout(() => session.answer(id, true), 20));
    await session.send('Go');
    expect(saved).toHaveLength(1);
  });

  it('ends a run whose server only ever asks too late', async () => {
    const late = [interrupt({ id: 'i', expiresAt: '2001-01-01T00:00:00Z' })];
    const { session, settings } = scriptedSession(late, late, late);
    settings.maxSteps = 2;
    expect((await session.send('Go')).status).toBe('step-limit');
  });
});
