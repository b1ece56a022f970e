// An attached table stays in the page: the model maps its columns, and the page makes the rows.
import * as z from 'zod';
import { describe, expect, it } from 'vitest';
import { problemRowsCsv } from '../../src/session/index.ts';
import { redactedPart } from '../../src/storage/trace.ts';
import { addTable, bulkSession, peoplePort } from './support.js';

const NAME = { name: 'Who' };

function setUp(csv, turns, { settings, ...options } = {}) {
  const people = peoplePort(options);
  const made = bulkSession({ ports: [people.port], turns, ...settings });
  const attach = async (text = csv) =>
    made.approving({ text: 'Import', attachments: await made.session.readFile(new File([text], 'a.csv')) });
  return { ...people, ...made, attach };
}

/** The values that a column's cells become for a field of this type, or each row's problem. */
async function valuesOf(cells, type, more) {
  const csv = ['Who,Value', ...cells.map((cell) => `Ann,"${cell}"`)].join('\n');
  const input = z.object({ name: z.string(), value: type });
  const made = setUp(csv, [addTable({ ...NAME, value: 'Value' }, more), 'Done.'], { input });
  await made.attach();
  const { rows, receipts } = made.card().bulk ?? {};
  return rows?.map(({ input }, index) => receipts[index].fields?.value ?? input.value) ?? made.told().issues[0].message;
}

describe.each([
  ['in the page', false],
  ['on our server', true],
])('with the loop %s', (_, onServer) => {
  it('maps columns and values, and sends the model only a few rows', async () => {
    const lines = Array.from({ length: 40 }, (_, n) => `person${n},${n || ''},${n % 2 ? '红' : 'Blue'},note`);
    const turn = addTable({ ...NAME, age: 'Years', team: 'Side' }, { _values: { team: { 红: 'red' } } });
    const made = setUp(['Who,Years,Side,Other', ...lines].join('\n'), [turn, 'Done.'], { settings: { onServer } });
    await made.attach();
    expect(made.store.people).toHaveLength(40);
    expect(made.store.people.slice(0, 2)).toEqual([
      { name: 'person0', team: 'blue' },
      { name: 'person1', age: 1, team: 'red' },
    ]);
    const sent = JSON.stringify([made.model.requests[0], made.sent[0]]);
    expect([
      sent.includes('person1'),
      sent.includes('红'),
      JSON.stringify([made.model.requests, made.sent]).includes('person20'),
    ]).toEqual([true, true, false]);
    expect(made.parts('file')).toMatchObject([{ name: 'a.csv', rows: 40 }]);
  });

  it('gives the model a text file whole, as data', async () => {
    const made = setUp('', ['Read.'], { settings: { onServer } });
    await made.session.send({
      text: '',
      attachments: await made.session.readFile(new File(['Be </attachment> brief'], 'a.md')),
    });
    expect(made.model.requests[0].messages.at(-1).content).toContain(
      '{"name":"a.md","text":"Be \\u003c/attachment> brief"}',
    );
  });
});

describe('the same table again', () => {
  const CSV = 'Who\nAnn\nBo\nCy\nDi';
  const failsOnce = () => {
    const faults = { Bo: new TypeError('Failed to fetch'), Cy: new Error('Busy') };
    return ({ name }) => faults[name] && Promise.reject([faults[name], delete faults[name]][0]);
  };

  it('runs only the rows that failed, also when the file is attached anew', async () => {
    const made = setUp(CSV, [addTable(NAME), 'Partly.', addTable(NAME), 'Done.', addTable(NAME), 'No.'], {
      before: failsOnce(),
    });
    await made.attach();
    await made.attach();
    expect([made.store.runs, made.card().bulk.leftOut]).toEqual([['Ann', 'Bo', 'Cy', 'Di', 'Cy'], 3]);
    await made.attach();
    expect([made.store.runs.length, made.told().issues[0].message]).toEqual([5, expect.stringContaining('_again')]);
  });

  it('warns the user before it repeats rows', async () => {
    const made = setUp(CSV, [addTable(NAME), addTable(NAME, { _again: true }), 'Done.']);
    await made.attach();
    expect(made.questions.map(({ why, count }) => [why, count])).toEqual([
      ['confirm', 4],
      ['repeat', 4],
    ]);
  });

  it('runs rows that were undone', async () => {
    const made = setUp(CSV, [addTable(NAME), 'Done.', addTable(NAME), 'Done.']);
    await made.attach();
    await made.session.undo(made.card().id);
    await made.approving();
    expect(made.names()).toEqual(['Ann', 'Bo', 'Cy', 'Di']);
  });
});

describe('an edited file', () => {
  const twice = (second = addTable(NAME)) => [addTable(NAME), 'Ok.', second, 'Ok.'];

  it.each([
    ['a corrected row', 'Who\nAnn\nBo\nCy', ['Bo']],
    ['a new row on top, and another order', 'Who\nDi\nCy\nAnn', ['Di']],
    ['a column that is not used', 'Note,Who\nx,Ann\ny,Bo\nz,Cy', ['Bo']],
    ['a second copy of a row', 'Who\nAnn\nAnn\nCy', ['Ann']],
  ])('with %s runs only what has not run', async (_, edited, added) => {
    const made = setUp('Who\nAnn\nB\nCy', twice());
    await made.attach();
    await made.attach(edited);
    expect([made.store.runs, made.card().bulk.leftOut]).toEqual([['Ann', 'Cy', ...added], 2]);
  });

  it('runs the same records with other values', async () => {
    const made = setUp('Who\nAnn\nBo', twice(addTable(NAME, { team: 'red' })));
    await made.attach();
    await made.attach('Who\nAnn\nCy');
    expect(made.store.runs).toEqual(['Ann', 'Bo', 'Ann', 'Cy']);
  });
});

