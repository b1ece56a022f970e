import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createProxy, nodeListener } from '../../src/server/index.ts';
import { scriptedModel } from '../../src/testing/index.ts';
import { ask, chatStream, streamed } from '../models/wire.js';
import { testSession } from '../session/support.js';
import { add, listPort } from '../support/agent.js';

const KEY = 'sk-test/0123456789abcdef';
const BODY = { model: 'small', messages: [{ role: 'user', content: '你好' }], stream: true };

const PNG = 'data:image/png;base64,AAAA';
const chatPart = (part) => ({ body: { messages: [{ role: 'user', content: [part] }] } });
const item = (given) => ({ path: '/responses', body: { input: [given] } });

function setUp({ answer = () => streamed(chatStream({ content: 'Hi' })), ...options } = {}) {
  const sent = [];
  const fetch = async (url, init) => {
    sent.push({ url, ...init, body: JSON.parse(init.body) });
    return answer(init);
  };
  const proxy = createProxy({
    upstream: 'https://models.test/v1',
    apiKey: KEY,
    authorize: () => true,
    fetch,
    ...options,
  });
  const post = ({ path = '/v1/chat/completions', body = BODY, headers, ...init } = {}) =>
    proxy(
      new Request(`http://localhost${path}`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...headers },
        body: typeof body === 'string' ? body : JSON.stringify(body),
        ...init,
      }),
    );
  return { sent, post };
}

const refusal = async (response) => [response.status, (await response.json()).error.code];

