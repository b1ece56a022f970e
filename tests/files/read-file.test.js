// Files as people save them give the same rows, or an error that names the cause.
import { readFileSync } from 'node:fs';
import { utils, write } from '@e965/xlsx';
import { writeXlsx } from 'hucre/xlsx';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { readFile } from '../../src/files/read-file.ts';

const read = (content, name = 'a.csv', options) => readFile(new File([content], name), options);
const gridOf = ({ columns, rows }) => [columns, ...rows];
const grid = async (...file) => gridOf((await read(...file))[0]);
const workbook = async (...sheets) => read(await writeXlsx({ sheets }), 'a.xlsx');

const GRID = [
  ['姓名', 'id', 'joined', 'pay'],
  ['张三', '007', '2024-03-01', '10.5'],
  ['李四', '110101199001011234', '2024-12-25', '2'],
];
const CSV = GRID.map((row) => row.join()).join('\r\n');
const GBK = { 姓名: 'd0d5c3fb', 张三: 'd5c5c8fd', 李四: 'c0eecbc4' };
const inGbk = (text) =>
  Buffer.concat(
    text.split(/(姓名|张三|李四)/).map((part) => (GBK[part] ? Buffer.from(GBK[part], 'hex') : Buffer.from(part))),
  );
const withDates = (first, second) => CSV.replace('2024-03-01', first).replace('2024-12-25', second);

