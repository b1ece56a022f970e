// One call for many rows: what runs, what is asked, and what each row's receipt says.
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { deferred, never } from '../support/agent.js';
import { addAll, addNamed, bulkSession, peoplePort, rejection } from './support.js';

const lost = () => Promise.reject(new TypeError('Failed to fetch'));

function setUp(turns, { settings, ...options } = {}) {
  const people = peoplePort(options);
  return { ...people, ...bulkSession({ ports: [people.port], turns: [...turns, 'Done.'], ...settings }) };
}

describe.each([
  ['in the page', false],
  ['on our server', true],
])('with the loop %s', (_, onServer) => {
  it('checks every row, asks once, and gives each row its own id and receipt', async () => {
    const ids = [];
    const before = ({ name }, { id }) =>
      ids.push(id) && name === 'Cy' && Promise.reject(rejection('Taken', { name: 'Taken' }));
    const input = {
      team: 'red',
      _rows: [{ name: 'Ann' }, { name: 'B' }, { name: 'Cy' }, { name: 'Di', team: 'blue' }],
    };
    const { session, until, store, card, statuses, told } = setUp([addAll(input)], { before, settings: { onServer } });
    const sent = session.send('Add them');
    const question = await until(({ question }) => question);
    expect([question.count, store.runs, statuses()]).toEqual([3, [], [null, 'invalid_input', null, null]]);
    expect(card().bulk.rows[3]).toEqual({ row: 4, name: 'Di', input: { name: 'Di', team: 'blue' } });
    session.answer(question.id, true);
    expect((await sent).status).toBe('done');

    expect(store.people).toEqual([
      { name: 'Ann', team: 'red' },
      { name: 'Di', team: 'blue' },
    ]);
    expect(new Set(ids).size).toBe(3);
    expect(statuses()).toEqual(['done', 'invalid_input', 'rejected', 'done']);
    expect(card().bulk.receipts[2]).toMatchObject({ row: 3, reason: 'Taken', fields: { name: 'Taken' } });
    expect(told().receipt).toMatchObject({
      status: 'failed',
      code: 'partial',
      result: { total: 4, done: 2, failed: 1, refused: 1, doneRows: '1, 4', problems: [{ rows: '2' }, { rows: '3' }] },
    });
    expect(JSON.parse(JSON.stringify(session.state))).toEqual(session.state);
  });

  it('runs nothing if the user declines', async () => {
    const { session, until, store, card } = setUp([addNamed('Ann', 'Bo')], { settings: { onServer } });
    const sent = session.send('Add them');
    session.answer((await until(({ question }) => question)).id, false);
    await sent;
    expect([store.runs, card().receipt.code]).toEqual([[], 'declined']);
  });
});

