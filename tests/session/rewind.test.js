import { describe, expect, test } from 'vitest';
import { Thread } from '../../src/agent/thread.ts';
import { ContextWindow } from '../../src/agent/context-window.ts';
import { Timeline } from '../../src/inspector/timeline/timeline.ts';
import { MessageList } from '../../src/session/message-list.ts';
import * as callCode from '../../src/session/call-code.ts';
import { replay } from '../../src/testing/index.ts';
import { add, deferred, lastDigest, listPort } from '../support/agent.js';
import { countedTool, testServer } from '../support/server-loop.js';
import { testSession } from './support.js';
import { LOOPS } from './loops.js';

const mail = (to) => ({ tool: 'mail', input: { to } });
const mailTool = (fields) => countedTool('mail', { input: { type: 'object' }, ...fields });
const sent = ({ requests }) => JSON.stringify(requests.at(-1).messages.slice(1));

/** Resolves to the next question that is open. */
const question = ({ until }, type = 'rewind') => until((state) => state.question?.type === type && state.question);

async function agree(chat, result) {
  await chat.session.answer((await question(chat)).id, true);
  return result;
}

describe.each(LOOPS)('with the loop %s', (_, start) => {
  test('Regenerate replaces a reply that changed nothing, without a question', async () => {
    const { session, model } = start({ turns: ['One.', 'Old reply.', 'New reply.', 'Four.'] });
    await session.send('First');
    await session.send('Second');
    expect(await session.regenerate()).toEqual({ status: 'done', text: 'New reply.' });
    await session.send('Third');
    const said = ['First', 'One.', 'Second', 'New reply.', 'Third', 'Four.'];
    expect(session.messages.map(({ content }) => content)).toEqual(said);
    expect(session.state.messages.map(({ parts }) => parts[0].text)).toEqual(said);
    expect(
      model.requests
        .at(-1)
        .messages.slice(1)
        .map(({ content }) => content.split('\n').at(-1)),
    ).toEqual(said.slice(0, -1));
  });

  test('Edit lists the calls, undoes them newest first, and tells the model only of what remains', async () => {
    const { store, port } = listPort();
    const tool = mailTool();
    const turns = [
      { calls: [add('kept')] },
      'Kept.',
      { calls: [add('old1'), mail('Ann')] },
      'Old.',
      { calls: [add('old2')] },
      'Older.',
      'New.',
    ];
    const chat = start({ ports: [port], tools: [tool], turns });
    const { session, model, parts } = chat;
    for (const text of ['Zero', 'Before', 'Later']) await session.send(text);
    const [kept, old1, mailed, old2] = parts('call').map(({ id }) => id);

    const result = session.edit(session.state.messages[2].id, 'After');
    expect(await question(chat)).toMatchObject({ undo: [old2, old1], remaining: [mailed] });
    expect(store.items).toEqual(['kept', 'old1', 'old2']);
    expect((await agree(chat, result)).text).toBe('New.');

    expect(store.items).toEqual(['kept']);
    expect(session.events.filter(({ type }) => type === 'undo').map(({ call }) => call)).toEqual([old2, old1]);
    expect(tool.runs).toHaveLength(1);
    expect(sent(model)).not.toMatch(/old1|old2|Old|Before|Later/);
    expect(lastDigest(model.requests.at(-1)).updates).toMatchObject([
      { event: 'not undone', action: 'mail', input: { to: 'Ann' }, receipt: { status: 'done' } },
    ]);
    expect(parts('call').map(({ id }) => id)).toEqual([kept, mailed]);
    expect(session.state.messages[2].parts.map(({ type }) => type)).toEqual(['rewind', 'call']);
  });

  test('a write that remains runs again only if the user approves, however the model words it', async () => {
    const tool = mailTool();
    const turns = [
      { calls: [mail('Ann')] },
      'Sent.',
      { calls: [mail('ann')] },
      'No.',
      { calls: [mail('Ann')] },
      'Yes.',
      { calls: [mail('Bob')] },
      'Sent.',
    ];
    const chat = start({ tools: [tool], turns });
    const { session } = chat;
    await session.send('Mail Ann');
    for (const approved of [false, true]) {
      const result = session.regenerate();
      // The second time, the dropped reply has changed nothing.
      if (!approved) await agree(chat);
      const asked = await question(chat, 'approval');
      expect([asked.why, tool.runs.length]).toEqual(['repeat', 1]);
      await session.answer(asked.id, approved);
      await result;
    }
    await session.send('Now Bob');
    expect(tool.runs.map(({ input }) => input.to)).toEqual(['Ann', 'Ann', 'Bob']);
  });

  test('the model still hears of an undo of an earlier call that happened among the dropped turns', async () => {
    const { session, model, parts } = start({
      ports: [listPort().port],
      turns: [{ calls: [add('a')] }, 'Added.', 'Two.', 'Three.', 'New.'],
    });
    await session.send('Add');
    await session.send('Second');
    await session.undo(parts('call')[0].id);
    await session.send('Third');
    await session.edit(session.state.messages[2].id, 'Again');
    expect(lastDigest(model.requests.at(-1)).updates).toMatchObject([{ event: 'undone', action: 'add' }]);
  });

  test('editing the first message twice leaves only the last version', async () => {
    const { session, model } = start({ turns: ['A.', 'B.', 'C.'] });
    await session.send('one');
    for (const text of ['two', 'three']) await session.edit(session.state.messages[0].id, text);
    expect(
      model.requests
        .at(-1)
        .messages.slice(1)
        .map(({ content }) => content.split('\n').at(-1)),
    ).toEqual(['three']);
  });
});

