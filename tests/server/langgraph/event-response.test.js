import { setImmediate as nextTurn } from 'node:timers/promises';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { eventResponse } from '../../../src/server/langgraph/event-response.js';

/** Opens `count` streams. Returns the first one's `send`, and the deltas or types in each of its writes. */
function openStreams(count) {
  const streams = Array.from({ length: count }, () => eventResponse(new Request('http://localhost/')));
  onTestFinished(() => streams.forEach(({ close }) => close()));
  const writes = [];
  const eventsIn = (chunk) => Buffer.from(chunk).toString().trim().split('\n\n');
  const nameOf = ({ delta, type }) => delta ?? type;
  const write = (chunk) => void writes.push(eventsIn(chunk).map((line) => nameOf(JSON.parse(line.slice(6)))));
  void streams[0].response.body.pipeTo(new WritableStream({ write }));
  async function send(...events) {
    for (const event of events) {
      streams[0].send(event);
      await nextTurn();
    }
  }
  return { send, writes };
}

const deltas = (text) => [...text].map((delta) => ({ type: 'TEXT_MESSAGE_CONTENT', delta }));

describe('the writes of a reply', () => {
  beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] }));
  afterEach(() => void vi.useRealTimers());

  it('are shared by later deltas on a busy server, and hold back neither the first nor the end', async () => {
    const { send, writes } = openStreams(200);
    await send({ type: 'TEXT_MESSAGE_START' }, ...deltas('abc'));
    expect(writes).toEqual([['TEXT_MESSAGE_START'], ['a']]);
    vi.advanceTimersByTime(120);
    await send(...deltas('de'), { type: 'TEXT_MESSAGE_END' });
    expect(writes.slice(2)).toEqual([
      ['b', 'c'],
      ['d', 'e', 'TEXT_MESSAGE_END'],
    ]);
  });

  it('are one for each delta once the server is quiet', async () => {
    const { send, writes } = openStreams(10);
    await send(...deltas('abc'));
    expect(writes).toEqual([['a'], ['b'], ['c']]);
  });
});