describe('before the first row', () => {
  it.each([[[]], ['Ann'], [['Ann']], [[{ name: 'A' }, { name: 'B' }]]])(
    'refuses the rows %j unasked',
    async (_rows) => {
      const { approving, questions, told, store } = setUp([addAll({ name: 'Ann', _rows })]);
      await approving();
      expect([told().receipt.code, questions, store.runs]).toEqual(['invalid_input', [], []]);
      expect(told().issues).toHaveLength(1);
    },
  );

  it('leaves out a row whose preview throws, and names the others by theirs', async () => {
    const preview = ({ name }) =>
      name === 'Bo' ? Promise.reject(new Error('No such person')) : { subject: `Dr ${name}` };
    const { approving, card, names } = setUp([addNamed('Ann', 'Bo')], { preview });
    await approving();
    expect([names(), card().bulk.rows[0].name, card().bulk.receipts[1].reason]).toEqual([
      ['Ann'],
      'Dr Ann',
      'No such person',
    ]);
  });

  it('refuses a number that has lost digits, and a placeholder for a secret', async () => {
    const rows = '[{"name":"Ann","age":12345678901234567891},{"name":"Bo","password":"[secret]"},{"name":"Cy"}]';
    const text = `{"op":"invoke","target":"people","action":"add","input":{"_rows":${rows}}}`;
    const { approving, statuses } = setUp([{ calls: [{ name: 'frontend_store', arguments: text }] }]);
    await approving();
    expect(statuses()).toEqual(['invalid_input', 'invalid_input', 'done']);
  });

  it('is a conflict if the target changes while the question is open', async () => {
    const { session, until, store, card } = setUp([addNamed('Ann', 'Bo')]);
    const sent = session.send('Add them');
    const { id } = await until(({ question }) => question);
    store.revision++;
    session.answer(id, true);
    await sent;
    expect([store.runs, card().receipt.code]).toEqual([[], 'conflict']);
  });

  it('counts each row for confirm-over', async () => {
    const turns = [
      addNamed('Ann', 'Bo', 'Cy'),
      addAll({ name: 'Di' }),
      addAll({ name: 'Ed' }),
      'Done.',
      addNamed(...'aa bb cc dd ee'.split(' ')),
    ];
    const { approving, questions } = setUp(turns, { settings: { confirmOver: 4 } });
    await approving();
    await approving();
    expect(questions.map(({ count, input, over }) => [count ?? input.name, over])).toEqual([
      [3, undefined],
      ['Ed', 4],
      [5, 4],
    ]);
  });

  it('asks nothing for reads, and gives the model every result', async () => {
    const { approving, questions, told } = setUp([addNamed('Ann', 'Bo')], {
      effect: 'read',
      run: ({ name }) => name.length,
    });
    await approving();
    expect([questions, told().receipt.result.results]).toEqual([
      [],
      [
        { row: 1, result: 3 },
        { row: 2, result: 2 },
      ],
    ]);
  });

  it('takes rows for a plain tool too', async () => {
    const seen = [];
    const tools = [{ name: 'invite', description: 'Invite.', run: ({ name }) => void seen.push(name) }];
    const call = { tool: 'invite', input: { _rows: [{ name: 'Ann' }, { name: 'Bo' }] } };
    await setUp([{ calls: [call] }], { settings: { tools } }).approving();
    expect(seen).toEqual(['Ann', 'Bo']);
  });
});