test.each([
  ['No', ({ session }, id) => session.answer(id, false)],
  ['Stop', ({ session }) => session.stop()],
  ['a new message', ({ session }) => session.send('Never mind')],
])('%s at the question undoes nothing and drops nothing', async (_, refuse) => {
  const { store, port } = listPort();
  const chat = testSession({ ports: [port], turns: [{ calls: [add('a')] }, 'Added.', 'Fine.'] });
  await chat.session.send('Add');
  const result = chat.session.regenerate();
  await refuse(chat, (await question(chat)).id);
  expect((await result).status).toBe('stopped');
  expect(store.items).toEqual(['a']);
  expect(chat.session.state.question).toBeUndefined();
  expect(chat.session.messages[1].content).toBe('Added.');
});

test('an undo that fails is asked about again, as a call that remains', async () => {
  const run = (_, call) => call.undo(() => Promise.reject(new Error('Locked.')));
  const { store, port } = listPort();
  const chat = testSession({
    ports: [port],
    tools: [mailTool({ run })],
    turns: [{ calls: [add('a'), mail('Ann')] }, 'Done.', 'New.'],
  });
  await chat.session.send('Go');
  const [added, mailed] = chat.parts('call').map(({ id }) => id);
  const result = chat.session.regenerate();
  await agree(chat);
  expect(await question(chat)).toMatchObject({ undo: [added], remaining: [mailed] });
  await agree(chat, result);
  expect(store.items).toEqual([]);
  expect(lastDigest(chat.model.requests.at(-1)).updates).toMatchObject([{ event: 'not undone', action: 'mail' }]);
});

test.each([
  ['rejected', 'was not undone'],
  ['unknown', 'may or may not have been undone'],
  ['partial', 'was only partly undone'],
])('after an undo that ends as %s, the model is told that the call %s', async (outcome, words) => {
  const run = (_, call) => call.undo(() => Promise.reject(Object.assign(new Error('Locked.'), { outcome })));
  const chat = testSession({ tools: [mailTool({ run })], turns: [{ calls: [mail('Ann')] }, 'Done.', 'New.'] });
  await chat.session.send('Go');
  const result = chat.session.regenerate();
  await agree(chat);
  await agree(chat, result);
  expect(lastDigest(chat.model.requests.at(-1)).updates[0].receipt.message).toContain(words);
});

test("the user's own edit is kept unless they agree to lose it", async () => {
  const { store, edit, port } = listPort();
  const chat = testSession({ ports: [port], turns: [{ calls: [add('a')] }, 'Added.', 'New.'] });
  await chat.session.send('Add');
  edit(['a', 'mine']);
  const result = agree(chat, chat.session.regenerate());
  await chat.session.answer((await question(chat, 'approval')).id, false);
  expect(await question(chat)).toMatchObject({ undo: [], remaining: [chat.parts('call')[0].id] });
  await agree(chat);
  expect([(await result).text, store.items]).toEqual(['New.', ['a', 'mine']]);
});

test('a call that is still in progress keeps its card, and its end is shown and told', async () => {
  const work = deferred();
  const tool = mailTool({ timeout: 1, run: () => work.promise });
  const chat = testSession({ tools: [tool], turns: [{ calls: [mail('Ann')] }, 'Unsure.', 'New.', 'Good.'] });
  await chat.session.send('Mail');
  await agree(chat, chat.session.regenerate());
  work.resolve('sent');
  await chat.until(() => chat.parts('call')[0].status === 'done');
  await chat.session.send('And?');
  expect(lastDigest(chat.model.requests.at(-1)).updates).toMatchObject([{ event: 'ended', action: 'mail' }]);
});

