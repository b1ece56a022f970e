import { readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { traceOf } from '../../src/storage/trace.ts';
import { replay } from '../../src/testing/index.ts';
import { deferred, storeCall, testAgent } from '../support/agent.js';
import { boardPort, boardReducers, onBoard } from '../support/board.js';
import { addLine, cartCall, cartHost } from '../support/cart.js';
import { countedTool, remoteAgent, testServer } from '../support/server-loop.js';

const SAMPLE = readFileSync(new URL('../storage/samples/trace-v1.json', import.meta.url));

/** The trace of one run. */
async function record(ports, turns, { approve = true, ...settings } = {}) {
  const { send, thread, agent } = testAgent({ ports, turns: [...turns, 'Done.'], ...settings });
  thread.subscribe(({ type, call }) => type === 'approval-request' && agent.answer(call, approve));
  await send();
  return traceOf(thread);
}

async function replaySample(breakIt = () => {}) {
  const host = cartHost();
  breakIt(host);
  return { ...(await replay(SAMPLE, { ports: [host.port], tools: host.tools })), store: host.store };
}

describe('replaying the version 1 sample', () => {
  it('is green, with its approvals, its refusals and its undo', async () => {
    const { store, ...result } = await replaySample();
    expect(result).toEqual({ ok: true, calls: 7, skipped: 0 });
    expect(store.lines).toEqual([{ product: '龙井茶', quantity: 2 }]);
  });

  it('stops at the first state that differs, and says where', async () => {
    const { ok, calls, difference } = await replaySample(({ store }) => {
      store.add = (product) => store.set([...store.lines, { product, quantity: 1 }]);
    });
    expect([ok, calls]).toEqual([false, 1]);
    expect(difference).toMatchObject({ action: 'add', path: 'state.lines[0].quantity', expected: 2, actual: 1 });
    expect(difference.message).toBe(
      'Run 1, step 1, cart.add: state.lines[0].quantity was 2 in the trace, and is 1 now.',
    );
  });

  it.each([
    ['a failure that is swallowed', ({ store }) => (store.checkOut = () => {}), 'receipt.status'],
    ['a store that starts otherwise', ({ store }) => store.add('cup', 1), 'before.lines[0]'],
    ['an approval that is no longer asked', ({ port }) => delete port.actions.checkOut.confirm, 'asked'],
    ['a declined call that now runs', ({ port }) => delete port.actions.clear.confirm, 'receipt.status'],
    ['a looser schema', ({ port }) => delete port.actions.add.input, 'receipt.status'],
    [
      'an undo that is gone',
      ({ port, store }) => (port.actions.add.run = (i) => store.add(i.product, i.quantity)),
      'undo',
    ],
    ["a tool's other result", ({ tools }) => (tools[0].run = ({ product }) => ({ product })), 'receipt.result.yuan'],
  ])('is red for %s', async (_, breakIt, path) => {
    expect((await replaySample(breakIt)).difference.path).toBe(path);
  });

  it('never calls a port with another key, and says which was needed', async () => {
    const { difference, store } = await replaySample(({ store }) => (store.customer = 'Lin'));
    expect(difference.message).toContain('Needed: cart (key "Mei"). Mounted: cart (key "Lin").');
    expect(store.revision).toBe(0);
  });

  it('leaves plain tools out unless they are given', async () => {
    expect(await replay(SAMPLE, { ports: [cartHost().port] })).toEqual({ ok: true, calls: 5, skipped: 2 });
  });
});

describe('replay', () => {
  const cartOf = (customer) => {
    const host = cartHost();
    host.store.customer = customer;
    return host;
  };

  it('pairs ports of one name by their keys, in whatever order they are mounted', async () => {
    const trace = await record([cartOf('Mei').port, cartOf('Lin').port], [{ calls: [addLine('tea')] }]);
    const key = trace.events.find(({ type }) => type === 'receipt').subject.target.key;
    const hosts = [cartOf('Lin'), cartOf('Mei')];
    expect((await replay(trace, { ports: hosts.map(({ port }) => port) })).ok).toBe(true);
    expect(hosts.filter(({ store }) => store.lines.length).map(({ store }) => store.customer)).toEqual([key]);
  });

  it('pairs ports with no key by their titles', async () => {
    const keyless = (...names) => names.map((name) => ({ ...cartOf(name).port, key: undefined }));
    const trace = await record(keyless('Mei', 'Lin'), [{ calls: [addLine('tea')] }]);
    expect((await replay(trace, { ports: keyless('Lin', 'Mei') })).difference).toBeUndefined();
    expect((await replay(trace, { ports: keyless('Mei', 'Lin') })).difference).toBeUndefined();
  });

  it('follows a target that an action replaces, and a name written for an id', async () => {
    const switching = () => {
      const { port, store } = cartHost();
      port.actions.switch = { description: 'Switch.', run: () => void (store.customer = 'Lin') };
      return port;
    };
    const byName = storeCall({ op: 'invoke', target: 'cart', action: 'add', input: { product: 'cup', quantity: 1 } });
    const trace = await record([switching()], [{ calls: [cartCall('switch'), addLine('tea')] }, { calls: [byName] }]);
    expect(trace.events.flatMap(({ receipt }) => receipt?.code ?? receipt?.status ?? [])).toEqual([
      'done',
      'target_gone',
      'done',
    ]);
    expect(await replay(trace, { ports: [switching()] })).toEqual({ ok: true, calls: 3, skipped: 0 });
  });

  it("repeats a conflict when the test repeats the user's edit", async () => {
    const first = cartHost();
    const editThenCall = () => (first.store.add('cup', 1), { calls: [addLine('tea')] });
    const trace = await record([first.port], [editThenCall]);
    const { port, store } = cartHost();
    expect((await replay(trace, { ports: [port], beforeCalls: () => store.add('cup', 1) })).ok).toBe(true);
    expect((await replay(trace, { ports: [cartHost().port] })).difference).toMatchObject({
      expected: 'refused',
      actual: 'done',
    });
  });

  it('sees ports that the test mounts before a run', async () => {
    const trace = await record([cartHost().port], [{ calls: [addLine('tea')] }]);
    const mounted = [];
    expect((await replay(trace, { ports: () => mounted, beforeRun: () => mounted.push(cartHost().port) })).ok).toBe(
      true,
    );
  });

  it('maps call ids, and ids that the host makes up where they are ignored', async () => {
    function notes() {
      const rows = new Map();
      const create = (_, call) => {
        const id = crypto.randomUUID();
        rows.set(id, call.id);
        return { id };
      };
      const actions = {
        create: { description: 'Create.', run: create },
        remove: { description: 'Remove.', run: ({ id }) => rows.delete(id) },
      };
      return {
        name: 'notes',
        description: 'Notes.',
        inspect: () => [...rows].map(([id, by]) => ({ id, by })),
        actions,
      };
    }
    const remove = ({ messages }) => ({
      calls: [{ target: 'notes', action: 'remove', input: JSON.parse(messages.at(-1).content).receipt.result }],
    });
    const trace = await record([notes()], [{ calls: [{ target: 'notes', action: 'create' }] }, remove]);
    expect((await replay(trace, { ports: [notes()] })).difference.path).toBe('receipt.result.id');
    expect(await replay(trace, { ports: [notes()], ignore: ['id'] })).toEqual({ ok: true, calls: 2, skipped: 0 });
    expect((await replay(trace, { ports: [notes()], ignore: (path) => path.endsWith('.id') })).ok).toBe(true);
  });

  it('does not make calls that never reached the host', async () => {
    const calls = [addLine('tea', 0), addLine('cup'), { name: 'frontend_store', arguments: '{"op":"inv' }];
    const trace = await record([cartHost().port], [{ calls }]);
    const { port, store } = cartHost();
    expect(await replay(trace, { ports: [port] })).toEqual({ ok: true, calls: 1, skipped: 2 });
    expect(store.lines).toEqual([]);
  });

  it('judges pending work by its end, however long it takes now', async () => {
    const syncing = (work) => {
      const { port } = cartHost();
      port.actions.sync = { description: 'Sync.', run: (_, call) => call.pending('Syncing', work()) };
      return port;
    };
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => vi.useRealTimers());
    const job = deferred();
    const { send, next, thread } = testAgent({
      ports: [syncing(() => job.promise)],
      turns: [{ calls: [cartCall('sync')] }, 'Ok'],
    });
    const [sent, started, ended] = [send(), next('call-start'), next('late-end')];
    await started;
    await vi.advanceTimersByTimeAsync(2000);
    await sent;
    job.resolve();
    await ended;

    expect((await replay(traceOf(thread), { ports: [syncing(async () => {})] })).ok).toBe(true);
    const { difference } = await replay(traceOf(thread), {
      ports: [syncing(() => Promise.reject(new Error('Offline')))],
    });
    expect(difference).toMatchObject({ path: 'receipt.status', expected: 'done', actual: 'failed' });
  });

  it.each([
    [true, { calls: 3, skipped: 1 }, ['play', 'add', 'remove']],
    [false, { calls: 1, skipped: 3 }, ['play']],
  ])("makes only the page's calls of a server's run, whose batch was approved: %s", async (approved, counts, ran) => {
    const batch = { calls: [onBoard('add'), onBoard('remove', { id: 'out' })] };
    const turns = [{ calls: [{ tool: 'look' }] }, { calls: [onBoard('play')] }, batch, 'Ready.', 'Done.'];
    const server = testServer({ turns, tools: [countedTool('look')], reducers: { board: boardReducers } });
    const { send, thread, answerAll } = remoteAgent(server, { ports: [boardPort().port] });
    answerAll(approved);
    await send();
    const { port, store } = boardPort();
    expect(await replay(traceOf(thread), { ports: [port], tools: [] })).toEqual({ ok: true, ...counts });
    expect(store.ran).toEqual(ran);
  });

  it('shows two long texts where they part', async () => {
    const noting = (end) => ({ ...cartHost().port, inspect: () => ({ note: `${'Same. '.repeat(200)}${end}` }) });
    const trace = await record([noting('Old.')], [{ calls: [addLine('tea')] }]);
    const { difference } = await replay(trace, { ports: [noting('New.')] });
    expect(difference.message).toMatch(/before\.note was ….{40}Old\." in the trace, and is ….{40}New\." now/);
  });

  it('names a tool that it left out before a difference', async () => {
    const { port, store } = cartHost();
    const tools = [{ name: 'fill', description: 'Fill the cart.', run: () => store.add('cup', 1) }];
    const trace = await record([port], [{ calls: [{ tool: 'fill' }] }, { calls: [addLine('tea')] }], { tools });
    const { difference } = await replay(trace, { ports: [cartHost().port] });
    expect(difference.message).toContain('The tool "fill" was left out: to replay it, pass "tools".');
  });

  it('gives the error of an undo that fails now', async () => {
    const { difference } = await replaySample(({ port, store }) => {
      port.actions.add.run = ({ product, quantity }, call) => {
        call.undo(() => Promise.reject(new Error('Offline')));
        store.add(product, quantity);
      };
    });
    expect(difference.message).toMatch(/undo\.status was "done" in the trace, and is "failed" now.*Offline/);
  });

  it('rejects a trace with nothing to check', async () => {
    await expect(replay(await record([], []), { ports: [] })).rejects.toThrow('no call to replay');
    await expect(replay('{"format":', { ports: [] })).rejects.toThrow('cut short');
  });
});