describe('CSV', () => {
  it.each([
    ['as it is', CSV],
    ['with semicolons', CSV.replaceAll(',', ';')],
    ['with tabs', CSV.replaceAll(',', '\t')],
    ["with Excel's hint at the separator", `sep=;\r\n${CSV.replaceAll(',', ';')}`],
    ['with a byte order mark', `\ufeff${CSV}`],
    ['in GBK', inGbk(CSV)],
    ['in UTF-16', Buffer.from(`\ufeff${CSV}`, 'utf16le')],
    ['in big-endian UTF-16', Buffer.from(`\ufeff${CSV}`, 'utf16le').swap16()],
    ['under a title', `Staff,,,\r\nExported:,today,,\r\n\r\n${CSV}`],
    ['with empty rows and columns', `\n${CSV.replaceAll('\r\n', ',\n,,,,\n')},\n\n`],
    ['with spaces around cells', CSV.replaceAll(',', ' , ')],
    ['with the header repeated', CSV.replace('\r\n李四', `\r\n${GRID[0]}\r\n李四`)],
    ['with a row of units', CSV.replace('\r\n', '\r\n,,,$\r\n')],
    ['with a row of totals', `${CSV}\r\n合计,,,12.5`],
    ['in a code fence', `\`\`\`csv\n${CSV}\n\`\`\``],
    ['with zeros kept by a formula', CSV.replace('007', '="007"')],
    ['with Chinese dates', withDates('2024/3/1', '2024年12月25日')],
    ['with American dates', withDates('3/1/2024', '12/25/2024')],
    ['with German dates', withDates('01.03.2024', '25.12.2024')],
    ['with the names of months', withDates('1 Mar 2024', '25-Dec-2024')],
  ])('%s', async (_, content) => expect(await grid(content)).toEqual(GRID));

  it('finds GBK that only the header or only a late row has', async () => {
    const rows = Array.from({ length: 9000 }, (_, n) => `user${n},user${n}@example.com`).join('\n');
    expect((await grid(inGbk(`姓名,mail\n${rows}`)))[0][0]).toBe('姓名');
    expect((await grid(inGbk(`name,mail\n${rows}\n张三,x`))).at(-1)[0]).toBe('张三');
  });

  it('reads Windows-1252', async () =>
    expect(await grid(Buffer.from('name;city\nJosé;München', 'latin1'))).toEqual([
      ['name', 'city'],
      ['José', 'München'],
    ]));

  it.each([
    [
      'GBK in which every row starts alike',
      'd3c3bba7312cd3c3bba7320ad3c3bba7332cd3c3bba734',
      '用户1,用户2\n用户3,用户4',
      'zh-CN',
    ],
    ['Big5', 'a96da6572cb3a1aaf90ab169a4542cb77eb0c8b3a1', '姓名,部門\n張三,業務部'],
    ['the signs of Windows-1252', '4f924e65696c2c20a3352c208033', 'O’Neil, £5, €3'],
  ])('reads %s', async (_, hex, text, language = 'en-US') => {
    vi.stubGlobal('navigator', { language });
    onTestFinished(() => vi.unstubAllGlobals());
    expect((await read(Buffer.from(hex, 'hex'), 'a.txt'))[0].text).toBe(text);
  });

  it.each([
    ['zh-CN', 0.4],
    ['en-US', 0.8],
  ])('never misreads a short list of names in GBK, for a user of %s', async (language, mostRefused) => {
    vi.stubGlobal('navigator', { language });
    onTestFinished(() => vi.unstubAllGlobals());
    const hex =
      'd5c5c8fd c0eecbc4 cdf5b7bc c1f5d1f3 b3c2beb2 d5d4c0da bbc6e6c3 d6dcbddc cee2c3f4 d0ecc5f4 cbefc0f6 c2edb3ac';
    const names = hex.split(' ').map((name) => Buffer.from(name, 'hex'));
    const lists = [1, 2, 3].flatMap((count) => names.map((_, from) => names.slice(from, from + count)));
    let refused = 0;
    for (const list of lists) {
      const bytes = Buffer.concat(list.flatMap((name, at) => [name, Buffer.from(`,user${at}@example.com\n`)]));
      const [{ text }] = await read(bytes, 'a.txt').catch(({ message }) => (refused++, [{ text: message }]));
      expect([
        new TextDecoder('gbk').decode(bytes),
        'a.txt is not UTF-8, and its text fits several encodings. Save it as UTF-8 or as .xlsx.',
      ]).toContain(text);
    }
    expect(refused).toBeLessThan(lists.length * mostRefused);
  });

  it('reads UTF-8 without the detector of encodings', async () => {
    vi.doMock('jschardet', () => Promise.reject(new Error('It was loaded.')));
    try {
      expect(await grid(CSV)).toEqual(GRID);
      await expect(read(inGbk(CSV))).rejects.toThrow();
    } finally {
      vi.doUnmock('jschardet');
    }
  });

  it('keeps a record that is only named like a total', async () =>
    expect(await grid(`${CSV}\nTotal,,,99`)).toHaveLength(4));

  it('numbers rows as a spreadsheet does', async () =>
    expect((await read(`Title\n\n${CSV.replace('\r\n李', '\n\n李')}`))[0].rowNumbers).toEqual([4, 6]));

  it('keeps the first row of cells that have no header', async () =>
    expect(await grid('Ann\tann@example.com\nBo\tbo@example.com', 'a.tsv')).toEqual([
      ['Column A', 'Column B'],
      ['Ann', 'ann@example.com'],
      ['Bo', 'bo@example.com'],
    ]));

  it('tells apart columns with the same name or none', async () =>
    expect((await grid(',tel,tel\n1,2,3\n4,5,6'))[0]).toEqual(['Column A', 'tel', 'tel (C)']));

  it('leaves dates of either order as they are, and says so', async () => {
    const [table] = await read(withDates('01/02/2024', '03/04/2024'));
    expect([table.rows[0][2], table.summary.dayOrMonthFirst]).toEqual(['01/02/2024', ['joined']]);
  });
});

