// The client against servers that know nothing of agent-panel.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Thread } from '../../src/agent/thread.ts';
import { checkEvents } from '../../src/storage/event-schema.ts';
import { migrateEvents } from '../../src/storage/format.ts';
import { listPort } from '../support/agent.js';
import { countedTool, remoteAgent } from '../support/server-loop.js';
import { call, END, ERROR, interrupt, OK, result, scriptedServer, text } from './scripted-server.js';

function talk(...runs) {
  const tool = countedTool('save');
  const list = listPort();
  const client = remoteAgent(scriptedServer(...runs), { tools: [tool], ports: [list.port] });
  return { ...client, ...list, runs: tool.runs };
}

/** A request's messages in short: `assistant:text[call ids]`, `tool:call id`. */
const outline = ({ messages }) =>
  messages.map(
    ({ role, content = '', toolCalls, toolCallId }) =>
      `${role}:${toolCallId ?? content}${toolCalls ? `[${toolCalls.map(({ id }) => id)}]` : ''}`,
  );

describe('frontend calls', () => {
  it('wait for the run’s end, and get exactly one follow-up run that holds the result', async () => {
    const client = talk([call('c1', 'save'), 50, END], OK);
    expect(await client.send()).toEqual({ status: 'done', text: 'OK.' });
    const types = client.thread.events.map(({ type, end }) => (end ? 'finished' : type));
    expect(types.indexOf('call-start')).toBeGreaterThan(types.indexOf('finished'));
    expect(client.inputs).toHaveLength(2);
    expect(JSON.parse(client.inputs[1].messages.at(-1).content)).toEqual({
      receipt: { status: 'done', result: 'save 1' },
    });
  });

  it('reach a tool with any name, under one that providers take', async () => {
    const tool = countedTool('orders.search');
    const client = remoteAgent(scriptedServer([call('c1', 'orders_search'), END], OK), { tools: [tool] });
    await client.send();
    expect([client.inputs[0].tools[1].name, tool.runs.length]).toEqual(['orders_search', 1]);
  });

  it('reach a port by the digest in the context, and lose to an edit made since', async () => {
    const addTo =
      (id) =>
      ({ context }) => {
        if (id === 'c2') client.edit(['mine']);
        return [
          call(id, 'frontend_store', {
            op: 'invoke',
            target: /list-\w+/.exec(context[1].value)[0],
            action: 'add',
            input: { word: id },
          }),
          END,
        ];
      };
    const client = talk(addTo('c1'), addTo('c2'), addTo('c3'), OK);
    await client.send();
    expect(client.ends()).toEqual(['done', 'conflict', 'done']);
    expect(client.store.items).toEqual(['mine', 'c3']);
    expect(client.inputs.map(({ forwardedProps }) => 'agentPanel' in forwardedProps)).toEqual([
      true,
      false,
      false,
      false,
    ]);
  });

  it.each([
    [
      'an error',
      [call('c1', 'save'), ERROR],
      { status: 'failed', error: { kind: 'server', message: 'Out of tokens.' } },
    ],
    ['a cut stream', [call('c1', 'save')], { status: 'failed', error: { kind: 'cut_short' } }],
    ['a cut in the arguments', [call('c1', 'save').slice(0, 2)], { status: 'failed' }],
    ['a cancelled run', [call('c1', 'save'), { ...END, outcome: { type: 'cancelled' } }], { status: 'stopped' }],
  ])('do not run after %s, and leave no call unanswered', async (_, events, ending) => {
    const client = talk(events, OK);
    expect(await client.send()).toMatchObject(ending);
    expect((await client.send('hi')).status).toBe('done');
    expect(client.runs).toEqual([]);
    expect(outline(client.inputs[1]).join()).toMatch(/^user:Go,(assistant:\[c1\],tool:c1,)?user:hi$/);
  });

  it('to a tool that does not exist are refused', async () => {
    const client = talk([call('c1', 'nothing'), END], OK);
    await client.send();
    expect(client.ends()).toEqual(['unknown_tool']);
    expect(client.inputs[1].messages.at(-1)).toMatchObject({
      toolCallId: 'c1',
      error: expect.stringContaining('Not run'),
    });
  });

  it('are not run where the server answers them itself, nor changed by an echo of their result', async () => {
    const client = talk(
      [call('c1', 'save'), result('c1', 'theirs'), call('c2', 'save'), END],
      [result('c2', 'echo'), ...OK()],
    );
    await client.send();
    expect([...client.thread.calls.values()].map(({ end, lateEnd }) => (lateEnd ?? end).receipt.result)).toEqual([
      'theirs',
      'save 1',
    ]);
  });
});

