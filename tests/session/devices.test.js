import { readFileSync } from 'node:fs';
import Database from 'libsql';
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { httpThreadStore } from '../../src/session/index.ts';
import { threadsServer } from '../server/threads/support.js';
import { add, deferred, listPort } from '../support/agent.js';
import { AGENT_URL, testServer } from '../support/server-loop.js';
import { testSession } from './support.js';

let server;
beforeEach(() => {
  server = threadsServer(new Database(':memory:'));
  const error = vi.spyOn(console, 'error').mockImplementation(() => {});
  return () => error.mockRestore();
});

/** A session on a device of its own, once it has opened the user's last thread. */
async function device({ network, ...settings } = {}) {
  // Sessions of one process with the same key would know of each other, as panels of one page do.
  const storageKey = `device-${Math.random()}`;
  const made = testSession({ threadStore: server.storeOf('ann', network), storageKey, ...settings });
  onTestFinished(() => made.session.close());
  await made.session.listThreads();
  return made;
}

const said = ({ session }) => session.messages.map(({ content }) => content);
const stored = async (id) => (await server.handler.storeOf('ann').read(id)).events;
const jsonOf = (value) => JSON.parse(JSON.stringify(value));
const offline = () => Promise.reject(new TypeError('Failed to fetch'));

describe('two devices', () => {
  it('take turns in one thread, each going on from what the other said', async () => {
    const desk = await device({ turns: ['One.', 'Three.'] });
    await desk.session.send('1');
    const phone = await device({ turns: ['Two.'] });
    await phone.session.send('2');
    desk.session.setDraft({ text: 'Typed' });
    await desk.session.send('3');
    expect(said(desk)).toEqual(['1', 'One.', '2', 'Two.', '3', 'Three.']);
    expect(desk.session.state).toMatchObject({ thread: phone.session.state.thread, draft: { text: 'Typed' } });
    expect(await desk.session.listThreads()).toHaveLength(1);
  });

  it('do not disturb a run by looking at it, and do not say that its call was not run', async () => {
    const { port, store } = listPort({ add: { confirm: true } });
    const desk = await device({ ports: [port], turns: [{ calls: [add('tea')] }, 'Added.'] });
    const sent = desk.session.send('Add tea');
    const { id } = await desk.until(({ question }) => question);
    await desk.session.listThreads();
    const phone = await device({ ports: [port] });
    expect([phone.parts('call')[0].status, phone.session.state.question]).toEqual(['unknown', undefined]);
    phone.session.answer(id, true);
    await phone.session.listThreads();
    desk.session.answer(id, true);
    expect([(await sent).status, store.items]).toEqual(['done', ['tea']]);
  });

  it('never both run the call of a request that both retry, and neither loses its side', async () => {
    const { port, store } = listPort();
    const bothAsked = deferred();
    let asked = 0;
    const answer = async () => {
      if (++asked === 2) bothAsked.resolve();
      await bothAsked.promise;
      return { calls: [add('tea')] };
    };
    const failure = Response.json({ error: { message: 'No.' } }, { status: 401 });
    const desk = await device({ ports: [port], turns: [failure, answer, 'Added.'] });
    await desk.session.send('Add tea');
    const phone = await device({ ports: [port], turns: [answer, 'Added.'] });
    const results = [desk, phone].map(({ session }) => session.retry().finally(bothAsked.resolve));
    expect((await Promise.all(results)).map(({ status }) => status).sort()).toEqual(['done', 'stopped']);
    expect(store.items).toEqual(['tea']);
    await Promise.all([desk, phone].map(({ session }) => session.listThreads()));
    expect([desk, phone].map(({ session }) => session.state.notice).sort()).toEqual(['copied', undefined]);
    for (const { session } of [desk, phone]) expect(await stored(session.state.thread)).toEqual(jsonOf(session.events));
  });

  it('do not run an approved call once the other has gone on', async () => {
    const { port, store } = listPort({ add: { confirm: true } });
    const desk = await device({ ports: [port], turns: [{ calls: [add('tea')] }] });
    const sent = desk.session.send('Add tea');
    const { id } = await desk.until(({ question }) => question);
    await desk.session.listThreads();
    await (await device({ turns: ['Fine.'] })).session.send('Never mind');
    desk.session.answer(id, true);
    expect([(await sent).status, store.items]).toEqual(['stopped', []]);
  });

  it('do not run a call that was paused after its start, once the other has gone on', async () => {
    const { port, store } = listPort();
    const desk = await device({ ports: [port], turns: [{ calls: [add('tea')] }] });
    desk.session.onEvent(({ type }) => type === 'call-start' && queueMicrotask(() => desk.session.goAway()));
    expect((await desk.session.send('Add tea')).paused).toBe(true);
    await desk.session.listThreads();
    await (await device({ turns: ['Fine.'] })).session.send('Never mind');
    desk.session.open();
    await desk.until(({ busy }) => !busy);
    expect([desk.parts('call')[0].status, store.items]).toEqual(['refused', []]);
  });

  it.each([
    ['sent it', true, '', ''],
    ['sent it and typed more', true, 'Theirs', 'Theirs'],
    ['typed something else', false, 'Theirs', 'Theirs\n\nMine'],
    ['cleared it', false, '', 'Mine'],
  ])('lose no draft, and offer none twice, when the other has %s', async (_, isSent, theirs, expected) => {
    const desk = await device({ turns: ['One.', 'Three.'] });
    await desk.session.send('1');
    desk.session.setDraft({ text: 'Mine' });
    await desk.session.listThreads();
    const phone = await device({ turns: ['Two.'] });
    await phone.session.send(isSent ? 'Mine' : '2');
    phone.session.setDraft({ text: theirs });
    await phone.session.listThreads();
    await desk.session.send('3');
    expect(desk.session.state.draft.text).toBe(expected);
  });

  it('keep the draft of a panel that was out of the document while the other went on', async () => {
    const desk = await device({ turns: ['One.'] });
    await desk.session.send('1');
    const phone = await device({ turns: ['Two.'] });
    desk.session.setDraft({ text: 'Mine' });
    desk.session.goAway();
    await desk.session.listThreads();
    phone.session.setDraft({ text: 'Theirs' });
    await phone.session.send('2');
    desk.session.open();
    await desk.until(({ messages }) => messages.length === 4);
    expect(desk.session.state.draft.text).toBe('Theirs\n\nMine');
  });

  it('each go on with our server loop after a conflict, and the model of the copy knows what has run', async () => {
    const { port, store } = listPort({ add: { confirm: true } });
    const turns = [
      { calls: [add('tea')] },
      'Added.',
      'Two.',
      { calls: [add('jam')] },
      'Fine.',
      'Copy.',
      'More.',
      'First.',
    ];
    const { model, fetch } = testServer({ turns });
    const settings = { api: 'ag-ui', endpoint: AGENT_URL, fetch, ports: [port] };
    const desk = await device(settings);
    const approve = async () => desk.session.answer((await desk.until(({ question }) => question)).id, true);
    await Promise.all([desk.session.send('Add tea'), approve()]);
    await desk.session.send('Second');
    const sent = desk.session.send('Add jam');
    await desk.until(({ question }) => question);
    await desk.session.listThreads();
    const phone = await device(settings);
    await phone.session.send('Never mind');
    await Promise.all([approve(), sent, desk.until(({ notice }) => notice === 'copied')]);

    expect(await desk.session.send('Go on')).toEqual({ status: 'done', text: 'Copy.' });
    expect((await desk.session.send('And on')).text).toBe('More.');
    const told = JSON.stringify(model.requests.at(-1).messages);
    expect(told).toMatch(/Add tea.*Added\..*Second.*Two\..*Add jam.*Go on.*Copy\..*And on/);
    expect(told).toMatch(/earlier call[^}]*tea/);
    expect(told).not.toMatch(/Never mind|earlier call[^}]*jam/);
    expect((await phone.session.send('Here too')).text).toBe('First.');
    expect(JSON.stringify(model.requests.at(-1))).not.toContain('Go on');
    expect(store.items).toEqual(['tea']);
  });

  it('do not bring back a thread that the other deleted', async () => {
    const desk = await device({ turns: ['One.', 'Two.'] });
    await desk.session.send('1');
    await (await device()).session.deleteThreads([desk.session.state.thread]);
    expect((await desk.session.send('2')).status).toBe('done');
    expect([desk.session.state.notice, await desk.session.listThreads()]).toEqual(['deleted', []]);
  });

  it('keep the title and the draft that the other has changed, in the middle of a run too', async () => {
    const reply = deferred();
    const desk = await device({ turns: ['One.', () => reply.promise] });
    await desk.session.send('1');
    const { thread } = desk.session.state;
    await desk.session.renameThread(thread, 'Old name');
    const sent = desk.session.send('2');
    await desk.until(({ activity }) => activity);
    await desk.session.listThreads();
    const phone = await device();
    phone.session.setDraft({ text: 'Typed' });
    await phone.session.renameThread(thread, 'New name');
    reply.resolve('Two.');
    expect((await sent).status).toBe('done');
    const head = async () => (await server.storeOf('ann').read(thread)).head;
    expect(await head()).toMatchObject({ title: 'New name', renamed: true, draft: 'Typed' });
    await desk.session.renameThread(thread, 'Old name');
    expect(await head()).toMatchObject({ title: 'Old name', draft: 'Typed' });
  });

  it('can rename a thread that the other has gone on with', async () => {
    const desk = await device({ turns: ['One.'] });
    await desk.session.send('1');
    const phone = await device({ turns: ['Two.'] });
    await phone.session.send('2');
    await desk.session.renameThread(desk.session.state.thread, 'Named');
    expect(await (await device()).session.listThreads()).toMatchObject([{ title: 'Named' }]);
  });

  it('lose nothing when one signs out', async () => {
    const desk = await device({ turns: ['One.'] });
    await desk.session.send('1');
    desk.session.setDraft({ text: 'Typed' });
    await desk.session.deleteThreads();
    expect([said(desk), desk.session.state.draft.text]).toEqual([[], '']);
    const phone = await device();
    expect([said(phone), phone.session.state.draft.text]).toEqual([['1', 'One.'], 'Typed']);
  });

  it('see a title that the other chose', async () => {
    const desk = await device({ turns: ['One.', 'Two.', 'Three.'] });
    await desk.session.send('First');
    const first = desk.session.state.thread;
    await desk.session.newThread();
    await desk.session.send('Second');
    await desk.session.renameThread(first, ' 第一 ');
    await desk.session.renameThread(desk.session.state.thread, 'Other');
    const phone = await device({ turns: ['Three.'] });
    await phone.session.send('More');
    expect((await phone.session.listThreads()).map(({ title }) => title)).toEqual(['Other', '第一']);
  });
});

