import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { ask, chatStream, delta, sse, start, streamed } from './wire.js';

const NEVER = new Promise(() => {});
const OK = chatStream({ content: 'Hi' });
const HALF = sse(delta({ content: 'Half' }));
const failing = (status, body, headers) => () =>
  new Response(typeof body === 'string' ? body : JSON.stringify(body), { status, headers });
const error = (message, more) => ({ error: { message, ...more } });

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'], now: 0 }));
afterEach(() => {
  const left = vi.getTimerCount();
  vi.useRealTimers();
  expect(left).toBe(0);
});

/** Asks, and lets every back-off pass at once. */
const askNow = (answers, options) =>
  ask(answers, { onRetry: () => queueMicrotask(() => vi.advanceTimersToNextTimer()), ...options });

describe('a fault', () => {
  it.each([
    ['auth', 401, { detail: 'Bad key' }, 'Bad key', 1],
    ['auth', 400, [error('API key not valid.')], 'API key not valid.', 1],
    ['quota', 402, { error: 'Pay up' }, 'Pay up', 1],
    ['quota', 429, error('None left', { code: 'insufficient_quota' }), 'None left', 1],
    ['model_not_found', 404, error('model "x" not found, try pulling it first'), 'try pulling', 1],
    ['not_found', 404, '<!doctype html><title>Not here</title>', 'Not here', 1],
    ['context_overflow', 500, error('Context size has been exceeded.'), 'Context size', 1],
    ['context_overflow', 429, error('Request too large for this model'), 'too large', 1],
    ['needs_responses', 400, error('Function tools are not supported here. Use /v1/responses.'), '/v1/responses', 1],
    ['unsupported_parameter', 400, { message: "Unsupported value: 'temperature'" }, 'temperature', 1],
    ['invalid_tool_call', 400, error('Bad call', { code: 'tool_use_failed' }), 'Bad call', 1],
    ['bad_request', 422, { detail: [{ loc: ['body', 'n'], msg: 'Too big' }] }, 'body.n: Too big', 1],
    [
      'rate_limit',
      429,
      error('Provider error', { metadata: { raw: '{"message":"Busy"}' } }),
      'Provider error: Busy',
      6,
    ],
    ['rate_limit', 429, [error('You exceeded your current quota', { details: [{ retryDelay: '2s' }] })], 'quota', 6],
    [
      'rate_limit',
      429,
      error('You exceeded your current quota. See /error-code#token-limit', { code: 'insufficient_quota' }),
      'quota',
      6,
    ],
    ['rate_limit', 429, error('Allocated quota exceeded.', { code: 'insufficient_quota' }), 'quota', 6],
    ['quota', 429, error('Free allocated quota exceeded.', { code: 'insufficient_quota' }), 'quota', 1],
    ['body_too_large', 413, '<html><title>413 Request Entity Too Large</title></html>', 'Entity', 1],
    ['context_overflow', 413, error('Request too large for model m on tokens per minute'), 'tokens', 1],
    ['content_refused', 400, error('Content Exists Risk'), 'Risk', 1],
    ['content_refused', 400, error('Bad input', { code: 'data_inspection_failed' }), 'Bad input', 1],
    ['content_refused', 400, error('输入可能包含敏感内容', { code: '1301' }), '敏感', 1],
    ['server', 503, '', 'HTTP 503', 3],
    ['server', 502, error('Streaming is not supported by the node that is up'), 'node', 3],
  ])('is %s for a %i of %j', async (kind, status, body, words, attempts) => {
    const { fault, fetched, requests } = await askNow(failing(status, body));
    expect(fault).toMatchObject({ kind, status, message: expect.stringContaining(words), raw: body });
    expect([fetched.length, requests.length]).toEqual([attempts, attempts]);
  });

  it.each([
    ['not_a_stream', 'a page', () => new Response('<html></html>', { headers: { 'content-type': 'text/html' } })],
    ['not_a_stream', 'a whole completion', () => Response.json({ choices: [] })],
    ['not_a_stream', 'no body', () => new Response(null, { status: 204 })],
    ['quota', 'an error as JSON', () => Response.json(error('Insufficient Balance'))],
    ['server', 'an error after the finish reason', sse(delta({}, 'stop'), error('Oops'))],
    ['server', 'an error event', `${HALF}event: error\ndata: Oops\n\n`],
    ['cut_short', 'an empty stream', ''],
    ['cut_short', 'an early close', HALF],
    ['cut_short', 'half an event', `${HALF}data: {"choices":[`],
    ['cut_short', 'a garbled event', `data: {"choi\n\n${OK}`],
    ['cut_short', 'a reset', () => streamed([HALF, new Error('reset')])],
    ['cut_short', 'a provider out of resources', sse(delta({}, 'insufficient_system_resource'))],
    ['reply_too_large', 'an endless line', () => streamed(['data: ', ...Array(5).fill('x'.repeat(2 ** 20)), NEVER])],
  ])('is %s for a 200 with %s, and is not retried', async (kind, _name, answer) => {
    expect(await ask(answer)).toMatchObject({ fault: { kind }, retries: [] });
  });
});

