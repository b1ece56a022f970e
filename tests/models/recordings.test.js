import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { responsesModel } from '../../src/models/responses.ts';
import { violations } from '../support/strict-provider.js';
import { after, ask, chatStream, cut, streamed } from './wire.js';

// Real traffic under other projects' licences, so it lies beside the repository and not in it.
const folder = new URL('../../../shared/providers/', import.meta.url);
const read = (file) => readFileSync(new URL(file, folder));
const present = existsSync(new URL('manifest.json', folder));
const manifest = present ? JSON.parse(read('manifest.json')) : { streams: [], errors: [], responses: [] };

/** The recording whole, and cut at seeded byte boundaries. */
function splits(file) {
  const bytes = read(file);
  return [[bytes], cut(bytes, 1, 16), cut(bytes, 2, 100), cut(bytes, 3, 700), cut(bytes, 4, 9000)];
}

if (!present) {
  console.warn('The provider recordings are not beside this checkout, so they are not played.');
  it.skip('plays the provider recordings, which are absent');
}

describe.runIf(present)('recorded Chat Completions streams', () => {
  it.each(manifest.streams)('reads $file however it is split', async ({ file, expected, extra }) => {
    for (const pieces of splits(file)) {
      const { reply, fault, shown } = await ask(streamed(pieces));
      if (expected.error) {
        expect(fault.message).toContain(expected.error.message);
        expect(fault.raw.error.code).toBe(expected.error.code);
        expect(shown).toEqual({ text: expected.text, reasoning: expected.reasoning });
        continue;
      }
      if (extra.thinkSplit) {
        expect({ text: reply.text.trim(), reasoning: reply.reasoning.trim() }).toEqual(extra.thinkSplit);
      } else {
        expect(reply).toMatchObject({ text: expected.text + (extra.refusal ?? ''), reasoning: expected.reasoning });
      }
      expect(shown).toEqual({ text: reply.text, reasoning: reply.reasoning });
      expect(reply.calls).toEqual(
        expected.toolCalls.map((call) => ({ ...call, id: call.id ?? expect.stringMatching(/^[a-z0-9]{9}$/) })),
      );
      expect(reply.finishReason ?? null).toBe(expected.finishReason);
      expect(reply.finish).toBe(expected.finishReason === 'length' ? 'length' : 'complete');
      expect(reply.usage ? { input: reply.usage.input, output: reply.usage.output } : null).toEqual(expected.usage);
    }
  });

  const whole = manifest.streams.filter(({ expected }) => !expected.error);
  it.each(whole)('follows $file with a valid request that returns its signatures', async ({ file, extra }) => {
    const { reply } = await ask(streamed([read(file)]));
    const { body } = (await ask(chatStream(), { request: after(reply) })).fetched[0];
    // A provider takes its own ids back, however long they are.
    expect(violations(body).filter((reason) => !reason.endsWith('too long'))).toEqual([]);
    const message = body.messages[2];
    expect(message.extra_content).toEqual(extra.messageExtraContent);
    expect(message.reasoning_details !== undefined).toBe(extra.reasoningDetailFragments > 0);
    for (const call of message.tool_calls ?? [])
      expect(call.extra_content).toEqual(extra.toolCallExtraContent?.[call.id]);

    const elsewhere = await ask(chatStream(), { request: after(reply), endpoint: 'https://other.test/v1' });
    expect(violations(elsewhere.fetched[0].body)).toEqual([]);
    expect(JSON.stringify(elsewhere.fetched[0].body)).not.toMatch(/"(reasoning\w*|extra_content)":/);
  });
});

describe.runIf(present)('recorded errors', () => {
  it.each(manifest.errors)('names the cause of $file', async ({ file, status, headers, expected }) => {
    const answer = () => streamed(cut(read(file), 5, 40), { status, headers });
    const { fault, retries } = await ask(answer, {
      onRetry: (stop) => stop.abort(),
      endpoint: `https://e.test/${file}`,
    });
    const first = retries[0]?.fault ?? fault;
    expect(first).toMatchObject({ kind: expected.kind, status });
    expect(first.message).toContain(expected.message);
  });
});

describe.runIf(present)('recorded Responses streams', () => {
  const adapter = responsesModel;

  it.each(manifest.responses)('reads $file however it is split', async ({ file, expected }) => {
    for (const pieces of splits(file)) {
      const { reply, fault, shown } = await ask(streamed(pieces), { adapter });
      expect(shown.text).toBe(expected.text);
      if (expected.error) {
        expect(fault).toMatchObject({ kind: 'quota', message: expected.error.message });
        continue;
      }
      expect(reply).toMatchObject({ ...shown, calls: expected.toolCalls, finish: 'complete' });
      const { fetched } = await ask(streamed([read(file)]), { adapter, request: after(reply) });
      expect(violations(fetched[0].body)).toEqual([]);
    }
  });

  it('carries encrypted reasoning through a run of four steps', async () => {
    let request;
    let seen;
    for (const step of [1, 2, 3, 4]) {
      seen = await ask(streamed([read(`responses/openai-reasoning-tools-step${step}.sse`)]), { adapter, request });
      request = after(seen.reply, request);
    }
    const { input } = seen.fetched[0].body;
    const pair = ['function_call', 'function_call_output'];
    expect(input.map((item) => item.type ?? item.role)).toEqual(['user', 'reasoning', ...pair, ...pair, ...pair]);
    expect(read('responses/openai-reasoning-tools-step1.sse').toString()).toContain(`"${input[1].encrypted_content}"`);
  });
});