async function listen(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

describe('what goes to the provider', () => {
  it('is the body and the key, and nothing else of the browser’s', async () => {
    const { sent, post } = setUp();
    const headers = {
      cookie: 'session=1',
      authorization: 'Bearer mine',
      'api-key': 'mine',
      referer: 'http://localhost/',
    };
    await post({ path: '/deep/mount/chat/completions?api-version=9', headers });
    expect(sent[0].url).toBe('https://models.test/v1/chat/completions');
    expect(sent[0].headers).toEqual({ 'content-type': 'application/json', authorization: `Bearer ${KEY}` });
    expect(sent[0].body).toEqual({ ...BODY, max_tokens: 16_384 });
  });

  it('takes an address and a key as they are pasted', async () => {
    const { sent, post } = setUp({
      upstream: ' https://models.test/v1/chat/completions/\n',
      apiKey: `Bearer ${KEY}\r\n`,
    });
    await post({ path: '/responses', body: { input: 'Hi' } });
    expect(sent[0]).toMatchObject({
      url: 'https://models.test/v1/responses',
      headers: { authorization: `Bearer ${KEY}` },
    });
  });

  it('is all that the panel sends in a run with an image and a call', async () => {
    const model = scriptedModel([{ reasoning: 'Hm.', calls: [add('A')] }, 'Added.']);
    const proxy = createProxy({ upstream: 'https://models.test/v1', authorize: () => true, fetch: model.fetch });
    const fetch = (...request) => proxy(new Request(...request));
    const { session } = testSession({ fetch, ports: [listPort().port] });
    expect((await session.send({ text: 'Add this', images: [PNG] })).text).toBe('Added.');
  });

  it('has Azure’s header and version', async () => {
    const base = 'https://acme.openai.azure.com/openai/deployments/chat';
    const { sent, post } = setUp({ upstream: `${base}?api-version=2024-10-21` });
    await post();
    expect(sent[0].url).toBe(`${base}/chat/completions?api-version=2024-10-21`);
    expect(sent[0].headers).toEqual({ 'content-type': 'application/json', 'api-key': KEY });
  });

  it('names the server’s model', async () => {
    const fixed = setUp({ model: 'large' });
    await fixed.post();
    expect(fixed.sent[0].body.model).toBe('large');

    const listed = setUp({ models: ['first', 'small'] });
    await listed.post();
    await listed.post({ body: { messages: [] } });
    expect(await refusal(await listed.post({ body: { ...BODY, model: 'large' } }))).toEqual([400, 'model_not_found']);
    expect(listed.sent.map(({ body }) => body.model)).toEqual(['small', 'first']);
  });

  it.each([
    [{ path: '/v1/files' }, 404, 'unknown_path'],
    [{ method: 'PUT' }, 405, 'wrong_method'],
    [{ body: '{"messages":' }, 400, 'invalid_json'],
    [{ body: {} }, 400, 'missing_field'],
    [{ path: '/v1/responses' }, 400, 'missing_field'],
    [{ body: { ...BODY, models: ['large'] } }, 400, 'forbidden_field'],
    [{ body: { ...BODY, Model: 'large' } }, 400, 'forbidden_field'],
    [{ body: { ...BODY, api_base: 'https://other.test' } }, 400, 'forbidden_field'],
    [{ body: { ...BODY, n: 128 } }, 400, 'forbidden_field'],
    [{ body: { ...BODY, N: '128' } }, 400, 'forbidden_field'],
    [{ body: { ...BODY, best_of: 20 } }, 400, 'forbidden_field'],
    [{ body: { ...BODY, Max_Tokens: 100_000 } }, 400, 'forbidden_field'],
    [{ body: { ...BODY, service_tier: 'priority' } }, 400, 'forbidden_field'],
    [{ body: { ...BODY, tools: [{ type: 'web_search' }] } }, 400, 'forbidden_field'],
    [{ body: { ...BODY, Messages: [] } }, 400, 'forbidden_field'],
    [{ body: { messages: [{ role: 'user', Content: [] }] } }, 400, 'forbidden_field'],
    [{ body: { messages: [0] } }, 400, 'invalid_message'],
    [chatPart({ type: 'image_url', image_url: { url: 'file:///photo.png' } }), 400, 'forbidden_image'],
    [chatPart({ type: 'image_url', image_url: 'https://images.test/a.png' }), 400, 'forbidden_image'],
    [chatPart({ type: 'image_url', image_url: { url: PNG, URL: 'file:///a.png' } }), 400, 'forbidden_content'],
    [chatPart({ type: 'text', text: '', image_url: 'file:///photo.png' }), 400, 'forbidden_content'],
    [chatPart({ type: 'video_url', video_url: { url: 'file:///a.mp4' } }), 400, 'forbidden_content'],
    [item({ role: 'user', content: [{ type: 'input_image', file_id: 'file-1' }] }), 400, 'forbidden_image'],
    [item({ type: 'function_call_output', output: [{ type: 'input_file', file_id: 'f' }] }), 400, 'forbidden_content'],
    [item({ id: 'msg_1' }), 400, 'forbidden_content'],
    [{ path: '/responses', body: { input: 'Hi', previous_response_id: 'resp_1' } }, 400, 'forbidden_field'],
  ])('is nothing for %j', async (request, status, code) => {
    const { sent, post } = setUp({ models: ['small'] });
    expect(await refusal(await post(request))).toEqual([status, code]);
    expect(sent).toEqual([]);
  });

  it.each([
    [{ upstream: undefined }, /"upstream" must be/],
    [{ upstream: 'models.test/v1' }, /"upstream" must be/],
    [{ apiKey: `${KEY}\u200b` }, /pasted/],
    [{ headers: { 'x-key': `${KEY}\nmore` } }, /"headers"/],
    [{ models: 'small' }, /"models" must be/],
  ])('is checked at the start: %j', (options, message) => {
    expect(() => setUp(options)).toThrow(message);
    expect(() => setUp(options)).not.toThrow(KEY);
  });
});

describe('the cost of a request', () => {
  const capsOf = (sent) =>
    sent.map(({ body }) => Object.fromEntries(Object.entries(body).filter(([field]) => /tokens|predict/.test(field))));
  const complaint = (message) => Response.json({ error: { message } }, { status: 400 });

  it.each([
    [{}, { max_tokens: 5000 }],
    [{ max_tokens: 200, n: 1 }, { max_tokens: 200 }],
    [{ max_tokens: 100_000 }, { max_tokens: 5000 }],
    [
      { max_tokens: -1, n_predict: '9999' },
      { max_tokens: 5000, n_predict: 5000 },
    ],
    [{ max_tokens: null }, { max_tokens: 5000 }],
    [{ max_completion_tokens: 100_000 }, { max_tokens: 5000 }],
    [{ max_output_tokens: 1 }, { max_output_tokens: 1, max_tokens: 5000 }],
  ])('is capped for %j', async (fields, caps) => {
    const { sent, post } = setUp({ maxOutputTokens: 5000 });
    await post({ body: { ...BODY, ...fields } });
    expect(capsOf(sent)).toEqual([caps]);
  });

  it('is capped on the Responses API, where an image of the panel’s and the server’s own fields pass', async () => {
    const { sent, post } = setUp({ extraBody: { service_tier: 'flex' } });
    const request = item({ role: 'user', content: [{ type: 'input_image', image_url: PNG, detail: 'auto' }] });
    await post(request);
    expect(sent[0].body).toEqual({ ...request.body, max_output_tokens: 16_384, service_tier: 'flex' });
  });

  it('is capped under the newer name for a model that wants it, which is remembered', async () => {
    const words = "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead.";
    const { sent, post } = setUp({
      answer: ({ body }) => (body.includes('max_tokens') ? complaint(words) : streamed('')),
    });
    expect([(await post()).status, (await post()).status]).toEqual([200, 200]);
    expect(capsOf(sent)).toEqual([{ max_tokens: 16_384 }, ...Array(2).fill({ max_completion_tokens: 16_384 })]);
  });

  it.each([
    [8192, 200, [16_384, 8192]],
    [0, 400, [16_384, 8192, 4096, 2048, 1024]],
  ])('is capped lower, but always capped, for a model that takes at most %i tokens', async (most, status, caps) => {
    const words = `Invalid max_tokens value, the valid range of max_tokens is [1, ${most}]`;
    const answer = ({ body }) => (JSON.parse(body).max_tokens > most ? complaint(words) : streamed(''));
    const { sent, post } = setUp({ answer });
    expect([(await post()).status, sent.map(({ body }) => body.max_tokens)]).toEqual([status, caps]);
  });
});

describe('what comes back', () => {
  it.each([200, 401])('has no key in it, wherever the chunks of a %i are cut', async (status) => {
    const bytes = Buffer.from(`密钥 ${KEY}, ${encodeURIComponent(KEY)}, ${KEY.replace('/', '\\/')}, sk-te`);
    for (let at = 1; at < bytes.length; at++) {
      const { post } = setUp({ answer: () => streamed([bytes.subarray(0, at), bytes.subarray(at)], { status }) });
      const response = await post();
      expect([response.status, await response.text()]).toEqual([
        status,
        '密钥 [redacted], [redacted], [redacted], sk-te',
      ]);
    }
  });

  it.each([
    [401, '{"error":{"message":"Bad key: 1234.\\n1234","code":1234,"id":"a1234"}}', 2],
    [403, '密钥1234无效', 1],
    [200, 'data: {"content":"1234"}\n\ndata: {"error":{"message":"Bad key 1234"}}\n\n', 1],
    [200, 'event: error\ndata: {"message":"Bad key 1234"}\n\ndata: {"content":"1234"}\n\n', 1],
    [200, 'data: {"error":null,"text":"Try {\\"error\\":\\"1234\\"}"}\n\n', 0],
  ])('has no short key in an error, and keeps that word elsewhere: %i %j', async (status, text, count) => {
    const expected = text.replace(/(?<=key:? |\\n|密钥)1234/g, '[redacted]');
    expect(expected.split('[redacted]')).toHaveLength(count + 1);
    const bytes = Buffer.from(text);
    const answer = () =>
      streamed(
        [...bytes].map((byte) => Buffer.of(byte)),
        { status },
      );
    for (const access of [{ apiKey: '1234' }, { apiKey: '1234', apiKeyHeader: 'x-llm' }]) {
      expect(await (await setUp({ ...access, answer }).post()).text()).toBe(expected);
    }
  });

  it('hides a gateway’s token, and leaves ordinary words that a header also holds', async () => {
    const headers = { 'X-Title': 'Acme Shop', 'X-Gateway-Token': 'gateway-1234' };
    const response = await setUp({ headers, answer: () => streamed('Acme Shop, gateway-1234') }).post();
    expect(await response.text()).toBe('Acme Shop, [redacted]');
  });

  it('keeps Retry-After, and drops the provider’s other headers', async () => {
    const headers = { 'retry-after': '3', 'set-cookie': 'a=1', 'openai-organization': 'acme', 'x-request-id': KEY };
    const response = await setUp({ answer: () => new Response('{}', { status: 429, headers }) }).post();
    expect(Object.keys(headers).map((name) => response.headers.get(name))).toEqual(['3', null, null, '[redacted]']);
  });

  it('is a 502 without the key when the provider cannot be reached', async () => {
    const response = await setUp({ answer: () => Promise.reject(new Error(`refused ${KEY}`)) }).post();
    expect(response.status).toBe(502);
    expect((await response.json()).error.message).toBe('The proxy could not reach the provider: refused [redacted]');
  });
});

describe('over real sockets', () => {
  async function through(provider) {
    const base = await listen(
      nodeListener(createProxy({ upstream: await listen(provider), apiKey: KEY, authorize: 'local' })),
    );
    const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(BODY) };
    return { base, post: (signal) => fetch(`${base}/v1/chat/completions`, { ...init, signal }) };
  }

  it('passes an event on before the next exists, and cancels upstream when the browser leaves', async () => {
    let closed;
    const { post } = await through((request, response) => {
      closed = once(response, 'close');
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: one\n\n');
    });
    const reader = (await post()).body.getReader();
    expect(Buffer.from((await reader.read()).value).toString()).toBe('data: one\n\n');
    await reader.cancel();
    await closed;
  });

  it('cancels upstream when the browser leaves before the first byte', async () => {
    const browser = new AbortController();
    let closed;
    const { post } = await through((request, response) => {
      closed = once(response, 'close');
      browser.abort();
    });
    await expect(post(browser.signal)).rejects.toThrow(/abort/);
    await closed;
  });

  it('does not follow a redirect with the key', async () => {
    const paths = [];
    const { post } = await through((request, response) => {
      paths.push(request.url);
      response.writeHead(307, { location: '/elsewhere' }).end();
    });
    expect(await refusal(await post())).toEqual([502, 'upstream_redirect']);
    expect(paths).toEqual(['/chat/completions']);
  });

  it('lets the panel see that the provider broke off', async () => {
    let upstream;
    const { base } = await through((request, response) => {
      upstream = response.writeHead(200, { 'content-type': 'text/event-stream' });
      upstream.write('data: {"choices":[{"delta":{"content":"Half"}}]}\n\n');
    });
    const { fault, shown } = await ask([], { endpoint: base, fetch, onDelta: () => upstream.destroy() });
    expect([fault.kind, shown.text]).toEqual(['cut_short', 'Half']);
  });

  it('refuses a body past 10 MB, with or without a length', async () => {
    const { base } = await through(() => expect.unreachable());
    const big = JSON.stringify({ messages: ['x'.repeat(10 * 2 ** 20)] });
    for (const body of [big, new Blob([big]).stream()]) {
      const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body, duplex: 'half' };
      const response = await fetch(`${base}/chat/completions`, init);
      expect([response.status, (await response.json()).error.message]).toEqual([413, expect.stringContaining('10 MB')]);
    }
  });
});