describe('retries', () => {
  it('back off, and void what the failed attempt said', async () => {
    const midstream = HALF + sse(error('Busy', { code: 503 }));
    const { reply, retries } = await askNow([new TypeError('Failed to fetch'), midstream, OK]);
    expect(reply.text).toBe('Hi');
    expect(retries.map(({ attempt, fault }) => [attempt, fault.kind])).toEqual([
      [1, 'network'],
      [2, 'server'],
    ]);
    expect(retries[1].delay).toBeGreaterThan(retries[0].delay);
  });

  it.each([
    [{ 'retry-after': '3', 'retry-after-ms': '0' }, 3000],
    [{ 'retry-after-ms': '2500' }, 2500],
    [{ 'retry-after': new Date(4000).toUTCString() }, 4000],
  ])('honour %j', async (headers, delay) => {
    expect((await askNow([failing(429, '', headers), OK])).retries).toMatchObject([{ delay }]);
    expect(Date.now()).toBe(delay);
  });

  it.each([undefined, { 'retry-after': '60' }, { 'retry-after': '1' }])(
    'outlast a limit per minute, with %j, and no longer',
    async (headers) => {
      const limited = failing(429, error('Requests rate limit exceeded'), headers);
      const { reply } = await askNow(() => (Date.now() < 60_000 ? limited() : new Response(OK)));
      expect(reply.text).toBe('Hi');
      vi.setSystemTime(0);
      expect((await askNow(limited)).fault.kind).toBe('rate_limit');
      expect(Date.now()).toBeLessThan(80_000);
    },
  );

  it('give up at once on a long wait', async () => {
    expect(await ask(failing(429, '', { 'retry-after': '3600' }))).toMatchObject({
      fault: { retryAfter: 3_600_000 },
      retries: [],
    });
  });
});

describe('stopping', () => {
  it('ends a back-off', async () => {
    const { error: reason, fetched } = await ask(failing(500, ''), {
      onRetry: (stop) => queueMicrotask(() => stop.abort('stop')),
    });
    expect([reason, fetched.length]).toEqual(['stop', 1]);
  });

  it('ends a stream, with no delta after it', async () => {
    const seen = await ask(streamed([HALF + HALF, NEVER]), { onDelta: (stop) => stop.abort('stop') });
    expect([seen.error, seen.shown.text, seen.fetched[0].signal.aborted]).toEqual(['stop', 'Half', true]);
  });

  it.each([{ fetch: () => NEVER }, { headers: () => NEVER }])(
    'does not wait for a host’s function',
    async (settings) => {
      const { stop, done } = start(OK, settings);
      await vi.advanceTimersByTimeAsync(1);
      stop.abort('stop');
      expect((await done).error).toBe('stop');
    },
  );
});

