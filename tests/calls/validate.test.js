import { format } from '@cfworker/json-schema';
import { expect, test, vi } from 'vitest';
import { validate } from '../../src/calls/validate.ts';

const check = (field, value) => validate({ input: { type: 'object', properties: { field } } }, { field: value }, []);
const rows = (length) => Array.from({ length }, (_, id) => ({ id, tags: [id] }));

test.each([
  [{ pattern: '^\\d{3}\\-\\d{4}$' }, '555-0100', '5550100'],
  [{ pattern: '^[\\w-.]+$' }, 'a-b.c', 'a,b'],
  [{ pattern: '^[.-\\d]\\_\\@\\ {x}]$' }, '-_@ {x}]', '/_@ {x}]'],
  [{ pattern: '^\\p{L}\\-\\p{Han}$' }, 'é-中', 'é-a'],
  [{ pattern: '\\A(?P<n>[\\x{4e00}-\\x{9fa5}])\\Z' }, '中', '中a'],
  [{ patternProperties: { '^x\\-': { type: 'number' } } }, { 'x-a': 1 }, { 'x-a': 'a' }],
  [{ maximum: 5, exclusiveMaximum: true }, 4.5, 5],
  [{ minimum: 0, exclusiveMinimum: true }, 0.5, 0],
  [{ maximum: 5, exclusiveMaximum: false }, 5, 6],
  [{ type: 'string', enum: ['a'], nullable: true }, null, 'b'],
  [{ type: 'object', required: true, properties: { a: { type: 'string', required: true } } }, { a: '' }, {}],
  [{ format: 'url' }, 'http://inventoryservicestagingeuwest:8080/x', 'javascript:alert(1)'],
  [{ format: 'url' }, 'https://10.0.0.1/a?b', 'http://a b'],
  [{ uniqueItems: true }, [1, '1'], [1, 1]],
  [{ uniqueItems: true }, rows(500), [...rows(500), { tags: [499], id: 499 }]],
])('%j is checked as its author meant', async (schema, good, bad) => {
  expect(await check(schema, good)).toEqual({ value: { field: good } });
  expect((await check(schema, bad)).issues[0].path).toMatch(/^\$\.field/);
});

test("the validator's own check of a URL, which takes exponential time, is neither used nor replaced", async () => {
  const own = vi.spyOn(format, 'url');
  await check({ items: { format: 'url' } }, ['http://example.com']);
  expect([own.mock.calls, format.url]).toEqual([[], own]);
  own.mockRestore();
});

test('a value that came as a string is decoded where the schema leaves no doubt', async () => {
  const list = { type: 'array', items: { properties: { n: { type: 'integer' }, on: { type: 'boolean' } } } };
  expect((await check(list, '[{"n":"5","on":"false"}]')).value.field).toEqual([{ n: 5, on: false }]);
  for (const n of ['007', '1.5', '', '9007199254740993']) expect((await check(list, [{ n }])).issues).toHaveLength(1);
  expect((await check({ type: 'string' }, '5')).value.field).toBe('5');
});

test.each(['oneOf', 'anyOf'])('names every labelled choice of a %s when the value is none of them', async (keyword) => {
  const role = { [keyword]: ['viewer', 'editor'].map((value) => ({ const: value, title: value.toUpperCase() })) };
  const action = { input: { type: 'object', properties: { role } } };
  expect((await validate(action, { role: 'boss' }, [])).issues).toEqual([
    { path: '$.role', message: expect.stringMatching(/viewer.*editor/) },
  ]);
  expect(await validate(action, { role: 'editor' }, [])).toEqual({ value: { role: 'editor' } });
});
