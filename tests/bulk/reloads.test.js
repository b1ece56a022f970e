// No row that ran reads as not run, wherever the page is closed and however slow the store is.
import Database from 'libsql';
import { expect, it, onTestFinished } from 'vitest';
import { recover } from '../../src/agent/recover.ts';
import { Thread } from '../../src/agent/thread.ts';
import { rowReceipts } from '../../src/calls/bulk/row-receipts.ts';
import { threadsServer } from '../server/threads/support.js';
import { addNamed, bulkSession, peoplePort } from './support.js';

const NAMES = Array.from({ length: 1500 }, (_, index) => `p${index + 1}`);

function reopened(events, options) {
  const thread = new Thread({ events: structuredClone(events) });
  recover(thread, options);
  const [{ bulk, rows, end }] = thread.calls.values();
  return { thread, end, receipts: rowReceipts(bulk, rows) };
}

/** Runs every row with a store on a server. `moments` has the length of the stored log as each row started. */
async function runStored() {
  const moments = [];
  let [stored, writes] = [0, 0];
  async function network(pass, { body }) {
    await new Promise((resolve) => setTimeout(resolve, 5));
    const response = await pass();
    if (body) [stored, writes] = [JSON.parse(body).head.events, writes + 1];
    return response;
  }
  const { port } = peoplePort({ before: () => moments.push(stored) });
  const threadStore = threadsServer(new Database(':memory:')).storeOf('ann', network);
  const made = bulkSession({ ports: [port], threadStore, turns: [addNamed(...NAMES), 'Done.'] });
  onTestFinished(() => made.session.close());
  await made.approving();
  return { events: made.session.events, moments, writes };
}

it('stores that a row may start before it does, in far fewer writes than rows', async () => {
  const { events, moments, writes } = await runStored();
  expect([moments.length, writes < NAMES.length / 10]).toEqual([NAMES.length, true]);
  for (const length of new Set(moments)) {
    const { receipts, end } = reopened(events.slice(0, length));
    const [first, last] = [moments.indexOf(length), moments.lastIndexOf(length)];
    const statuses = receipts.map(({ status }) => status);
    expect(statuses.slice(0, last + 1)).not.toContain('refused');
    expect(statuses.slice(first)).not.toContain('done');
    expect(end.receipt).toMatchObject({ status: 'unknown', code: 'interrupted', result: { total: NAMES.length } });
  }
  const { receipts, thread } = reopened(events.slice(0, moments[0]));
  expect([receipts[0].status, receipts[1].code]).toEqual(['unknown', 'cancelled']);
  expect(reopened(thread.events).thread.events).toEqual(thread.events);
  expect(reopened(events.slice(0, moments[0]), { incomplete: true }).end.receipt.result.unknown).toBe(NAMES.length);
  expect(JSON.stringify(events).match(/"last":/g).length).toBeLessThan(5);
});