describe('between rows', () => {
  it('starts no more rows after Stop, and corrects the row that was in progress when it ends', async () => {
    const slow = deferred();
    const made = setUp([addNamed('Ann', 'Bo', 'Cy')], {
      before: ({ name }) => name === 'Bo' && (made.session.stop(), slow.promise),
    });
    expect((await made.approving()).status).toBe('stopped');
    expect([made.card().status, made.statuses()]).toEqual(['unknown', ['done', 'stopped', 'cancelled']]);
    slow.resolve();
    await made.until(() => made.card().status === 'failed');
    expect([made.statuses(), made.store.runs]).toEqual([
      ['done', 'done', 'cancelled'],
      ['Ann', 'Bo'],
    ]);
    await made.session.undo(made.card().id);
    expect(made.names()).toEqual([]);
  });

  it('stops when the action is no longer available', async () => {
    const made = setUp([addNamed('Ann', 'Bo', 'Cy')], {
      available: () => made.store.people.length < 1 || 'The list is full',
    });
    await made.approving();
    expect(made.statuses()).toEqual(['done', 'unavailable', 'unavailable']);
    expect(made.card().bulk.receipts[2].reason).toBe('The list is full');
  });

  it('stops when the port shows another record', async () => {
    let key = 1;
    const made = setUp([addNamed('Ann', 'Bo')], { port: { key: () => key }, before: () => key++ });
    await made.approving();
    expect(made.statuses()).toEqual(['done', 'target_gone']);
  });

  it.each([
    ['a revision', {}],
    ['no revision', { revision: undefined }],
  ])("stops at the user's edit of a port with %s", async (_, port) => {
    const before = ({ name }) => name === 'Bo' && made.session.page.registry.noteUserInput();
    const made = setUp([addNamed('Ann', 'Bo', 'Cy')], { port, before });
    await made.approving();
    expect(made.statuses()).toEqual(['done', 'done', 'conflict']);
  });

  it('goes on after a click that changes nothing in the target', async () => {
    const before = () => made.session.page.registry.noteUserInput();
    const made = setUp([addNamed('Ann', 'Bo')], { port: { revision: () => 1, inspect: () => ({}) }, before });
    await made.approving();
    expect(made.statuses()).toEqual(['done', 'done']);
  });

  it('gives up after three rows with no answer, and warns before the action runs again', async () => {
    const made = setUp([addNamed('Ann', 'Bo', 'Cy', 'Di'), addNamed('Ann')], { before: lost });
    await made.approving();
    const [first] = made.parts('call');
    expect(first.bulk.receipts.map(({ status }) => status)).toEqual(['unknown', 'unknown', 'unknown', 'refused']);
    expect([first.status, made.questions.map(({ why }) => why)]).toEqual(['unknown', ['confirm', 'repeat']]);
  });

  it('lets no row overtake one that timed out', async () => {
    const made = setUp([addNamed('Ann', 'Bo')], { before: never, timeout: 1 });
    await made.approving();
    expect(made.statuses()).toEqual(['timeout', 'skipped']);
  });

  it('is pending until the follow-up work of its rows has ended', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    const saving = deferred();
    const before = (_, call) =>
      void (call.pending('Saving', saving.promise), setImmediate(() => vi.advanceTimersByTime(2000)));
    const made = setUp([addNamed('Ann')], { before });
    await made.approving();
    expect([made.card().status, made.statuses()]).toEqual(['pending', ['pending']]);
    saving.resolve();
    await made.until(() => made.card().status === 'done');
    expect(made.statuses()).toEqual(['done']);
  });

  it('lets a later write of the same reply build on its rows', async () => {
    const calls = [...addNamed('Ann', 'Bo').calls, ...addAll({ name: 'Cy' }).calls];
    const made = setUp([{ calls }]);
    await made.approving();
    expect(made.names()).toEqual(['Ann', 'Bo', 'Cy']);
  });

  it('keeps secrets out of the card, the receipts and the trace', async () => {
    const before = ({ password }) => Promise.reject(new Error(`${password} is too weak`));
    const made = setUp([addAll({ _rows: [{ name: 'Ann', password: 'hunter22' }] })], { before });
    await made.approving();
    expect(made.card().bulk.receipts[0].reason).toBe('[secret] is too weak');
    expect(JSON.stringify([made.session.state, made.told(), made.session.exportTrace()])).not.toContain('hunter22');
  });
});

describe('Undo', () => {
  it('takes back the rows that were done, and no others', async () => {
    const made = setUp([addNamed('Ann', 'Bo', 'Cy')], {
      before: ({ name }) => name === 'Bo' && Promise.reject(rejection('No')),
    });
    await made.approving();
    expect(await made.session.undo(made.card().id)).toEqual([{ status: 'done', result: { undone: 2 } }]);
    expect([made.names(), made.card().status, made.statuses()]).toEqual([
      [],
      'undone',
      ['undone', 'rejected', 'undone'],
    ]);
  });

  it('says that it was partial, and tries only the remaining rows the next time', async () => {
    const reverted = [];
    const run = ({ name }, call) => call.undo(() => reverted.push(name) === 2 && Promise.reject(new Error('Locked')));
    const made = setUp([addNamed('Ann', 'Bo', 'Cy')], { run });
    await made.approving();
    expect(await made.session.undo(made.card().id)).toMatchObject([
      { code: 'partial', result: { undone: 2, notUndone: 1 } },
    ]);
    expect([made.statuses(), made.card().undo.reason]).toEqual([['undone', 'done', 'undone'], 'Locked']);
    await made.session.undo(made.card().id);
    expect([reverted, made.card().status]).toEqual([['Cy', 'Bo', 'Ann', 'Bo'], 'undone']);
  });

  it('asks first if the target has changed since', async () => {
    const made = setUp([addNamed('Ann', 'Bo')]);
    await made.approving();
    made.store.revision++;
    const undoing = made.session.undo(made.card().id);
    made.session.answer((await made.until(({ question }) => question?.why === 'undo' && question)).id, false);
    await undoing;
    expect(made.names()).toEqual(['Ann', 'Bo']);
  });
});
