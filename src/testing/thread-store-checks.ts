import type { ThreadHead, ThreadStore, ThreadWrite } from '../storage/thread-store.js';
import { randomId } from '../util/ids.js';
import { firstMismatch } from './compare.js';

export interface ThreadStoreCheck {
  name: string;
  /** Rejects with what the store did wrong. The store may hold other threads, and is left as it was found. */
  run(store: ThreadStore): Promise<void>;
}

/** One new thread in the store that is being checked. */
interface Probe {
  store: ThreadStore;
  id: string;
  head(events: number, fields?: object): ThreadHead;
  append(expected: number, ...events: unknown[]): Promise<boolean>;
  events(): Promise<unknown[] | undefined>;
}

function same(what: string, actual: unknown, expected: unknown): void {
  const mismatch = firstMismatch(expected, actual, { ignore: [], aliases: new Map() });
  if (!mismatch) return;
  const [is, should] = [mismatch.actual, mismatch.expected].map((value) => String(JSON.stringify(value)).slice(0, 200));
  throw new Error(`${what}${mismatch.path && `, at ${mismatch.path},`} is ${is}, and should be ${should}.`);
}

const CHECKS: Record<string, (probe: Probe) => Promise<void>> = {
  async 'has no thread until it is written'({ store, id }) {
    same('read()', await store.read(id), undefined);
    await store.delete(id);
  },

  async 'appends in order'({ append, events }) {
    const numbers = Array.from({ length: 12 }, (_, index) => index);
    for (const number of numbers) same('write()', await append(number, { number }), true);
    await append(12, { number: 12 }, { number: 13 });
    same(
      'The log',
      await events(),
      [...numbers, 12, 13].map((number) => ({ number })),
    );
  },

  async 'keeps every field of the head, and writes a head alone'({ store, id, head, append }) {
    await append(0, 'a');
    const changed = head(1, { draft: 'Half a', addedLater: { nested: [true] } });
    same('write()', await store.write({ head: changed, events: [], expected: 1 }), true);
    same('read()', await store.read(id), { head: changed, events: ['a'] });
    same(
      'list()',
      (await store.list()).filter((other) => other.id === id),
      [changed],
    );
  },

  async 'keeps any text as it is, and a copy of it'({ append, events }) {
    const text = `'); -- "\\ ? $1 \0 \ud800 龙井 🍵 ${'x'.repeat(1_000_000)}`;
    const event = { text, list: [[1], null], id: '007' };
    await append(0, event, ['nested']);
    event.id = 'changed afterwards';
    same('The log', await events(), [{ ...event, id: '007' }, ['nested']]);
  },

  async 'refuses a write that expects another length, and changes nothing'({ store, id, head, append }) {
    same('A write to a missing thread', [await append(1, 'x'), await store.read(id)], [false, undefined]);
    await append(0, 'a', 'b');
    for (const expected of [0, 1, 3]) same(`A write that expects ${expected}`, await append(expected, 'x'), false);
    same('A stale head', await store.write({ head: head(1, { draft: 'x' }), events: [], expected: 1 }), false);
    same('A stale log', await store.write({ head: head(1), events: ['x'], expected: 1, replace: true }), false);
    same('read()', await store.read(id), { head: head(2), events: ['a', 'b'] });
  },

  async 'accepts exactly one of the writes that race'({ append, events }) {
    const winners: number[] = [];
    for (const length of [0, 1]) {
      const results = await Promise.all([0, 1, 2, 3, 4, 5].map((writer) => append(length, writer)));
      same('The number of writes accepted', results.filter(Boolean).length, 1);
      winners.push(results.indexOf(true));
    }
    same('The log', await events(), winners);
  },

  async 'leaves the fields that a write says to keep as they are stored'({ store, id, head }) {
    const keep: ThreadWrite['keep'] = ['title', 'renamed', 'attached'];
    await store.write({ head: head(1, { title: 'Chosen', renamed: true }), events: ['a'], expected: 0, keep });
    await store.write({ head: head(2, { draft: 'new', attached: true }), events: ['b'], expected: 1, keep });
    same('The head', (await store.read(id))?.head, head(2, { title: 'Chosen', renamed: true, draft: 'new' }));
  },

  async 'replaces a log, and goes on appending'({ store, head, append, events }) {
    await append(0, 'a');
    await append(1, 'b');
    same('write()', await store.write({ head: head(3), events: ['A', 'B', 'C'], expected: 2, replace: true }), true);
    await append(3, 'd');
    same('The log', await events(), ['A', 'B', 'C', 'd']);
  },

  async 'deletes one thread with its log, and no late write brings it back'({ store, id, head, append, events }) {
    const other = `${id}2`;
    await store.write({ head: head(1, { id: other }), events: ['other'], expected: 0 });
    await append(0, 'a');
    await append(1, 'b');
    await store.delete(id);
    const kept = await store.read(other);
    await store.delete(other);
    same('The other thread', kept?.events, ['other']);
    same('A late write', await append(2, 'c'), false);
    same(
      'list()',
      (await store.list()).filter((listed) => listed.id === id),
      [],
    );
    await append(0, 'new');
    same('The log of a new thread with that id', await events(), ['new']);
  },
};

/**
 * What every thread store must do, as checks for any test runner.
 * @example
 * for (const { name, run } of threadStoreChecks) it(name, () => run(myStore));
 */
export const threadStoreChecks: readonly ThreadStoreCheck[] = Object.entries(CHECKS).map(([name, check]) => ({
  name,
  async run(store) {
    const id = randomId();
    const head: Probe['head'] = (events, fields) => ({
      ...{ version: 2, id, title: '标题', draft: '', events, updated: 1_800_000_000_000, opened: 1 },
      ...fields,
    });
    const append: Probe['append'] = (expected, ...events) =>
      store.write({ head: head(expected + events.length), events, expected });
    try {
      await check({ store, id, head, append, events: async () => (await store.read(id))?.events });
    } finally {
      await store.delete(id);
    }
  },
}));