describe('a store that fails', () => {
  it.each([
    ['is out of reach', () => offline()],
    ['answers with an error', () => new Response('Bad gateway', { status: 502 })],
    ['is a sign-in page', () => Response.json({ signIn: true })],
    ['stores each write and loses its answer', (pass) => pass().then(offline)],
  ])('lets the chat go on while it %s, and then gets all of it once', async (_, fail) => {
    const { port, store } = listPort();
    let isDown = false;
    const network = (pass, { method }) => (isDown && method === 'POST' ? fail(pass) : pass());
    const desk = await device({ network, ports: [port], turns: ['One.', { calls: [add('tea')] }, 'Two.', 'Three.'] });
    await desk.session.send('1');
    isDown = true;
    expect([(await desk.session.send('2')).status, desk.session.state.notice]).toEqual(['done', 'unreachable']);
    isDown = false;
    await desk.session.send('3');
    expect([store.items, desk.session.state.notice]).toEqual([['tea'], undefined]);
    expect(await stored(desk.session.state.thread)).toEqual(jsonOf(desk.session.events));
    expect(await desk.session.listThreads()).toHaveLength(1);
  });

  it('is tried again with no further message', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => vi.useRealTimers());
    let isDown = false;
    const desk = await device({ network: (pass) => (isDown ? offline() : pass()), turns: ['One.'] });
    isDown = true;
    await desk.session.send('1');
    isDown = false;
    await vi.advanceTimersByTimeAsync(30_000);
    await desk.until(({ notice }) => !notice);
    expect(await stored(desk.session.state.thread)).toEqual(jsonOf(desk.session.events));
  });
});

