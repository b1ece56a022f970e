import { build } from 'esbuild';
import { describe, expect, it, vi } from 'vitest';
import { createSession } from '../../src/session/index.ts';
import { inProject } from '../hosts/guides.js';
import { add, deferred, listPort } from '../support/agent.js';
import { testSession } from './support.js';

describe('a session in Node', () => {
  it('runs a call on a given port, and shows the turn as messages with parts', async () => {
    const { port, store } = listPort();
    const { session } = testSession({ ports: [port], turns: [{ text: 'Adding.', calls: [add('tea')] }, 'Added.'] });
    expect(await session.send('Add tea')).toEqual({ status: 'done', text: 'Added.' });
    expect(store.items).toEqual(['tea']);
    expect(session.state).toMatchObject({ busy: false, queue: [], stored: false });
    expect(session.state.messages).toMatchObject([
      { role: 'user', parts: [{ type: 'text', text: 'Add tea' }] },
      {
        role: 'assistant',
        parts: [
          { type: 'text', text: 'Adding.' },
          { type: 'call', status: 'done', input: { word: 'tea' }, undoable: 1 },
          { type: 'text', text: 'Added.' },
          { type: 'end', status: 'done' },
        ],
      },
    ]);
    const ids = session.state.messages.flatMap(({ id, parts }) => [id, ...parts.map((part) => part.id)]);
    expect(new Set(ids).size).toBe(7);
  });

  it('gives states that are frozen JSON, never change, and share what has not changed', async () => {
    const { session } = testSession({ ports: [listPort().port], turns: [{ calls: [add('tea')] }, 'One.', 'Two.'] });
    const seen = [];
    session.subscribe(() => seen.push([session.state, JSON.stringify(session.state)]));
    await session.send('First');
    const first = session.state;
    expect(session.state).toBe(first);
    await session.send('Second');
    expect(seen.length).toBeGreaterThan(4);
    for (const [state, json] of seen) expect(state).toStrictEqual(JSON.parse(json));
    expect(session.state.messages[1]).toBe(first.messages[1]);
    expect(() => (first.messages[1].parts[0].input.word = 'coffee')).toThrow(TypeError);
  });

  it('shows text as it streams, in a part that keeps its id', async () => {
    const rest = deferred();
    async function* text() {
      yield 'Hel';
      yield 'lo';
      yield await rest.promise;
    }
    const { session, parts, until } = testSession({ turns: [{ text: text() }] });
    const sent = session.send('Hi');
    await until(() => parts('text')[1]?.text === 'Hello');
    const { id, streaming } = parts('text')[1];
    expect([streaming, session.state.busy]).toEqual([true, true]);
    rest.resolve('!');
    await sent;
    expect(parts('text')[1]).toEqual({ type: 'text', id, text: 'Hello!' });
  });

  it.each([
    [true, ['tea']],
    [false, []],
    ['false', []],
    [{ approved: false }, []],
  ])('holds a call until the open question is answered: %j', async (answer, items) => {
    const { port, store } = listPort({ add: { confirm: () => 'Add it?' } });
    const { session, until } = testSession({ ports: [port], turns: [{ calls: [add('tea')] }, 'Ok.'] });
    const sent = session.send('Add tea');
    const question = await until(({ question }) => question);
    expect(question).toMatchObject({ type: 'approval', question: 'Add it?', input: { word: 'tea' } });
    session.answer('another', true);
    expect(session.state.question).toBe(question);
    session.answer(question.id, answer);
    await sent;
    expect([store.items, session.state.question]).toEqual([items, undefined]);
  });

  it('undoes a call, and stops offering that on the call and on its run', async () => {
    const { port, store } = listPort();
    const { session, parts } = testSession({ ports: [port], turns: [{ calls: [add('a'), add('b')] }, 'Ok.'] });
    await session.send('Add');
    const [first, second] = parts('call');
    expect(parts('end')[0].undoable).toEqual([first.id, second.id]);
    expect(await session.undo(second.id)).toMatchObject([{ status: 'done' }]);
    expect(store.items).toEqual(['a']);
    expect(parts('call')[1]).toMatchObject({ status: 'undone', undoable: 0 });
    expect(parts('end')[0].undoable).toEqual([first.id]);
  });

  it('undoes a call while its panel is out of the document', async () => {
    const { port, store } = listPort();
    const { session, parts } = testSession({ ports: [port], turns: [{ calls: [add('a')] }, 'Ok.'] });
    await session.send('Add');
    session.goAway();
    await session.undo(parts('call')[0].id);
    expect(store.items).toEqual([]);
  });

  it('queues a message during a run, and gives it back as the draft on stop', async () => {
    const { session, model, until } = testSession({ turns: [() => new Promise(() => {})] });
    const sent = [session.send('First'), session.send('Second')];
    await vi.waitFor(() => expect(model.requests).toHaveLength(1));
    await until(({ queue }) => queue.length === 1);
    session.setDraft({ text: 'Third' });
    session.stop();
    expect((await Promise.all(sent)).map(({ status }) => status)).toEqual(['stopped', 'stopped']);
    expect(session.state).toMatchObject({ busy: false, queue: [], draft: { text: 'Second\n\nThird' } });
  });

  it('reads its settings and its ports anew at each step', async () => {
    let ports = [];
    const { session, settings, model } = testSession({ ports: () => ports, turns: ['One.', 'Two.'] });
    await session.send('First');
    ports = [listPort().port];
    settings.model = 'other';
    await session.send('Second');
    expect(model.requests.map((request) => request.model)).toEqual([undefined, 'other']);
    expect(model.requests[1].messages.at(-1).content).toContain('A list of words.');
  });

  it('tells each subscriber until it stops, even if another throws', async () => {
    const error = vi.spyOn(console, 'error').mockImplementation(() => {});
    const { session } = testSession();
    const listener = vi.fn();
    session.subscribe(() => JSON.parse('{'));
    const stop = session.subscribe(listener);
    await session.newThread([{ role: 'assistant', content: 'Hello.' }]);
    expect(session.state.messages).toMatchObject([{ role: 'assistant', parts: [{ text: 'Hello.' }] }]);
    const calls = listener.mock.calls.length;
    stop();
    await session.newThread();
    expect([calls > 0, listener.mock.calls.length, error.mock.calls.length > 0]).toEqual([true, calls, true]);
    error.mockRestore();
  });

  it('names a malformed port at once, and a relative endpoint that nothing can answer', async () => {
    expect(() => createSession({ ports: [{ name: 'list' }] })).toThrow('Port "list" has no "description"');
    const { error } = await createSession({ endpoint: '/v1' }).send('Hi');
    expect(error).toEqual({ kind: 'bad_setting', message: '"endpoint" must start with "https://" or "http://".' });
  });
});

it('has every method of the element, and loads no Lit', async () => {
  const { AgentPanel } = await import('../../src/panel/agent-panel.ts');
  const own = Object.getOwnPropertyNames(AgentPanel.prototype);
  const session = createSession();
  const methods = own.filter((name) => !/^(focus|render|updated)$|Callback$|Update/.test(name));
  expect(methods).toContain('send');
  expect(methods.filter((name) => !(name in session || name in session.state))).toEqual([]);

  const options = { bundle: true, format: 'esm', packages: 'external', write: false, metafile: true };
  const { metafile } = await build({ entryPoints: [inProject('src/session/index.ts')], ...options });
  const packages = Object.values(metafile.outputs)[0].imports.map(({ path }) => path);
  expect(packages.filter((name) => /^@?lit/.test(name))).toEqual([]);
});
