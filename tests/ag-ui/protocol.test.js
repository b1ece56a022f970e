// AG-UI's rules for a stream, each with a call of the page's that must run only if the stream keeps them.
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { call, END, ERROR, OK, result, scriptedSession, START, text } from './scripted-server.js';

let warn;
beforeEach(() => {
  warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  return () => warn.mockRestore();
});

const SAVE = call('c', 'save', { n: 1 });
const event = (type, fields) => ({ type, ...fields });
const chunk = (fields) => event('TOOL_CALL_CHUNK', { toolCallId: 'k', toolCallName: 'save', ...fields });
const words = (fields) => event('TEXT_MESSAGE_CHUNK', { delta: 'Hi', ...fields });
const helper = { subagentRunId: 'helper' };

/** The messages that go back to the server after these events. */
async function historyAfter(...events) {
  const { session, inputs } = scriptedSession([...events, END], OK);
  expect((await session.send('Go')).status).toBe('done');
  await session.send('Next');
  return inputs[1].messages.slice(1, -1);
}

describe('a stream that breaks a rule fails the run, says why, and runs no call', () => {
  it.each([
    ['no start', { verbatim: [...SAVE, END] }, 'RUN_STARTED'],
    ['a start within a run', [SAVE, START, END], 'still active'],
    ['an event after the end', [SAVE, END, text('Late')], 'already finished'],
    ['a call left open', [SAVE.slice(0, 2), END], 'tool calls are still active'],
    ['a message left open', [SAVE, text('Hi').slice(0, 2), END], 'text messages are still active'],
    ['a subagent left open', [SAVE, event('SUBAGENT_STARTED', { ...helper, name: 'Helper' }), END], 'helper'],
    ['text with no start', [SAVE, text('Hi').slice(1), END], 'No active text message'],
    ['reasoning with no start', [SAVE, event('REASONING_MESSAGE_END', { messageId: 'r' }), END], 'No active reasoning'],
    ['a step with no start', [SAVE, event('STEP_FINISHED', { stepName: 'plan' }), END], 'plan'],
    ['a subagent with no start', [SAVE, event('SUBAGENT_FINISHED', helper), END], 'helper'],
    ['a subagent with no name', [SAVE, event('SUBAGENT_STARTED', helper), END], '"name"'],
    ['a call that changes its owner', [SAVE[0], { ...SAVE[1], ...helper }, SAVE[2], END], 'does not match'],
    ['a first chunk with no id', [SAVE, words(), END], 'messageId'],
    ['a first chunk with no name', [chunk({ toolCallName: undefined }), END], 'toolCallName'],
    ['a chunk that renames its call', [chunk({ toolCallName: 'read' }), chunk({ delta: '{}' }), END], 'toolCallName'],
    [
      'a chunk that changes its role',
      [SAVE, words({ messageId: 'm', role: 'user' }), words({ role: 'assistant' }), END],
      'role',
    ],
    [
      'a chunk after its message was closed',
      [SAVE, words({ messageId: 'm' }), event('CUSTOM', { name: 'x', value: 1 }), words(), END],
      'messageId',
    ],
    ['a field of the wrong type', [SAVE[0], { ...SAVE[1], delta: 1 }, SAVE[2], END], '"delta"'],
    ['a role that does not exist', [SAVE, words({ messageId: 'm', role: 'robot' }), END], '"role"'],
    ['a malformed outcome', [SAVE, { ...END, outcome: [] }], '"outcome"'],
  ])('%s', async (_, events, reason) => {
    const { session, saved } = scriptedSession(events);
    const { status, error } = await session.send('Go');
    expect([status, saved]).toEqual(['failed', []]);
    expect(error.message).toMatch(/^The server's stream is not valid AG-UI\./);
    expect(error.message).toContain(reason);
  });
});

describe('a half-written call does not run', () => {
  it.each([
    ['when its chunks stop', [chunk({ delta: '{"n":' }), END]],
    ['when an error closes its chunks', [chunk(), ERROR]],
    [
      'when Mastra says that the length limit cut it',
      [chunk(), { ...END, metadata: { mastra: { finishReason: 'length' } } }],
    ],
  ])('%s', async (_, events) => {
    const { session, saved, inputs } = scriptedSession(events, OK, OK);
    await session.send('Go');
    await session.send('Next');
    expect(saved).toEqual([]);
    for (const { toolCalls = [] } of inputs.at(-1).messages) {
      for (const { function: sent } of toolCalls) expect(sent.arguments).toBe('{}');
    }
  });

  it('but gets the arguments that only a later snapshot has, and runs once', async () => {
    const toolCalls = [{ id: 'c', type: 'function', function: { name: 'save', arguments: '{"n":1}' } }];
    const run = ({ messages }) => [
      [SAVE[0], SAVE[2]],
      event('MESSAGES_SNAPSHOT', { messages: [messages[0], { id: 'm', role: 'assistant', toolCalls }] }),
      END,
    ];
    const { session, saved } = scriptedSession(run, run, OK);
    await session.send('Go');
    expect(saved).toEqual([{ n: 1 }]);
  });
});

describe('the end of a stream', () => {
  it('fails the run with an error that comes after the finish, or before any start', async () => {
    const { session, saved } = scriptedSession([SAVE, END, ERROR], { verbatim: [ERROR] });
    expect((await session.send('Go')).error.message).toBe(ERROR.message);
    expect((await session.retry()).error.message).toBe(ERROR.message);
    expect(saved).toEqual([]);
  });

  it.each([END, ERROR])('is that of its last run, after a first that ends in $type', async (end) => {
    const { session, saved } = scriptedSession([text('One.'), SAVE, end, START, text('Two.'), END]);
    expect(await session.send('Go')).toEqual({ status: 'done', text: 'Two.' });
    expect([session.messages.map(({ content }) => content), saved]).toEqual([['Go', 'One.', 'Two.'], []]);
  });

  it('keeps a header’s secret out of the log of a run that failed', async () => {
    const echo = { ...ERROR, message: 'Bad key sk-0123456789.' };
    const { session, settings } = scriptedSession([echo, START, echo]);
    settings.headers = { authorization: 'Bearer sk-0123456789' };
    await session.send('Go');
    expect(session.events.filter(({ fault }) => fault)).toHaveLength(2);
    expect(JSON.stringify(session.events)).not.toContain('sk-0123456789');
  });

  it('is not waited for when the server leaves the connection open', async () => {
    const { session } = scriptedSession([...OK(), () => new Promise(() => {})]);
    expect(await session.send('Go')).toEqual({ status: 'done', text: 'OK.' });
  });
});

describe('versions', () => {
  it.each([
    ['1.0', 0],
    ['0.9', 0],
    ['1.10', 1],
    ['draft', 1],
  ])('declares 1.0, and goes on with a server that declares %s', async (protocolVersion, warnings) => {
    const { session, inputs } = scriptedSession({ verbatim: [{ ...START, protocolVersion }, ...OK().flat()] });
    expect((await session.send('Go')).text).toBe('OK.');
    expect([inputs[0].protocolVersion, warn.mock.calls.length]).toEqual(['1.0', warnings]);
  });

  it('drops the events, fields and parts of a later version', async () => {
    const content = [{ type: 'smell' }, { type: 'text', text: 'Roses.' }];
    const history = await historyAfter(event('NEW_THING'), call('s', 'sniff', {}, 'm'), {
      ...result('s', content),
      more: 1,
    });
    expect(history[1]).toEqual({ id: expect.any(String), role: 'tool', toolCallId: 's', content: [content[1]] });
  });

  it('reads the thinking events of an earlier one', async () => {
    const thinking = ['START', 'CONTENT', 'END'].map((phase) =>
      event(`THINKING_TEXT_MESSAGE_${phase}`, { delta: 'Hm.' }),
    );
    expect(await historyAfter(thinking)).toMatchObject([{ role: 'reasoning', content: 'Hm.' }]);
  });
});

describe('the history', () => {
  it('joins a message that is opened again, and keeps its owner and the last of its metadata', async () => {
    const piece = (delta, metadata) => text(delta, 'm').map((one) => ({ ...one, ...helper, metadata }));
    expect(await historyAfter(piece('A', { a: 1, b: [1] }), piece('B', { b: [2] }))).toEqual([
      { id: 'm', role: 'assistant', content: 'AB', ...helper, metadata: { a: 1, b: [2] } },
    ]);
  });

  it('keeps a call’s metadata and a result’s files', async () => {
    const [start, args, end] = call('s', 'scan', {}, 'm');
    const file = { type: 'document', source: { type: 'file', value: 'file-1' } };
    expect(
      await historyAfter({ ...start, metadata: { a: 1 } }, args, { ...end, metadata: { b: 2 } }, result('s', [file])),
    ).toMatchObject([{ toolCalls: [{ metadata: { a: 1, b: 2 } }] }, { content: [file] }]);
  });

  it('leaves out activity, which the log keeps', async () => {
    const activity = { messageId: 'a', activityType: 'search' };
    const delta = { ...activity, patch: [{ op: 'replace', path: '/hits', value: 2 }] };
    const { session, inputs } = scriptedSession(
      [
        event('ACTIVITY_DELTA', delta),
        event('ACTIVITY_SNAPSHOT', { ...activity, content: { hits: 0 } }),
        event('ACTIVITY_DELTA', delta),
        event('ACTIVITY_SNAPSHOT', { ...activity, content: {}, replace: false }),
        END,
      ],
      OK,
    );
    await session.send('Go');
    await session.send('Next');
    expect(session.events.find(({ type }) => type === 'remote').messages).toMatchObject([{ content: { hits: 2 } }]);
    expect(inputs[1].messages.map(({ role }) => role)).toEqual(['user', 'user']);
  });
});

describe('a server’s tool result', () => {
  const pydantic = (outcome) =>
    event('REASONING_ENCRYPTED_VALUE', {
      subtype: 'message',
      entityId: 'r',
      encryptedValue: JSON.stringify({ pydantic_ai: { outcome } }),
    });
  const snapshotWith = (error) =>
    event('MESSAGES_SNAPSHOT', { messages: [{ id: 'r', role: 'tool', toolCallId: 's', content: 'No stock.', error }] });

  it.each([
    ['plain text', 'Sent.', [], { status: 'answered', result: 'Sent.' }],
    ['text that only reads like an error', 'Error: no stock.', [], { status: 'answered' }],
    ['an empty error field', '{"error":null}', [], { status: 'answered' }],
    ['a measured error', '{"mean":4,"error":0.2}', [], { status: 'answered' }],
    ['an error field', '{"error":"No stock."}', [], { status: 'failed', reason: 'No stock.' }],
    ['an error object', '{"error":{"message":"No stock."}}', [], { status: 'failed', reason: 'No stock.' }],
    ['an error flag', '{"error":true,"message":"No stock."}', [], { status: 'failed', reason: 'No stock.' }],
    ['MCP’s flag', '{"isError":true}', [], { status: 'failed' }],
    ['Pydantic AI’s outcome', 'No stock.', [pydantic('failed')], { status: 'failed', reason: 'No stock.' }],
    ['LangGraph’s mark in a snapshot', 'No stock.', [snapshotWith('error')], { status: 'failed', reason: 'No stock.' }],
  ])('with %s claims only what the server said', async (_, content, after, card) => {
    const { session, cards } = scriptedSession([
      call('s', 'ship'),
      { ...result('s', content), messageId: 'r' },
      after,
      ...OK(),
    ]);
    await session.send('Go');
    expect(cards()).toMatchObject([card]);
  });
});