test('a rewind to before a trim brings the trimmed messages back, without the summary', async () => {
  const { session, model, settings, parts } = testSession({ turns: ['A.', 'B.', 'C.', 'The summary.', 'D.', 'New.'] });
  for (const text of ['one', 'two', 'three']) await session.send(text);
  settings.maxMessages = 5;
  await session.send('four');
  expect(sent(model)).toContain('The summary.');
  settings.maxMessages = undefined;
  await session.edit(session.state.messages[4].id, 'five');
  expect(
    model.requests
      .at(-1)
      .messages.slice(1)
      .map(({ content }) => content.split('\n').at(-1)),
  ).toEqual(['one', 'A.', 'two', 'B.', 'five']);
  expect(sent(model)).not.toContain('summary');
  expect(parts('trim')).toEqual([]);
});

test('the stored log, the inspector and replay agree with the live thread', async () => {
  const turns = [{ calls: [add('old'), mail('Ann')] }, 'Old.', { calls: [add('new'), mail('Ann')] }, 'New.'];
  const chat = testSession({ ports: [listPort().port], tools: [mailTool()], turns });
  const { session, model } = chat;
  await session.send('Before');
  const result = agree(chat, session.edit('0', 'After'));
  await session.answer((await question(chat, 'approval')).id, false);
  await result;

  const stored = new Thread({ events: JSON.parse(JSON.stringify(session.events)) });
  expect([stored.title, stored.messages]).toEqual(['After', session.messages]);
  const ids = (messages) => messages.map(({ id, parts }) => [id, parts.map((part) => part.id)]);
  expect(
    ids(
      new MessageList(
        stored,
        () => false,
        () => callCode,
      ).messages,
    ),
  ).toEqual(ids(session.state.messages));
  expect(new ContextWindow(stored).sync().entries[0].message.text).toBe(model.requests.at(-1).messages[1].content);

  const runs = new Timeline(session.events).sync().rows.filter(({ kind }) => kind === 'run');
  expect(runs.map(({ text, dropped }) => [text, dropped])).toEqual([
    ['Before', true],
    ['After', undefined],
  ]);

  const [fresh, tool] = [listPort(), mailTool()];
  expect((await replay(session.exportTrace(), { ports: [fresh.port], tools: [tool] })).difference).toBeUndefined();
  expect([fresh.store.items, tool.runs.length]).toEqual([['new'], 1]);
});

test('a wrong id or text changes nothing, and an edit keeps the images', async () => {
  const images = ['data:image/png;base64,AAAA'];
  const { session, parts } = testSession({ turns: ['A.', 'B.'] });
  expect((await session.regenerate()).error.message).toMatch(/no such reply/);
  await session.send({ text: 'Look', images });
  const { length } = session.events;
  for (const id of ['', 'x', '999', undefined, session.state.messages[1].id]) {
    expect((await session.edit(id, 'Hi')).error.message).toMatch(/No message of the user/);
  }
  expect((await session.edit('0', 'x'.repeat(1e6))).error.kind).toBe('message_too_long');
  await expect(session.edit('0')).rejects.toThrow(/must be a string/);
  expect(session.events).toHaveLength(length);
  await session.edit('0', 'See');
  expect(parts('image').map(({ url }) => url)).toEqual(images);
  expect((await session.edit('0', 'Stale')).status).toBe('failed');
});

describe('our server', () => {
  const connect = (server) => testSession({ api: 'ag-ui', endpoint: 'http://localhost/agent', fetch: server.fetch });

  test('asks before it repeats a tool of its own that remains', async () => {
    const tool = mailTool();
    const server = testServer({
      tools: [tool],
      turns: [{ calls: [mail('Ann')] }, 'Sent.', { calls: [mail('Ann')] }, 'Not again.'],
    });
    const chat = connect(server);
    await chat.session.send('Mail Ann');
    const result = agree(chat, chat.session.regenerate());
    const asked = await question(chat, 'approval');
    expect(asked.why).toBe('repeat');
    expect(lastDigest(server.model.requests.at(-1)).updates).toMatchObject([{ event: 'not undone', action: 'mail' }]);
    await chat.session.answer(asked.id, false);
    expect([(await result).text, tool.runs.length]).toEqual(['Not again.', 1]);
  });

  test('keeps one log when the first run, which never finished, is edited', async () => {
    const tool = mailTool();
    const failure = Response.json({ error: { message: 'No.' } }, { status: 400 });
    const server = testServer({ tools: [tool], turns: [{ calls: [mail('Ann')] }, failure, 'New.', 'More.'] });
    const chat = connect(server);
    expect((await chat.session.send('Before')).status).toBe('failed');
    await agree(chat, chat.session.edit('0', 'After'));
    await chat.session.send('Next');
    expect(sent(server.model)).toMatch(/not undone.*After.*New\..*Next/);
    expect(sent(server.model)).not.toContain('Before');
  });
});