it.each(['list', 'read'])('lets the chat go on when a store never answers the first %s', async (method) => {
  await (await device({ turns: ['One.'] })).session.send('1');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const silent = deferred();
  let isSilent = false;
  function network(pass, url) {
    if ((isSilent ||= method === 'list' || url.includes('id='))) return (silent.resolve(), new Promise(() => {}));
    return pass();
  }
  const threadStore = httpThreadStore({
    endpoint: 'http://app.test/threads',
    headers: { 'x-user': 'ann' },
    fetch: (url, init) => network(() => server.send(url, init), url),
  });
  const { session, until } = testSession({ threadStore, turns: ['Two.'] });
  void session.send('2');
  await silent.promise;
  await vi.advanceTimersByTimeAsync(10_000);
  expect(session.state.notice).toBe('unreachable');
  await until(() => said({ session }).includes('Two.'));
});

it('keeps an unsent file with its thread, and shows it to no other thread or user', async () => {
  const attachments = [{ type: 'text', name: 'pay.txt', text: 'Private' }];
  const { session, settings } = await device({ turns: ['One.'] });
  await session.send('1');
  session.setDraft({ attachments });
  await session.newThread();
  expect(session.state.draft).toEqual({ text: '', images: [] });
  session.setDraft({ attachments });
  expect(await session.listThreads()).toHaveLength(2);
  settings.threadStore = server.storeOf('bob');
  session.open();
  expect(session.state.draft).toEqual({ text: '', images: [] });
});