describe('a call that comes again', () => {
  it('gets its earlier receipt, until the steps run out', async () => {
    const again = [call('c1', 'save'), END];
    const client = talk(again, again, again);
    client.settings.maxSteps = 3;
    expect((await client.send()).status).toBe('step-limit');
    expect(client.runs).toHaveLength(1);
    expect(client.inputs[2].messages.at(-1)).toMatchObject({
      toolCallId: 'c1',
      content: expect.stringContaining('save 1'),
    });
  });

  it('does not run again after a reload that left its receipt unsent', async () => {
    const again = [call('c1', 'save'), END];
    const client = talk(again, new Response('', { status: 502 }), again, OK);
    await client.send();
    const reloaded = client.reload();
    expect((await reloaded.send('And?')).text).toBe('OK.');
    expect(client.runs).toHaveLength(1);
    expect(outline(reloaded.inputs[0])).toEqual(['user:Go', 'assistant:[c1]', 'tool:c1', 'user:And?']);
  });

  it('does not run again in a later turn as part of the same message', async () => {
    const turn = [[call('c1', 'save', {}, 'same'), END], OK];
    const client = talk(...turn, ...turn);
    await client.send();
    await client.send();
    expect(client.runs).toHaveLength(1);
  });

  it('is a new call where a server numbers its calls anew in each turn, or gives other arguments', async () => {
    const turn = () => [
      [call('s0', 'search'), result('s0', 'found'), call('c0', 'save'), END],
      [call('c0', 'save', { n: 2 }), END],
      OK,
    ];
    const client = talk(...turn(), ...turn());
    await client.send();
    await client.send();
    expect(client.ends()).toEqual(['answered', 'done', 'done', 'answered', 'done', 'done']);
    const answers = client.inputs.at(-1).messages.filter(({ toolCallId }) => toolCallId === 'c0');
    expect(answers.map(({ content }) => JSON.parse(content).receipt.result)).toEqual([
      'save 1',
      'save 2',
      'save 3',
      'save 4',
    ]);
    expect(new Set(client.inputs.at(-1).messages.map(({ id }) => id)).size).toBe(client.inputs.at(-1).messages.length);
  });
});

