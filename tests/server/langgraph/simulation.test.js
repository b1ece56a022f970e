import { describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { lastDigest, never, toolResults } from '../../support/agent.js';
import { boardPort, boardReducers, onBoard } from '../../support/board.js';
import { countedTool, remoteAgent, testServer } from '../../support/server-loop.js';

const ADD = onBoard('add');
const LINK = onBoard('link', { from: 'n1', to: 'out' });
const EMPTY = boardPort().store.state;

function planning(turns, { tools, maxSteps, ...fields } = {}) {
  const board = boardPort(fields);
  const server = testServer({ turns, tools, maxSteps, reducers: { board: boardReducers } });
  const client = remoteAgent(server, { ports: [board.port] });
  /** What the last model request was told of the staged operations. */
  const told = () =>
    lastDigest(server.model.requests.at(-1)).updates.map(
      ({ event, action, receipt }) => `${action} ${event} ${receipt.code ?? receipt.status}`,
    );
  return { ...board, server, client, told };
}

const failOn =
  (...names) =>
  (name) => {
    if (names.includes(name)) throw new Error(`No ${name}.`);
  };

describe('a plan', () => {
  it('is built on a shadow, with ids read back, and reaches the page as one batch', async () => {
    const linkNew = (request) => {
      expect(store.ran).toEqual([]);
      return {
        text: 'Linking.',
        calls: [onBoard('link', { from: toolResults(request)[0].receipt.result.id, to: 'out' })],
      };
    };
    const { store, server, client } = planning([{ calls: [ADD] }, linkNew, 'Linked.']);
    expect(await client.send()).toEqual({ status: 'done', text: 'Linked.' });

    expect(store.state).toEqual({ nodes: ['out', 'n1'], links: ['n1>out'], next: 2 });
    expect(toolResults(server.model.requests[2]).map(({ receipt }) => receipt.status)).toEqual(['staged', 'staged']);
    expect([client.inputs.length, server.model.requests.length]).toEqual([2, 3]);
    const order = client.thread.events.flatMap(({ type, text }) =>
      type === 'batch-end' ? type : (type === 'reply' && text) || [],
    );
    expect(order).toEqual(['batch-end', 'Linking.', 'Linked.']);
    const audit = await server.handler.audit({ threadId: client.thread.id });
    expect(audit.map(({ receipts }) => receipts.map(({ status }) => status))).toEqual([
      ['staged', 'done'],
      ['staged', 'done'],
    ]);
  });

  it('never reaches the page if a step is impossible', async () => {
    const turns = [
      { calls: [ADD] },
      { text: 'Linked!', calls: [onBoard('link', { from: 'n1', to: 'n9' }), ADD] },
      'There is no n9.',
    ];
    const { store, server, client, told } = planning(turns);
    expect((await client.send()).text).toBe('There is no n9.');
    expect(store.ran).toEqual([]);
    expect(client.inputs).toHaveLength(1);
    expect(client.ends()).toEqual(['skipped', 'rejected', 'skipped']);
    expect(told()).toEqual(['add ended skipped']);
    expect(lastDigest(server.model.requests[2]).targets[0].state).toEqual(EMPTY);
    expect(JSON.stringify(server.events)).not.toContain('Linked!');
    const { message } = toolResults(server.model.requests[2])[1].receipt;
    expect(message).toContain('There is no node n9.');
    expect(message).not.toContain('taken effect');
  });

  it('can be staged again after that, with the same ids', async () => {
    const { store, client } = planning([{ calls: [ADD, onBoard('link', {})] }, { calls: [ADD, LINK] }, 'Linked.']);
    expect((await client.send()).text).toBe('Linked.');
    expect(store.state.links).toEqual(['n1>out']);
  });

  it('leaves the patterns in a client’s schema to the page', async () => {
    const { store, port, client, told } = planning([{ calls: [ADD, LINK] }, 'Linked.', 'No.']);
    port.actions.link.input.properties.from = { type: 'string', pattern: '^x$' };
    await client.send();
    expect(told()).toEqual(['add ended skipped', 'link ended invalid_input']);
    expect(store.ran).toEqual([]);
  });

  it('goes to the page before any call that is not simulated', async () => {
    const tool = countedTool('publish', { run: () => void store.ran.push('publish') });
    const { store, client } = planning([{ calls: [ADD, onBoard('play'), LINK, { tool: 'publish' }] }, 'Done.'], {
      tools: [tool],
    });
    await client.send();
    expect(store.ran).toEqual(['add', 'play', 'link', 'publish']);
  });

  it('goes to the page when the steps run out', async () => {
    const { store, client } = planning([{ calls: [ADD] }], { maxSteps: 1 });
    expect((await client.send()).status).toBe('step-limit');
    expect(store.ran).toEqual(['add']);
  });

  it('outlasts a failed model request and a restart, but not an edit meanwhile', async () => {
    const fault = () => new Response('{}', { status: 400 });
    const { store, edit, server, client, told } = planning([
      { calls: [ADD] },
      fault,
      { calls: [LINK] },
      fault,
      'You changed it.',
    ]);
    await client.send();
    server.restart();
    await client.agent.retry();
    expect(toolResults(server.model.requests[3])[1].state.links).toEqual(['n1>out']);
    edit(EMPTY);
    await client.agent.retry();
    expect(told()).toEqual(['add ended conflict', 'link ended conflict']);
    expect(store.ran).toEqual([]);
  });

  it('that a reload has left without its target is dropped for that reason, and blames no edit', async () => {
    const { store, server, client, told } = planning([{ calls: [ADD] }, new Response('{}', { status: 400 }), 'Gone.']);
    await client.send();
    server.restart();
    const reloaded = client.reload();
    expect((await reloaded.agent.retry()).text).toBe('Gone.');
    expect([told(), reloaded.ends(), store.ran]).toEqual([['add ended target_gone'], ['target_gone'], []]);
    expect(lastDigest(server.model.requests[2]).updates[0].receipt.message).toContain('reloaded');
  });

  it.each([
    ['a default', z.string().default('out'), undefined, 'staged'],
    ['a transform', z.number().transform(() => 'out'), 1, 'done'],
  ])('agrees with the page about %s in an input', async (_, to, given, status) => {
    const { store, port, server, client } = planning([
      { calls: [onBoard('link', { from: 'out', to: given })] },
      'Done.',
    ]);
    port.actions.link.input = z.object({ from: z.string(), to });
    expect((await client.send()).text).toBe('Done.');
    expect([store.state.links, toolResults(server.model.requests[1])[0].receipt.status]).toEqual([['out>out'], status]);
  });

  it('asks once with confirm-writes, when it reaches the page', async () => {
    const { store, client } = planning([{ calls: [ADD, LINK] }, 'Linked.']);
    client.settings.confirm = true;
    client.answerAll(true);
    await client.send();
    expect([client.events('approval-request').length, store.ran]).toEqual([1, ['add', 'link']]);
  });

  it('is cancelled by a new message', async () => {
    const { store, client, told } = planning([{ calls: [ADD] }, () => (client.agent.stop(), never()), 'Hello.']);
    await client.send();
    await client.send('hi');
    expect(told()).toEqual(['add ended cancelled']);
    expect(store.ran).toEqual([]);
  });
});

describe('a batch', () => {
  const THREE = [{ calls: [ADD, LINK, ADD] }, 'All done!', 'It failed.'];
  const REMOVALS = [
    { calls: [ADD, onBoard('remove', { id: 'out' }), onBoard('remove', { id: 'n1' })] },
    'All done!',
    'As you wish.',
  ];

  it('asks once, listing every operation, before any runs', async () => {
    const { store, client } = planning(REMOVALS);
    const result = client.send();
    const { call, batch } = await client.next('approval-request');
    expect(batch.map(({ subject, question }) => question ?? subject.name)).toEqual([
      'add',
      'Remove out?',
      'Remove n1?',
    ]);
    expect(store.ran).toEqual([]);
    client.agent.answer(call, true);
    expect((await result).text).toBe('All done!');
    expect(store.state.nodes).toEqual([]);
  });

  it('that is declined changes nothing, and its text is dropped', async () => {
    const { store, server, client, told } = planning(REMOVALS);
    client.answerAll(false);
    await client.send();
    expect(store.ran).toEqual([]);
    expect(told()).toEqual(['add ended declined', 'remove ended declined', 'remove ended declined']);
    expect(client.thread.messages.at(-1).content).toBe('As you wish.');
    expect(JSON.stringify([server.events, server.model.requests])).not.toContain('All done!');
  });

  it.each(['while the model planned', 'while the approval was open'])('gives way to an edit made %s', async (when) => {
    const early = when.includes('model');
    const { store, edit, client, told } = planning(REMOVALS.with(1, () => (early && edit(EMPTY), 'All done!')));
    void client.next('approval-request').then(({ call }) => (edit(EMPTY), client.agent.answer(call, true)));
    await client.send();
    expect(store.ran).toEqual([]);
    expect(told()[0]).toBe('add ended conflict');
  });

  it('is taken back when an operation fails, and the model gets the real receipts', async () => {
    const { store, client, told } = planning(THREE, { before: failOn('link') });
    expect((await client.send()).text).toBe('It failed.');
    expect(store.state).toEqual(EMPTY);
    expect(told()).toEqual(['add ended done', 'link ended failed', 'add ended skipped', 'add undone done']);
    expect(client.thread.messages.map(({ content }) => content)).toEqual(['Go', 'It failed.']);
  });

  it('is taken back without a question where the failure moved only the revision', async () => {
    const before = (name) => name === 'link' && (edit(store.state), Promise.reject(new Error('No.')));
    const { store, edit, client } = planning([{ calls: [ADD, ADD, LINK] }, 'All done!', 'It failed.'], { before });
    await client.send();
    expect(store.state).toEqual(EMPTY);
  });

  it('is not taken back over an edit that the user made meanwhile, unless they agree', async () => {
    const mine = { ...EMPTY, nodes: ['mine'] };
    const { store, edit, client, told } = planning(THREE, { before: (name) => name === 'link' && edit(mine) });
    client.answerAll(false);
    await client.send();
    expect(client.events('approval-request')).toMatchObject([{ why: 'undo' }]);
    expect(store.state).toEqual(mine);
    expect(told()).toEqual(['add ended done', 'link ended failed', 'add ended skipped']);
  });

  it('with work still pending stays applied, but its text is dropped', async () => {
    function before(name, _, call) {
      if (name !== 'link') return;
      call.pending('Saving', never());
      // Skips the two seconds that a call waits for its pending work.
      vi.useFakeTimers({ toFake: ['setTimeout'] });
      setImmediate(() => vi.runOnlyPendingTimers().useRealTimers());
    }
    const { store, client, told } = planning([{ calls: [ADD, LINK] }, 'All done!', 'Still saving.'], { before });
    expect((await client.send()).text).toBe('Still saving.');
    expect(told()).toEqual(['add ended done', 'link ended pending']);
    expect(store.state.links).toEqual(['n1>out']);
  });

  it('says exactly what remains when an undo fails', async () => {
    const turns = [{ calls: [ADD, LINK, ADD, onBoard('remove', { id: 'out' })] }, 'All done!', 'Partly.'];
    const { store, server, client } = planning(turns, { before: failOn('remove', 'undo link') });
    client.answerAll(true);
    await client.send();
    expect(store.state).toMatchObject({ nodes: ['out', 'n1'], links: ['n1>out'] });
    const messages = lastDigest(server.model.requests[2]).updates.map(({ receipt }) => receipt.message);
    expect(messages.slice(0, 3).map((message) => /step (.*)\./.exec(message)[1])).toEqual([
      'could not be taken back',
      'could not be taken back',
      'was taken back',
    ]);
  });

  it('stops where the page returns another id than the plan was built on', async () => {
    const before = (name) => name === 'add' && (store.state = { ...store.state, next: 7 });
    const { store, client } = planning(THREE, { before });
    expect((await client.send()).text).toBe('It failed.');
    expect([store.ran, store.state.nodes]).toEqual([['add'], ['out']]);
  });

  it('whose last step returned another id has its text dropped, even where that step stays', async () => {
    const { store, edit, port, server, client } = planning([{ calls: [ADD] }, 'Added n1!', 'It is n7.']);
    const { run } = port.actions.add;
    port.actions.add.run = (...given) => (edit({ ...EMPTY, next: 7 }), run(...given));
    client.thread.subscribe(({ type }) => type === 'receipt' && edit({ ...store.state, links: ['mine'] }));
    client.answerAll(false);
    expect((await client.send()).text).toBe('It is n7.');
    expect(lastDigest(server.model.requests[2]).updates[0].receipt).toEqual({
      status: 'done',
      result: { id: 'n7' },
      message: expect.stringMatching(/^The page gave another result .* could not be taken back\.$/),
    });
  });

  it('does not say that a step remains when the end of its undo was not seen', async () => {
    const before = (name) => (name === 'undo add' ? never() : failOn('link')(name));
    const { port, server, client } = planning(THREE, { before });
    port.actions.add.timeout = 200;
    await client.send();
    expect(lastDigest(server.model.requests[2]).updates[0].receipt.message).toContain('may or may not have been taken');
  });

  it('is taken back by Stop', async () => {
    const { store, client } = planning(THREE, { before: (name) => name === 'link' && (client.agent.stop(), never()) });
    expect((await client.send()).status).toBe('stopped');
    expect(client.ends()).toEqual(['done', 'stopped', 'skipped']);
    expect(store.state).toEqual(EMPTY);
  });

  it('that a reload cuts in two is reported as it stands, and not applied again', async () => {
    let reloaded;
    const before = (name) => name === 'link' && ((reloaded = client.reload()), never());
    const { store, client, told } = planning(THREE, { before });
    void client.send();
    await expect.poll(() => reloaded).toBeDefined();
    await reloaded.send('And?');
    expect(told()).toEqual(['add ended done', 'link ended interrupted', 'add ended cancelled']);
    expect(store.ran).toEqual(['add']);
  });

  it('keeps a later server tool of the reply from running when it fails', async () => {
    const tool = countedTool('publish');
    const { client } = planning([{ calls: [ADD] }, { calls: [{ tool: 'publish' }] }, 'No.'], {
      tools: [tool],
      before: failOn('add'),
    });
    await client.send();
    expect(client.ends()).toEqual(['failed', 'skipped']);
    expect(tool.runs).toEqual([]);
  });

  it.each([0, 1])('is one undo step, which asks %i times', async (edits) => {
    const { store, edit, client } = planning(THREE);
    await client.send();
    if (edits) edit(store.state);
    client.answerAll(true);
    await client.agent.undo([[...client.thread.calls.keys()][1]]);
    expect(store.state).toEqual(EMPTY);
    expect(client.events('approval-request')).toHaveLength(edits);
  });
});
