import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { bodyAt } from '../../src/agent/body-delta.ts';
import { Thread } from '../../src/agent/thread.ts';
import { rowReceipts } from '../../src/calls/bulk/row-receipts.ts';
import { readTrace } from '../../src/storage/read-trace.ts';
import { traceOf } from '../../src/storage/trace.ts';
import { testAgent } from '../support/agent.js';
import { addLine, cartHost } from '../support/cart.js';

const TEXT = readFileSync(new URL('samples/trace-v1.json', import.meta.url), 'utf8');
const SAMPLE = JSON.parse(TEXT);
const MIGRATED = {
  ...JSON.parse(
    TEXT.replaceAll('"sightings":', '"shownTargets":')
      .replaceAll('"slips":', '"corrections":')
      .replaceAll('"carry":', '"providerState":'),
  ),
  version: 2,
};
const edited = (fields) => JSON.stringify({ ...SAMPLE, ...fields });

describe('reading a trace', () => {
  it('reads the version 1 sample', () => {
    const { events } = readTrace(TEXT);
    const { calls, messages } = new Thread({ events });
    expect([...calls.values()].map(({ end }) => end.receipt.code ?? end.receipt.status).join()).toBe(
      'done,invalid_input,done,done,failed,declined,done',
    );
    expect(messages[1]).toEqual({ role: 'assistant', content: 'Added 2 龙井茶 at ¥18.50 and a teapot.' });
    expect(bodyAt(events, events.length).messages).toHaveLength(8);
  });

  it('reads the version 2 sample, with its bulk call and its rewind', () => {
    const text = readFileSync(new URL('samples/trace-v2.json', import.meta.url), 'utf8');
    const { events } = readTrace(text);
    expect(events).toEqual(JSON.parse(text).events);
    const { calls, messages } = new Thread({ events });
    const [{ bulk, rows }, single] = calls.values();
    expect(rowReceipts(bulk, rows).map(({ status }) => status)).toEqual(['done', 'failed', 'done']);
    expect([single.end.receipt.status, single.end.input]).toEqual(['done', { name: 'Bo', password: '[secret]' }]);
    expect(messages.slice(-2).map(({ content }) => content)).toEqual(['Thanks', 'New reply.']);
  });

  it('reads what is exported today, down to the exact request', async () => {
    const { send, thread, model } = testAgent({ ports: [cartHost().port], turns: [{ calls: [addLine('tea')] }, 'Ok'] });
    await send();
    const { events } = readTrace(JSON.stringify(traceOf(thread)));
    expect(bodyAt(events, events.length)).toEqual(model.requests[1]);
  });

  it.each([
    ['a byte order mark', `\ufeff${TEXT}`],
    ['CRLF', TEXT.replaceAll('\n', '\r\n')],
    ['tabs', JSON.stringify(SAMPLE, null, '\t')],
    ['one line', JSON.stringify(SAMPLE)],
    ['blank lines around it', `\n\n${TEXT}\n \n`],
  ])('gives the same for a file saved with %s, as text and as bytes', (_, text) => {
    expect(readTrace(text)).toEqual(MIGRATED);
    expect(readTrace(Buffer.from(text))).toEqual(MIGRATED);
    expect(readTrace(new TextEncoder().encode(text).buffer)).toEqual(MIGRATED);
  });

  it('reads a thread of 55 MB, as it is exported', () => {
    const event = { type: 'message', role: 'user', text: 'x'.repeat(100_000), at: 1 };
    const file = Buffer.from(JSON.stringify(traceOf({ id: 'long', events: Array(550).fill(event) })));
    expect([file.length > 55_000_000, readTrace(file).events.length]).toEqual([true, 550]);
  });

  it('keeps an event of a type that it does not know', () => {
    const event = { type: 'weather', at: 1, sky: 'clear' };
    expect(readTrace(edited({ events: [event] })).events).toEqual([event]);
  });

  it.each([
    ['nothing', ' \n', /is empty/],
    ['a web page', '<!doctype html><title>Sign in</title>', /not valid JSON/],
    ['a missing quote', TEXT.replace('"run-start"', '"run-start'), /not valid JSON/],
    ['other JSON', '{"log":{"entries":[]}}', /not a trace/],
    ['the events alone', JSON.stringify(SAMPLE.events), /not a trace/],
    ['a newer version', edited({ version: 3, events: 'anything' }), /version 3, which is newer/],
    ['no version', edited({ version: undefined }), /"version" is missing/],
    ['no events', edited({ events: undefined }), /"events" is not an array/],
    ['a wrong field', edited({ events: [{ ...SAMPLE.events[0], text: 5 }] }), /events\[0\]\.text/],
    ['an event with no type', edited({ events: [{ at: 1 }] }), /events\[0\]\.type/],
    ['UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le'), /not UTF-8/],
    ['too much', new Uint8Array(530_000_001), /530\.1 MB, and the limit is 530 MB/],
  ])('names the cause for %s', (_, source, message) => {
    expect(() => readTrace(source)).toThrow(message);
  });

  it('says that a file is cut short, wherever the cut is', () => {
    const bytes = Buffer.from(TEXT.trim());
    const inCharacter = bytes.indexOf('龙') + 1;
    fc.assert(
      fc.property(fc.integer({ min: 1, max: bytes.length - 1 }), (length) => {
        expect(() => readTrace(bytes.subarray(0, length))).toThrow(/cut short/);
      }),
      { seed: 6, examples: [[1], [inCharacter], [bytes.length - 1]] },
    );
  });
});
