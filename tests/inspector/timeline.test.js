import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { approvalOf, approverOf, labelOf, rowStatus } from '../../src/inspector/timeline/row-facts.ts';
import { Search } from '../../src/inspector/timeline/search.ts';
import { translator } from '../../src/inspector/strings/strings.ts';
import { readTrace } from '../../src/storage/read-trace.ts';
import { Timeline } from '../../src/inspector/timeline/timeline.ts';
import { spansOf } from '../../src/inspector/timeline/timing.ts';
import { lossOf } from '../../src/inspector/timeline/trims.ts';
import { testAgent } from '../support/agent.js';
import { boardPort, boardReducers, onBoard } from '../support/board.js';
import { countedTool, remoteAgent, testServer } from '../support/server-loop.js';

const { events } = readTrace(readFileSync(new URL('../storage/samples/trace-v1.json', import.meta.url)));
const t = translator('en');
const read = (log) => new Timeline(log).sync();
const lines = (rows) => rows.map((row) => `${labelOf(row, t)[0]}: ${rowStatus(row, t)?.text ?? labelOf(row, t)[1]}`);
const phases = (row, now) => spansOf(row, now).map(({ phase, from, to }) => `${phase} ${to - from}`);

const budget = { instructions: 10, tools: 20, digest: 30, history: 40, limit: 1000 };
const request = (at, fields) => ({
  type: 'request',
  at,
  step: 1,
  api: 'chat',
  url: '',
  messages: 2,
  budget,
  ...fields,
});
const reply = (at, fields) => ({
  type: 'reply',
  at,
  step: 1,
  kind: 'text',
  text: 'Hi',
  reasoning: '',
  calls: [],
  ...fields,
});
const calling = { kind: 'calls', calls: [{ id: 'a', name: 'save', arguments: '{}' }] };

describe('the timeline', () => {
  it('has a row for each run, step, call and trim', () => {
    expect(lines(read(events).rows)).toEqual([
      ...['Run 1: done', 'Step 1: 3 calls', 'add: done', 'add: invalid_input', 'price: done'],
      ...['Step 2: 1 call', 'add: undone', 'Step 3: text'],
      ...['Run 2: done', 'Step 1: 1 call', 'checkOut: failed', 'Step 2: text'],
      ...['Run 3: done', 'Summary: text', 'Trim: messages', 'Step 1: 1 call', 'clear: declined', 'Step 2: text'],
      'price: done',
    ]);
  });

  it('is the same when the events come one at a time, and is searched anew as they do', () => {
    const log = [];
    const live = new Timeline(log);
    const search = new Search('payment');
    for (const event of events) {
      log.push(event);
      search.filter(live.sync().rows, 'all', t);
    }
    expect(lines(live.rows)).toEqual(lines(read(events).rows));
    expect(lines(search.filter(live.rows, 'writes', t))).toEqual(['checkOut: failed']);
  });

  it('divides a step into failed attempts, the wait for the first token, and streaming', () => {
    const retry = { type: 'retry', at: 100, step: 1, attempt: 1, delay: 500, fault: {} };
    expect(phases(read([request(0), retry]).rows[0], 300)).toEqual(['retrying 300']);
    const { rows } = read([request(0), retry, request(600), reply(900, { firstToken: 200 })]);
    expect(rows.map((row) => phases(row, 5000))).toEqual([['retrying 600', 'waiting 200', 'streaming 100']]);
  });

  it("keeps the wait for approval apart from a call's own time and its pending work", () => {
    const log = [
      reply(0, calling),
      { type: 'approval-request', at: 10, call: 'a' },
      { type: 'approval', at: 4010, call: 'a', decision: 'approved' },
      { type: 'call-start', at: 4010, call: 'a' },
      { type: 'receipt', at: 6010, call: 'a', duration: 6005, receipt: { status: 'pending' } },
      { type: 'late-end', at: 9010, call: 'a', receipt: { status: 'done' } },
    ];
    expect(phases(read(log.slice(0, 2)).rows[1], 510)).toEqual(['approval 500']);
    expect(phases(read(log).rows[1], 1e6)).toEqual(['checking 5', 'approval 4000', 'running 2000', 'pending 3000']);
  });

  it('adds up reported tokens, and marks a total that holds an estimate', () => {
    const reported = [request(0), reply(1, { usage: { input: 500, output: 7, cached: 400 } })];
    expect(read(reported).totals.tokens).toEqual({ input: 500, output: 7, cached: 400 });
    expect(read([...reported, request(2), reply(3)]).totals.tokens).toEqual({
      input: 600,
      output: 8,
      cached: 400,
      estimated: true,
    });
  });

  it("keeps a server's turns in one step, and shows which node is running", () => {
    const node = (at, name) => ({ type: 'node', at, name });
    const log = [request(0, { api: 'ag-ui' }), node(1, 'plan'), reply(5), { type: 'remote', at: 5 }, node(6, 'act')];
    expect(lines(read(log).rows)).toEqual(['Step 1: running', 'node: plan', 'node: running']);
    const { rows, totals } = read([...log, reply(8), { type: 'remote', at: 9, end: {} }]);
    expect(rows.map((row) => phases(row, 99))).toEqual([['waiting 9'], ['running 5'], ['running 3']]);
    expect([rows[0].replies.length, totals.tokens.input]).toEqual([2, 0]);
  });

  it('gives a row to an event that it does not know, and to a receipt of no call', () => {
    const strays = [
      { type: 'weather', at: 0 },
      { type: 'receipt', at: 0, call: 'lost' },
    ];
    expect(read(strays).rows.map(({ type }) => type)).toEqual(['weather', 'receipt']);
  });
});