describe('an interrupt', () => {
  const ASKING = [call('c1', 'save'), interrupt({ id: 'i1', toolCallId: 'c1', message: 'Save?' })];

  it.each([
    ['left pending', [END]],
    ['streamed again', [call('c1', 'save'), END]],
  ])('keeps a streamed call from running until it is approved and %s', async (_, resumed) => {
    const client = talk(ASKING, resumed, OK);
    const done = client.send();
    const { call: id, question } = await client.next('approval-request');
    expect([question, client.runs]).toEqual(['Save?', []]);
    client.agent.answer(id, true);
    await done;
    expect(client.runs).toHaveLength(1);
    expect(client.inputs.map(({ resume }) => resume)).toEqual([
      undefined,
      [{ interruptId: 'i1', status: 'resolved', payload: { approved: true } }],
      undefined,
    ]);
    expect(outline(client.inputs[2])).toEqual(['user:Go', 'assistant:[c1]', 'tool:c1']);
  });

  it('that is declined keeps the call from running, even if the server then asks for it', async () => {
    const client = talk(ASKING, [call('c1', 'save'), END], OK);
    client.answerAll(false);
    await client.send();
    expect([client.ends(), client.runs]).toEqual([['declined'], []]);
  });

  it('that is declined is not made done by the server’s result', async () => {
    const client = talk(
      [call('s1', 'wire'), interrupt({ id: 'i1', toolCallId: 's1' })],
      [result('s1', 'The user said no.'), ...OK()],
    );
    client.answerAll(false);
    await client.send();
    expect(client.ends()).toEqual(['declined']);
    expect(outline(client.inputs[1])).toEqual(['user:Go', 'assistant:[s1]']);
  });

  it('is answered with all the others, in the shape that it asks for, also on Retry', async () => {
    const asking = interrupt({ id: 'i1', message: 'Go on?', responseSchema: { type: 'boolean' } }, { id: 'i2' });
    const client = talk([asking], [ERROR], OK);
    client.answerAll(true);
    await client.send();
    expect((await client.agent.retry()).status).toBe('done');
    for (const { resume } of client.inputs.slice(1))
      expect(resume.map(({ payload }) => payload)).toEqual([true, { approved: true }]);
  });

  it('that is about no call is unknown after a reload that follows Approve', async () => {
    const client = talk([interrupt({ id: 'i1' })], [() => new Promise(() => {})]);
    client.answerAll(true);
    void client.send();
    await client.next('approval');
    expect(client.reload().ends()).toEqual(['interrupted']);
    client.agent.stop();
  });

  it('is cancelled by a reload', async () => {
    const client = talk(ASKING, OK);
    void client.send();
    await client.next('approval-request');
    const reloaded = client.reload();
    await reloaded.send('hi');
    expect(reloaded.inputs[0].resume).toEqual([{ interruptId: 'i1', status: 'cancelled' }]);
    expect([reloaded.ends(), client.runs]).toEqual([['cancelled'], []]);
  });
});