describe('a workbook', () => {
  const rows = [GRID[0], ['张三', 7, new Date('2024-03-01'), 10.5], ['李四', GRID[2][1], new Date('2024-12-25'), 2]];
  const cells = new Map([['1,1', { style: { numFmt: '000' } }]]);

  it('gives the same rows as its CSV', async () =>
    expect((await workbook({ name: 'A', rows, cells })).map(gridOf)).toEqual([GRID]));

  it('gives a table for each sheet that is shown and has rows', async () => {
    const tables = await workbook(
      { name: 'Empty', rows: [] },
      { name: 'A', rows },
      { name: 'Old', rows, hidden: true },
      { name: 'B', rows: [['x'], ['y']] },
    );
    expect(tables.map(({ name }) => name)).toEqual(['a.xlsx · A', 'a.xlsx · B']);
  });

  it('fills merged rows, drops the noise of a sum, and marks a rounded id', async () => {
    const merges = [{ startRow: 1, endRow: 2, startCol: 0, endCol: 0 }];
    const [table] = await workbook({
      name: 'A',
      merges,
      rows: [
        ['team', 'n'],
        ['red', 0.1 + 0.2],
        [null, 110101199001011e3],
      ],
    });
    expect(table.rows).toEqual([
      ['red', '0.3'],
      ['red', '1.10101199001011E+17'],
    ]);
  });

  describe.each(['xls', 'xlsx'])('saved as .%s', (bookType) => {
    function saved(sheets, hidden = []) {
      const book = utils.book_new();
      for (const [name, rows] of Object.entries(sheets)) utils.book_append_sheet(book, utils.aoa_to_sheet(rows), name);
      book.Workbook = { Sheets: book.SheetNames.map((name) => ({ Hidden: Number(hidden.includes(name)) })) };
      return read(write(book, { bookType, type: 'buffer' }), `a.${bookType}`);
    }

    it('keeps the zeros that only a number format shows, and no other part of a format', async () => {
      const formats = {
        '000000': '000712',
        '000\\-0000': '000-0712',
        '"No."0000': 'No.0712',
        '00000;@': '00712',
        '0.00': '712',
        '#,##0': '712',
      };
      const [{ rows }] = await saved({ A: [['code'], ...Object.keys(formats).map((z) => [{ t: 'n', v: 712, z }])] });
      expect(rows.flat()).toEqual(Object.values(formats));
    });

    it('leaves out a hidden sheet', async () => {
      const tables = await saved({ Pay: [['pay'], [9000]], Staff: [['name'], ['Ann']] }, ['Pay']);
      expect(tables.map(gridOf)).toEqual([[['name'], ['Ann']]]);
    });

    it('gives dates and times as they are shown', async () => {
      const cells = [
        [45352, 'yyyy-mm-dd'],
        [45352.5, 'm/d/yy h:mm'],
        [0.375, 'h:mm'],
      ].map(([v, z]) => ({ t: 'n', v, z }));
      expect((await saved({ A: [['a', 'b', 'c'], cells] }))[0].rows).toEqual([
        ['2024-03-01', '2024-03-01T12:00:00', '09:00:00'],
      ]);
    });
  });

  it('may be an .xls', async () =>
    expect(await grid(readFileSync(new URL('people.xls', import.meta.url)), 'a.xls')).toEqual(GRID));
});

it.each(
  [
    ['a.csv', 'a,b\n1,2\n"3,4\n5,6', 'row 3 opens a quotation mark'],
    ['a.csv', 'a,b\nx,y\nLee, Bo,z\nv,w\nt,u', 'row 3 has more cells than the header'],
    ['a.csv', 'name,city\nLee, Bo,Paris', 'row 2 has more cells than the header'],
    ['a.csv', 'a,b\n', 'has only a header'],
    ['a.csv', `a\n${'x\n'.repeat(10_001)}`, 'more than 10,000 rows'],
    ['a.csv', `a\n${'x\n'.repeat(40_000)}`, 'more than 10,000 rows'],
    ['a.csv', `${'a,'.repeat(101)}\n${'b,'.repeat(101)}`, 'more than 100 columns'],
    ['a.csv', `a\n${'x'.repeat(2_000_001)}`, '2,000,000 characters'],
    ['a.xls', '<table><tr><td>1</td></tr></table>', 'not a real Excel workbook'],
    ['a.txt', new Uint8Array([1, 0, 2, 0, 0]), 'is not text'],
    ['a.txt', 'x'.repeat(50_001), '50,000 characters'],
  ].map(([name, content, cause]) => [name, cause, content]),
)('refuses %s because: %s', (name, cause, content) => expect(read(content, name)).rejects.toThrow(cause));

it('refuses a large file without reading it', () =>
  expect(readFile({ name: 'a.csv', type: '', size: 5_000_001 })).rejects.toThrow('a.csv is larger than 5 MB.'));