describe("the timeline of the server's loop", () => {
  it("has the server's calls, its nodes, and a batch whose one approval covers every call", async () => {
    const turns = [
      { calls: [{ tool: 'look' }] },
      { calls: [onBoard('add'), onBoard('remove', { id: 'out' })] },
      'Ready.',
      'Done.',
    ];
    const server = testServer({
      turns,
      tools: [countedTool('look', { readOnly: true })],
      reducers: { board: boardReducers },
    });
    const { send, thread, answerAll } = remoteAgent(server, { ports: [boardPort().port] });
    answerAll(true);
    await send();
    const timeline = read(thread.events);
    expect(lines(timeline.rows.filter(({ type }) => type !== 'node'))).toEqual([
      ...['Run 1: done', 'Step 1: 3 calls', 'look: done'],
      ...['batch: done', 'add: done', 'remove: done', 'Step 2: text'],
    ]);
    expect(timeline.rows.filter(({ type, endedAt }) => type === 'node' && endedAt).length).toBeGreaterThan(1);
    const approvals = [...timeline.calls.values()].map(({ record }) => approvalOf(approverOf(record, timeline), t));
    expect(approvals).toEqual(['not asked', 'approved by the user', 'approved by the user']);
  });
});

describe('the search', () => {
  const found = (query, filter = 'all') => lines(new Search(query).filter(read(events).rows, filter, t));

  it('finds a message where it was written, first sent and trimmed, in any case and spacing', () => {
    expect(found(' NEVER  use my "work" ')).toEqual(['Run 2: done', 'Step 1: 1 call', 'Trim: messages']);
  });

  it('takes punctuation as text', () => {
    expect(found('¥18.50')).toContain('Step 3: text');
    expect(found('(.*')).toEqual([]);
  });

  it('lists failures, refusals, retries and trims as problems', () => {
    expect(found('', 'problems')).toEqual([
      'add: invalid_input',
      'Step 1: 1 call',
      'checkOut: failed',
      'Trim: messages',
      'clear: declined',
    ]);
  });
});

describe('a trim', () => {
  it('shows the whole of a first message that it shortened', async () => {
    const first = `${'Some background. '.repeat(200)}Always answer in French.`;
    const { send, thread, model } = testAgent({ contextTokens: 2300, turns: Array(6).fill('Oui') });
    for (const text of [first, 'Go on. '.repeat(500)]) await send(text);
    expect(JSON.stringify(model.requests.at(-1))).not.toContain('Always answer in French.');
    const { shortened } = lossOf(read(thread.events).rows.find(({ kind }) => kind === 'trim'));
    expect(shortened.map(({ text }) => text)).toEqual([first]);
  });
});