describe('the stream', () => {
  it('is shown in order, and goes back as the server told it', async () => {
    const reasoning = [
      { type: 'REASONING_MESSAGE_CHUNK', messageId: 'r', delta: 'Hm' },
      { type: 'REASONING_MESSAGE_CHUNK', delta: '.' },
      { type: 'REASONING_ENCRYPTED_VALUE', subtype: 'message', entityId: 'r', encryptedValue: 'sealed' },
    ];
    const chunks = [
      { type: 'TEXT_MESSAGE_CHUNK', messageId: 'a', delta: 'Look' },
      { type: 'TEXT_MESSAGE_CHUNK', delta: 'ing.' },
      { type: 'TOOL_CALL_CHUNK', toolCallId: 's1', toolCallName: 'search', parentMessageId: 'a', delta: '{"q"' },
      { type: 'RAW', event: 1 },
      { type: 'TOOL_CALL_CHUNK', delta: ':1}' },
    ];
    const client = talk(
      [
        reasoning,
        chunks,
        call('s2', 'search', {}, 'a'),
        result('s2', 'two'),
        result('s1', '{"n":1}'),
        text('Found.'),
        text('More?'),
        END,
      ],
      OK,
    );
    await client.send();
    await client.send('Yes');

    expect(client.thread.messages.map(({ content }) => content)).toEqual([
      'Go',
      'Looking.',
      'Found.',
      'More?',
      'Yes',
      'OK.',
    ]);
    expect(client.events('reply')[0].reasoning).toBe('Hm.');
    expect([...client.thread.calls.values()].map(({ end }) => [end.input, end.receipt.result])).toEqual([
      [{ q: 1 }, { n: 1 }],
      [{}, 'two'],
    ]);
    expect(outline(client.inputs[1])).toEqual([
      'user:Go',
      'reasoning:Hm.',
      'assistant:Looking.[s1,s2]',
      'tool:s1',
      'tool:s2',
      'assistant:Found.',
      'assistant:More?',
      'user:Yes',
    ]);
    expect(client.inputs[1].messages[1].encryptedValue).toBe('sealed');
  });

  it('may end in a snapshot of the messages, with other ids and with calls that were never streamed', async () => {
    const toolCalls = [{ id: 'c1', type: 'function', function: { name: 'save', arguments: '{}' } }];
    const snapshot = (messages, ...more) => ({ type: 'MESSAGES_SNAPSHOT', messages: [...messages, ...more] });
    const client = talk(
      ({ messages }) => [
        text('Saving.'),
        snapshot(messages, { id: 'x1', role: 'assistant', content: 'Saving.', toolCalls }),
        END,
      ],
      ({ messages }) => [snapshot(messages, { id: 'x2', role: 'assistant', content: 'Saved.' }), END],
      ({ messages }) => [snapshot(messages), ...OK()],
      OK,
    );
    for (const words of ['Go', 'Again', 'Bye']) await client.send(words);
    expect(client.runs).toHaveLength(1);
    expect(client.thread.messages.map(({ content }) => content)).toEqual([
      'Go',
      'Saving.',
      'Saved.',
      'Again',
      'OK.',
      'Bye',
      'OK.',
    ]);
    expect(outline(client.inputs[3])).toEqual([
      'user:Go',
      'assistant:Saving.[c1]',
      'tool:c1',
      'assistant:Saved.',
      'user:Again',
      'assistant:OK.',
      'user:Bye',
    ]);
    expect(client.inputs[3].messages[1].id).toBe('x1');
  });

  it('may change the state, which goes back in the next run', async () => {
    const delta = (...operations) => ({ type: 'STATE_DELTA', delta: operations });
    const client = talk(
      [
        { type: 'STATE_SNAPSHOT', snapshot: { list: [1, 2], 'a/b': 0 } },
        delta(
          { op: 'add', path: '/list/-', value: 3 },
          { op: 'move', from: '/list/0', path: '/first' },
          { op: 'replace', path: '/a~1b', value: 1 },
        ),
        delta({ op: 'remove', path: '/first' }, { op: 'remove', path: '/missing' }),
        delta({ op: 'add', path: '/__proto__/polluted', value: 1 }),
        ...OK(),
      ],
      OK,
    );
    await client.send();
    await client.send();
    expect(client.inputs[1].state).toEqual({ list: [2, 3], first: 1, 'a/b': 1 });
    expect({}.polluted).toBeUndefined();
  });

  it('that breaks off leaves a server’s call unknown until its result comes', async () => {
    const client = talk([call('s1', 'wire')], [result('s1', 'sent'), ...OK()]);
    await client.send();
    expect(client.ends()).toEqual(['unknown']);
    await client.agent.retry();
    expect(client.ends()).toEqual(['answered']);
  });
});

describe('a request', () => {
  it('continues a stored thread of format 1, which holds a batch and an open interrupt', async () => {
    const events = checkEvents(
      migrateEvents(JSON.parse(readFileSync(new URL('samples/events-1.json', import.meta.url), 'utf8')), 1),
    );
    const client = remoteAgent(scriptedServer(OK), { thread: new Thread({ events }) }).reload();
    await client.send('hi');
    expect(client.ends()).toEqual(['done', 'done', 'cancelled']);
    expect(client.inputs[0].resume).toMatchObject([{ status: 'cancelled' }]);
    expect(client.inputs[0].messages.map(({ role }) => role).join()).toBe('user,assistant,tool,tool,assistant,user');
  });

  it('that fails is not repeated unasked', async () => {
    const client = talk(new Response('', { status: 503 }), OK);
    expect((await client.send()).error).toMatchObject({ kind: 'server', status: 503 });
    expect(client.inputs).toHaveLength(1);
  });

  it('carries the host’s own forwardedProps beside the panel’s', async () => {
    const client = remoteAgent(scriptedServer(OK), { extraBody: { forwardedProps: { tenant: 'a' } } });
    await client.send();
    expect(client.inputs[0].forwardedProps).toMatchObject({ tenant: 'a', agentPanel: { version: 1 } });
  });

  it('to a Chat Completions endpoint names the mistake', async () => {
    const client = talk(new Response('data: {"choices":[]}\n\n'));
    expect((await client.send()).error.message).toContain('Leave out api="ag-ui"');
  });
});