describe('silence', () => {
  it.each([() => NEVER, () => streamed([HALF, NEVER])])('fails the request after 120 s', async (answer) => {
    const { seen, done } = start(answer);
    await vi.advanceTimersByTimeAsync(119_999);
    expect(seen.fetched[0].signal.aborted).toBe(false);
    await vi.advanceTimersByTimeAsync(1);
    expect(await done).toMatchObject({ fault: { kind: 'silence' }, retries: [] });
    expect(seen.fetched[0].signal.aborted).toBe(true);
  });

  const at = (seconds, text) => new Promise((resolve) => setTimeout(resolve, seconds * 1000, text));

  it('is counted from the last event', async () => {
    const { done } = start(streamed([at(100, HALF), at(200, OK)]));
    await vi.advanceTimersByTimeAsync(200_000);
    expect((await done).reply.text).toBe('HalfHi');
  });

  it.each([
    ': keep-alive\n\n',
    '\n',
    'data:\n\n',
    'event: ping\ndata: {"type":"ping"}\n\n',
    sse({ type: 'keepalive' }),
    sse({ choices: [] }),
    sse(delta({ role: 'assistant', content: '', tool_calls: [] })),
  ])('is not broken by the keep-alive %j', async (keepAlive) => {
    const { done } = start(streamed([at(50, keepAlive), at(100, keepAlive), NEVER]));
    await vi.advanceTimersByTimeAsync(120_000);
    expect((await done).fault.kind).toBe('silence');
  });
});

describe('settings', () => {
  it.each([
    ' https://m.test/v1 \n',
    'https://m.test/v1//',
    'https://m.test/v1/chat/completions/',
    'https://m.test/v1/responses',
  ])('take the endpoint %j', async (endpoint) =>
    expect((await ask(OK, { endpoint })).fetched[0].url).toBe('https://m.test/v1/chat/completions'),
  );

  it('read the headers at each attempt, in any form', async () => {
    const forms = [{ 'X-Token': 'one', 'X-None': undefined }, new Headers({ 'x-token': 'two' })];
    const { fetched } = await askNow([failing(500, ''), OK], { headers: async () => forms.shift() });
    expect(fetched.map(({ headers }) => [headers['x-token'], headers['x-none']])).toEqual([
      ['one', undefined],
      ['two', undefined],
    ]);
  });

  it.each([
    [{ endpoint: ' ' }, 'no_endpoint'],
    [{ endpoint: 'localhost:8787/v1?key=top-secret' }, 'bad_setting'],
    [{ endpoint: 'https://me:top-secret@m.test' }, 'bad_setting'],
    [{ headers: { authorization: 'Bearer top-secret，' } }, 'bad_setting'],
    [{ headers: { 'Authorization: top-secret': '' } }, 'bad_setting'],
    [{ headers: 'top-secret' }, 'bad_setting'],
    [{ headers: () => Promise.reject(new Error('top-secret')) }, 'bad_setting'],
    [{ extraBody: { seed: 1n } }, 'bad_setting'],
  ])('refuse %o without quoting it', async (settings, kind) => {
    const { fault, fetched } = await ask(OK, settings);
    expect([fault.kind, fetched]).toEqual([kind, []]);
    expect(JSON.stringify(fault)).not.toContain('top-secret');
  });

  it('keep a short key out of an error, and the short values of other headers in it', async () => {
    const headers = { authorization: 'Bearer a.b', 'x-version': '2' };
    const { fault } = await askNow(failing(401, error('Bad key a.b, not axb, in version 2')), { headers });
    expect(fault.message).toBe('Bad key [redacted], not axb, in version 2');
  });

  const echo = 'top-secret-1 and top-secret%2F2';
  it.each([failing(500, error(echo, { deep: [echo] })), sse(error(echo)), new Error(echo), failing(200, echo)])(
    'keep secrets out of all that is recorded',
    async (answer) => {
      const endpoint = 'https://m.test/v1?api-version=2024-10-21&key=top-secret%2F2';
      const { fetched, requests, retries, fault } = await askNow(answer, {
        endpoint,
        headers: { authorization: 'Bearer top-secret-1' },
      });
      expect(fetched[0].url).toBe(endpoint.replace('/v1', '/v1/chat/completions'));
      expect(requests[0]).toEqual({
        url: 'https://m.test/v1/chat/completions?api-version=2024-10-21',
        body: fetched[0].body,
      });
      expect(JSON.stringify(fault)).toContain('[redacted] and [redacted]');
      expect(JSON.stringify([requests, retries, fault])).not.toContain('top-secret');
    },
  );
});