it('opens a thread of format 1 whole from the host’s store, and stores it in the current format', async () => {
  const { head, batches } = JSON.parse(readFileSync(new URL('../storage/samples/thread-1.json', import.meta.url)));
  const events = batches.flatMap(([, batch]) => JSON.parse(batch));
  await server.storeOf('ann').write({ head, events, expected: 0 });
  const { session, parts } = await device({ turns: ['Still here.'] });
  expect([parts('call').map(({ status }) => status), session.state.draft.text]).toEqual([
    ['undone', 'failed'],
    '还没发送',
  ]);
  expect(session.events).toHaveLength(events.length);
  await session.send('Hello?');
  expect(await server.storeOf('ann').read(head.id)).toMatchObject({
    head: { version: 2 },
    events: jsonOf(session.events),
  });
});

describe('with no store', () => {
  it('keeps the old thread on request, with its undo, until the host starts afresh', async () => {
    const { port, store } = listPort();
    const { session, parts } = testSession({ ports: [port], turns: [{ calls: [add('tea')] }, 'One.', 'Two.'] });
    await session.send('First');
    const first = session.state.thread;
    expect(session.state.hasThreads).toBe(false);
    await session.newThread([], { keep: true });
    await session.send('Second');
    expect((await session.listThreads()).map(({ title }) => title)).toEqual(['Second', 'First']);
    await session.openThread(first);
    await session.undo(parts('call')[0].id);
    expect(store.items).toEqual([]);
    await session.newThread();
    expect([session.state.hasThreads, await session.listThreads()]).toEqual([false, []]);
  });
});