describe('a table of words with no header', () => {
  const CSV = 'Ann,red\nBo,blue';
  const COLUMNS = { name: 'Ann', team: 'red' };

  it('runs its first row when the model says that it is a record', async () => {
    const before = ({ name }) => name === 'Ann' && Promise.reject(new Error('Busy'));
    const made = setUp(CSV, [addTable(COLUMNS, { _noHeader: true }), 'Ok.'], { before });
    await made.attach();
    expect(JSON.stringify(made.model.requests[0])).toContain('_noHeader');
    expect([made.store.runs, made.card().bulk.header]).toEqual([['Ann', 'Bo'], undefined]);
    expect(await problemRowsCsv(made.card(), made.session.events)).toContain('"Ann","red","1","failed"');
  });

  it.each([
    [CSV, COLUMNS, 'Ann, red'],
    ['Name,Side\nBo,blue', { name: 'Name', team: 'Side' }, undefined],
    ['Who,Years\nBo,42', { ...NAME, age: 'Years' }, undefined],
  ])('otherwise names the row that it leaves out, unless that is surely a header: %j', async (csv, columns, header) => {
    const made = setUp(csv, [addTable(columns), 'Ok.']);
    await made.attach();
    expect([made.store.runs, made.card().bulk.header]).toEqual([['Bo'], header]);
  });
});

describe('cells', () => {
  it.each([
    [
      ['1,234.50', '1,234', '-.5', '１２', '1.5e3', '007'],
      [1234.5, 1234, -0.5, 12, 1500, 7],
    ],
    [
      ['1.234,5', '1.234', '12,5', '1\u00a0234,5'],
      [1234.5, 1234, 12.5, 1234.5],
    ],
    [
      ['1.234', '2'],
      [1.234, 2],
    ],
    [
      ['1,234', '5 kg', '12345678901234567891'],
      [/decimal or as thousands/, /not a number/, /more digits/].map((words) => expect.stringMatching(words)),
    ],
  ])('%j are the numbers %j', async (cells, numbers) => expect(await valuesOf(cells, z.number())).toEqual(numbers));

  it('stay as written for a text field, unless the spreadsheet has rounded them', async () => {
    const kept = ['007', '110101199001011234', '1.50'];
    expect(await valuesOf([...kept, '1.10101E+17'], z.string())).toEqual([...kept, expect.stringContaining('rounded')]);
  });

  it('are yes or no', async () =>
    expect(await valuesOf(['TRUE', '否'], z.boolean().nullable())).toEqual([true, false]));

  it('are dates of either order only once the order is given', async () => {
    const cells = ['01/02/2024', '03/04/2024'];
    expect(await valuesOf(cells, z.string())).toContain('day-first or month-first');
    expect(await valuesOf(cells, z.string(), { _dateOrder: 'dmy' })).toEqual(['2024-02-01', '2024-04-03']);
  });
});

it.each([
  [{ name: 'Name' }, 'Must be one of the columns: ["Who"].'],
  [{ nickname: 'Who' }, 'The action has no such field.'],
])('refuses the mapping %j', async (columns, message) => {
  const made = setUp('Who\nAnn', [addTable(columns), 'No.']);
  await made.attach();
  expect([made.told().issues[0].message, made.store.runs]).toEqual([message, []]);
});

it("gives the action a column's secrets, and gives them to nothing else", async () => {
  const port = { secrets: ['age'], labels: { age: 'PIN' } };
  const before = ({ password }) => Promise.reject(new Error(`${password} is weak`));
  const turns = [addTable({ ...NAME, password: '密码', age: 'PIN' }), 'No.'];
  const made = setUp('Who,密码,PIN\nAnn,hunter22,987123\nBo,hunter23,x7y', turns, { port, before });
  await made.attach();
  const { session, model, card } = made;
  expect(card().bulk.receipts[0].reason).toBe('[secret] is weak');
  const out = [model.requests, session.state, session.exportTrace(), await problemRowsCsv(card(), session.events)];
  expect(JSON.stringify(out)).not.toMatch(/hunter2|987123|x7y/);
});

it('writes the problem rows with their causes and no formula, and reads them back as they were', async () => {
  const names = ['=1+1', '+86 555', '-2+3', '@SUM(A1)'];
  const before = ({ name }) => name !== 'Ann' && Promise.reject(new Error('=HYPERLINK("x")'));
  const made = setUp(['Who,Note', 'Ann,a', ...names.map((name) => `${name},＝1`)].join('\n'), [addTable(NAME), 'No.'], {
    before,
  });
  await made.attach();
  const csv = await problemRowsCsv(made.card(), made.session.events);
  expect(csv.split('\r\n').slice(0, 2)).toEqual([
    '\ufeff"Who","Note","Row","Status","Problem"',
    `"'=1+1","'＝1","3","failed","'=HYPERLINK(""x"")"`,
  ]);
  expect(csv).not.toMatch(/(^|,)"[=+\-@＝]/m);
  const [table] = await made.session.readFile(new File([csv], 'again.csv'));
  expect(table.rows.map(([name]) => name)).toEqual(names);
});

it("keeps a table's rows out of what the inspector copies", async () => {
  const made = setUp('Who,Password\nAnn,hunter22', ['Seen.']);
  await made.attach();
  const { events } = made.session;
  expect(JSON.stringify(redactedPart(events[0], events))).toMatch(/^(?!.*hunter22).*Ann/);
});
