import { describe, expect, it } from 'vitest';
import { summaryOf } from '../../src/files/table-summary.ts';
import { Timeline } from '../../src/inspector/timeline/timeline.ts';
import { readTrace } from '../../src/storage/read-trace.ts';
import { redactedPart, traceOf } from '../../src/storage/trace.ts';
import { replay } from '../../src/testing/index.ts';
import { fitText } from '../../src/util/fit.ts';
import { testAgent } from '../support/agent.js';
import { boardPort, boardReducers, onBoard } from '../support/board.js';
import { addLine, cartCall, cartHost } from '../support/cart.js';
import { remoteAgent, testServer } from '../support/server-loop.js';

const EMAIL = /[\w.+-]+@[\w.-]+/g;

/** A thread in which `record` is a port's state, a tool's arguments as `written`, its input and its result. */
async function threadWith(record, written = JSON.stringify(record)) {
  const port = { name: 'person', description: 'A person.', inspect: () => record, actions: {} };
  port.actions.touch = { description: 'Touch.', run() {} };
  const calls = [
    { name: 'echo', arguments: written },
    { target: 'person', action: 'touch' },
  ];
  const tools = [{ name: 'echo', description: 'Echo.', input: { type: 'object' }, run: (input) => input }];
  const { send, thread, outcomes } = testAgent({ ports: [port], tools, turns: [{ calls }, 'Done.'] });
  await send('[draft] Go');
  expect(outcomes()).toEqual(['done', 'done']);
  return thread;
}

const inputIn = ({ events }) => events.find(({ type }) => type === 'call-start').input;
const argumentsIn = ({ events }) => events.find(({ type }) => type === 'reply').calls[0].arguments;

