// Copying, cutting and comparing a host's values.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { reactive, ref } from 'vue';
import { diff } from '../../src/util/diff.ts';
import { fit } from '../../src/util/fit.ts';
import { snapshot } from '../../src/util/snapshot.ts';
import { fitTokens, tokensOf } from '../../src/util/tokens.ts';

const sizeOf = (value) => JSON.stringify(value).length;
const check = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 300 });

const text = fc
  .tuple(fc.constantFrom('a', '中', '"\\\n', '\u0000', '😀', '<'), fc.nat(600))
  .map(([unit, times]) => unit.repeat(times));
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(text, fc.integer(), fc.constant(null)),
    fc.array(tie('json')),
    fc.dictionary(fc.oneof(fc.string(), text), tie('json'), { noNullPrototype: true }),
  ),
}));

describe('fit', () => {
  test('gives valid JSON within the limit, marks a cut, and leaves what fits alone', () =>
    check(json, fc.integer({ min: 100, max: 4000 }), (value, limit) => {
      const cut = fit(value, limit);
      expect(sizeOf(cut)).toBeLessThanOrEqual(limit);
      expect(JSON.parse(JSON.stringify(cut))).toEqual(cut);
      expect(JSON.stringify(cut)).not.toMatch(/\\ud[89a-f]/);
      if (sizeOf(value) <= limit) expect(cut).toBe(value);
      else expect(JSON.stringify(cut)).toContain('[cut at $');
    }));

  test('by tokens, stays within them', () =>
    check(json, fc.integer({ min: 50, max: 1000 }), (value, tokens) => tokensOf(fitTokens(value, tokens)) <= tokens));

  test('keeps small fields whole, and each cut names its path and its full size, even when cut again', () => {
    const value = { rows: Array(5000).fill(1), note: { text: 'x'.repeat(9000) }, saved: false };
    for (const cut of [fit(value, 1000), fit(fit(value, 4000), 1000)]) {
      expect(cut.saved).toBe(false);
      expect(cut.rows.at(-1)).toBe('[cut at $.rows: 5000 items, 10001 characters in all]');
      expect(cut.note.text).toMatch(/^x+\[cut at \$\.note\.text: 9000 characters in all\]$/);
    }
  });
});

describe('snapshot', () => {
  test('makes plain JSON of anything', () => {
    const all = { withBigInt: true, withDate: true, withMap: true, withSet: true, withTypedArray: true };
    check(fc.anything({ ...all, withBoxedValues: true, withSparseArray: true, withNullPrototype: true }), (value) => {
      const copy = snapshot(value);
      expect(JSON.parse(JSON.stringify(copy))).toEqual(copy);
    });
  });

  test('copies reactive proxies, dates, cycles, big integers and getters that throw', () => {
    const shared = { n: 1 };
    const state = reactive({ at: new Date(0), big: 2n ** 64n, twice: [shared, shared], refs: [ref(1)], act() {} });
    state.self = state;
    Object.defineProperty(state, 'bad', { enumerable: true, get: () => JSON.parse('') });
    expect(structuredClone(snapshot(state))).toEqual({
      at: '1970-01-01T00:00:00.000Z',
      big: '18446744073709551616',
      twice: [shared, shared],
      refs: [1],
      self: '[circular]',
      bad: expect.stringContaining('unreadable'),
    });
  });

  test('keeps 64 levels and no more', () => {
    const nest = (levels) => Array.from({ length: levels }).reduce((inner) => [inner], 1);
    expect(snapshot(nest(64))).toEqual(nest(64));
    expect(JSON.stringify(snapshot(nest(100_000)))).toMatch(/^\[{64}"\[cut at \$\[0\].*over 64 levels/);
  });

  test.each([
    ['a long text', () => 'x'.repeat(3e6), '3000000 characters'],
    ['a long text many times over', () => Array(2000).fill('x'.repeat(9e5)), '2000 items'],
    ['a huge sparse array', () => Array(2 ** 31), '2147483648 items'],
    ['a graph that unfolds without end', () => Array.from({ length: 40 }).reduce((half) => [half, half], 1), 'cut at'],
  ])('records %s within 1 MB', (_, make, size) => {
    const json = JSON.stringify(snapshot(make()));
    expect(json.length).toBeLessThanOrEqual(1e6);
    expect(json.includes(size)).toBe(true);
  });
});

test('diff names each change once, and an insertion is one change', () => {
  expect(diff({ a: 1, list: [1, 2], gone: null }, { a: 2, list: [0, 1, 2], constructor: 1 })).toEqual([
    { path: ['a'], before: 1, after: 2 },
    { path: ['list', 0], after: 0 },
    { path: ['gone'], before: null },
    { path: ['constructor'], after: 1 },
  ]);
});
