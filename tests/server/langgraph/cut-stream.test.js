import { MemorySaver } from '@langchain/langgraph';
import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { boardPort } from '../../support/board.js';
import { localAgent, remoteAgent } from '../../support/server-loop.js';
import { errand } from './errand.js';

async function* eventsOf(body) {
  for await (const chunk of body) {
    for (const event of Buffer.from(chunk)
      .toString()
      .split(/(?<=\n\n)/))
      yield Buffer.from(event);
  }
}

/** The errand on a server that lives on, while the client loses the `fatal`th event and the rest of that stream. */
async function runErrand(fatal, { breakOff, goOn } = {}) {
  const seen = { events: 0, payments: 0 };
  const handler = localAgent({ ...errand(() => void seen.payments++), checkpointer: new MemorySaver() });
  async function fetch(url, init) {
    const source = eventsOf((await handler(new Request(url, init))).body);
    // The client has read each event before the next is sent or lost.
    async function pull(wire) {
      const { done, value } = await source.next();
      if (done) return wire.close();
      if (++seen.events !== fatal) return wire.enqueue(value);
      await setImmediate();
      breakOff(client, wire);
      await source.return();
    }
    return new Response(new ReadableStream({ pull, cancel: () => source.return() }, { highWaterMark: 0 }));
  }
  const { port, store } = boardPort();
  let client = remoteAgent({ fetch }, { ports: [port] });
  client.answerAll(true);
  let last = await client.send();
  if (fatal) [client, last] = await goOn(client);

  const audit = await handler.audit({ threadId: client.thread.id });
  const statuses = new Map(audit.map(({ id, receipts }) => [id, receipts.at(-1).status]));
  const done = audit.filter(({ id }) => statuses.get(id) === 'done').map(({ name }) => name);
  expect(last, `event ${fatal}`).toEqual({ status: 'done', text: 'Finished.' });
  expect(done.toSorted(), `event ${fatal}`).toEqual([...store.ran, ...Array(seen.payments).fill('pay')].sort());
  for (const { request, end, lateEnd } of client.thread.calls.values()) {
    expect((lateEnd ?? end).receipt.status, `event ${fatal}`).toBe(statuses.get(request.toolCallId));
  }
  return { ...seen, client };
}

const cut = (_, wire) => wire.error(new Error('reset'));
const retry = async (client) => [client, await client.agent.retry()];
const again = async (client) => [client, await client.send('Again')];
function reload(client) {
  const reloaded = client.reload();
  reloaded.answerAll(true);
  return again(reloaded);
}

it.each([
  ['a lost connection and Retry', { breakOff: cut, goOn: retry }],
  ['a lost connection and a reload', { breakOff: cut, goOn: reload }],
  ['Stop and a new message', { breakOff: ({ agent }) => void agent.stop(), goOn: again }],
])('after %s at any event, the cards and the audit log say just what ran', { timeout: 180_000 }, async (_, way) => {
  const { events } = await runErrand();
  for (let fatal = 1; fatal <= events; fatal++) {
    const { client, payments } = await runErrand(fatal, way);
    if (way.goOn !== retry) continue;
    expect(payments).toBeLessThan(2);
    expect(client.events('reply').map(({ kind }) => kind)).not.toContain('empty');
    expect(client.thread.messages.map(({ content }) => content)).toEqual(['Go', 'Starting.', 'Finished.']);
  }
});