describe('redact', () => {
  it.each([
    ['a key', { 'mei@shop.test': 1 }, (text) => text.replace(EMAIL, '#'), { '#': 1 }],
    ['a number', { card: 4111222233334444 }, (text) => text.replace(/\d{16}/, '#'), { card: '#' }],
    ['a line of its own', { note: 'To:\nmei@shop.test' }, (text) => text.replace(EMAIL, '#'), { note: 'To:\n#' }],
    ['text that JSON escapes', { to: '"Mei" <x>' }, (text) => text.replace('"Mei" <x>', '#'), { to: '#' }],
    ['a field', { name: 'Mei', age: 7 }, (text, field) => (field === 'name' ? '#' : text), { name: '#', age: 7 }],
    ['the items of a field', { to: ['Mei'] }, (text, field) => (field === 'to' ? '#' : text), { to: ['#'] }],
  ])('reaches every copy of %s', async (_, record, redact, expected) => {
    const trace = traceOf(await threadWith(record), redact);
    expect(JSON.stringify(trace)).not.toMatch(/mei@|Mei|41112222/);
    expect([inputIn(trace), JSON.parse(argumentsIn(trace))]).toEqual([expected, expected]);
  });

  it('reaches a value that it hides by field in sentences too, and leaves a trace that replays', async () => {
    const port = () => ({
      name: 'person',
      description: 'A person.',
      inspect: () => ({ name: '张三', phone: '555 0100', age: 42 }),
      actions: { touch: { description: 'Touch.', run() {} } },
    });
    const turns = [{ calls: [{ target: 'person', action: 'touch' }] }, 'I called 555 0100, not 555 01009.'];
    const { send, thread, events } = testAgent({ ports: [port()], turns });
    await send('给张三打42次电话');
    const redact = (text, field) => (/^(name|phone|age)$/.test(field) ? '#' : text);
    const trace = traceOf(thread, redact);
    expect(JSON.stringify(trace)).not.toMatch(/张三|555 0100\b/);
    expect(trace.events.find(({ type }) => type === 'message').text).toBe('给#打42次电话');
    expect(redactedPart(events('reply').at(-1).text, thread.events, redact)).toBe('I called #, not 555 01009.');
    expect(await replay(trace, { ports: [port()], ignore: ['name', 'phone', 'age'] })).toMatchObject({
      ok: true,
      calls: 1,
    });
  });

  it('leaves no part of a value that a size limit has cut in two', async () => {
    const card = '9876 9876 9876 9876';
    const redact = (text) => text.replace(/9876( \d{4}){3}/g, '#');
    for (const shift of [0, 5, 11]) {
      const long = 'x'.repeat(shift) + `${card}, `.repeat(1000);
      const thread = await threadWith({ note: long, stub: fitText(JSON.stringify({ long }), 200), short: 'Kept' });
      const text = JSON.stringify(traceOf(thread, redact));
      expect(text).not.toMatch(/[ x"]98(?!\d*[,}])/);
      expect(text).toMatch(/"Kept".*\[cut at \$\.note/);
    }
  });

  it('reaches the cells of an attached table, by column and where they were cut', async () => {
    const table = { id: 't', columns: ['phone', 'note'], rows: [['555 0100', `${'x '.repeat(26)}mei.lin@shop.test`]] };
    const attachments = [{ type: 'table', name: 'a.csv', ...table, rowNumbers: [2], summary: summaryOf(table, []) }];
    const { agent, thread, model } = testAgent({ turns: ['Read.'] });
    await agent.send({ text: 'Read', attachments });
    expect(JSON.stringify(model.requests)).toMatch(/555 0100.*mei\.lin@…/);
    const trace = traceOf(thread, (text, field) => (field === 'phone' ? '#' : text.replace(EMAIL, '#')));
    expect(JSON.stringify(trace)).not.toMatch(/555 0100|mei/);
  });

  it('reaches text that the model wrote with escapes', async () => {
    const thread = await threadWith({ name: '张三' }, '{"name": "\\u5f20\\u4e09"}');
    expect(JSON.stringify(traceOf(thread, (text) => text.replaceAll('张三', '#')))).not.toMatch(/张三|u5f20/);
  });

  it('keeps both of two keys that it makes the same', async () => {
    const thread = await threadWith({ 'mei@shop.test': 1, 'lin@shop.test': 2 });
    expect(Object.values(inputIn(traceOf(thread, (text) => text.replace(EMAIL, '#'))))).toEqual([1, 2]);
  });

  it('leaves what it does not change as it was written', async () => {
    const thread = await threadWith({ price: 1.5, tag: '<b>' }, '{ "price": 1.50, "tag": "<b>" }');
    expect(traceOf(thread, (text) => text).events).toEqual(traceOf(thread).events);
  });

  it('leaves a trace that replays, where the calls hold nothing that it changes', async () => {
    const { send, thread } = testAgent({ ports: [cartHost().port], turns: [{ calls: [addLine('tea')] }, 'Ok'] });
    await send('I am mei@shop.test');
    const trace = traceOf(thread, (text) => text.replace(EMAIL, '#'));
    expect(await replay(trace, { ports: [cartHost().port] })).toEqual({ ok: true, calls: 1, skipped: 0 });
  });

  it.each([
    [
      'browser',
      () => testAgent({ ports: [cartHost().port], turns: [{ calls: [addLine('Mei'), cartCall('x')] }, 'Mei'] }),
    ],
    [
      'server',
      () => {
        const turns = [{ calls: [onBoard('add')] }, 'Mei', 'Mei'];
        return remoteAgent(testServer({ turns, reducers: { board: boardReducers } }), { ports: [boardPort().port] });
      },
    ],
  ])("leaves a trace of the %s's loop that opens with the same rows, even if it hides everything", async (_, start) => {
    const { send, thread } = start();
    await send('Mei');
    const text = JSON.stringify(traceOf(thread, () => '#'));
    const rowsOf = (events) =>
      new Timeline(events)
        .sync()
        .rows.map(({ kind, record }) => [kind, record?.subject.name, record?.end.receipt.status]);
    expect(text).not.toContain('Mei');
    expect(rowsOf(readTrace(text).events)).toEqual(rowsOf(thread.events));
  });

  it('must return text', async () => {
    const thread = await threadWith({});
    expect(() => traceOf(thread, async (text) => text)).toThrow('"redact" must return a string.');
  });
});
