import { afterEach, describe, expect, it, vi } from 'vitest';
import { guarded } from '../../src/server/guards.ts';

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

/** Calls the guards in memory: no request here reaches a socket. */
function setUp(options = {}) {
  const answer = async ({ user, json }) => Response.json({ user: user(), body: await json() });
  const handler = guarded({ authorize: 'local', ...options }, answer);
  return ({ url = 'http://localhost:8787/', headers, body = '{"a":1}', method = 'POST', ...connection } = {}) => {
    const { peer = '127.0.0.1', httpVersion = '1.1' } = connection;
    return handler(
      new Request(url, { method, headers: { 'content-type': 'application/json', ...headers }, body, duplex: 'half' }),
      peer && { incoming: { socket: { remoteAddress: peer }, httpVersion } },
    );
  };
}

const outcome = async (response) => (await response.json()).error?.code ?? 'admitted';

it.each([undefined, null, true, 'localhost'])('a server whose "authorize" is %j does not start', (authorize) => {
  expect(() => setUp({ authorize })).toThrow('"authorize" must say who may call');
});

describe('a server for this machine', () => {
  it.each([
    [{}, 'admitted'],
    [{ url: 'http://127.0.0.1:1/', peer: '::ffff:127.0.0.1' }, 'admitted'],
    [{ url: 'http://[::1]:1/', peer: '::1', headers: { 'x-forwarded-for': '::1' } }, 'admitted'],
    [{ headers: { origin: 'http://localhost:8787' } }, 'admitted'],
    // A development server that forwards to this one.
    [{ headers: { origin: 'http://localhost:5173', 'sec-fetch-site': 'same-origin' } }, 'admitted'],
    [{ headers: { origin: 'http://localhost:5173' } }, 'origin_not_allowed'],
    [{ headers: { origin: 'https://other.test', 'sec-fetch-site': 'cross-site' } }, 'origin_not_allowed'],
    [{ headers: { origin: 'null' } }, 'origin_not_allowed'],
    [{ headers: { 'sec-fetch-site': 'cross-site' } }, 'origin_not_allowed'],
    // DNS rebinding, direct and through a development server.
    [{ url: 'http://other.test/', peer: '127.0.0.1', headers: { origin: 'http://other.test' } }, 'not_loopback'],
    [{ headers: { origin: 'http://other.test', 'sec-fetch-site': 'same-origin' } }, 'not_loopback'],
    [{ url: 'http://127.0.0.1.other.test/' }, 'not_loopback'],
    [{ url: 'http://localhost.other.test/' }, 'not_loopback'],
    // Next.js shows a handler no socket, and a bare nginx rewrites the host and adds no header.
    [{ peer: null }, 'not_loopback'],
    [{ httpVersion: '1.0' }, 'not_loopback'],
    [{ headers: { via: '1.1 Caddy' } }, 'not_loopback'],
    [{ peer: '192.0.2.7' }, 'not_loopback'],
    [{ peer: '2001:db8::1' }, 'not_loopback'],
    [{ headers: { 'x-forwarded-for': '127.0.0.1, 192.0.2.7' } }, 'not_loopback'],
    [{ headers: { forwarded: 'for="[2001:db8::1]";proto=https' } }, 'not_loopback'],
    [{ headers: { 'content-type': 'text/plain' } }, 'not_json'],
    [{ headers: { 'content-type': 'Application/JSON; charset=utf-8' }, body: '\ufeff{}' }, 'admitted'],
    [{ body: '' }, 'empty_body'],
    [{ body: '[]' }, 'invalid_json'],
  ])('%j is %s', async (request, expected) => {
    expect(await outcome(await setUp()(request))).toBe(expected);
  });
});

describe('a server for this machine, behind a reverse proxy that speaks HTTP/1.1 and adds no header', () => {
  const origin = 'https://app.example.com';
  const plain = 'http://intranet.test';

  it.each([
    [{ origin, 'sec-fetch-site': 'same-origin' }, 'not_loopback'],
    [{ origin, 'sec-fetch-site': 'same-site' }, 'not_loopback'],
    // A browser sends no Sec-Fetch header over plain HTTP, and no Origin with a GET to the page's own.
    [{ origin: plain }, 'not_loopback'],
    [{ referer: `${plain}/orders` }, 'not_loopback'],
    [{ referer: `${origin}/orders`, 'sec-fetch-site': 'same-origin' }, 'not_loopback'],
    // A page that calls this machine directly, and one on this machine.
    [{ origin, referer: `${origin}/`, 'sec-fetch-site': 'cross-site' }, 'admitted'],
    [{ referer: 'http://localhost:5173/', 'sec-fetch-site': 'same-origin' }, 'admitted'],
  ])('finds that a listed page with %j is %s', async (headers, expected) => {
    expect(await outcome(await setUp({ origins: [origin, plain] })({ headers }))).toBe(expected);
  });
});

describe('origins', () => {
  const origin = 'https://app.example.com';

  it('lets a listed origin through its preflight, and read refusals', async () => {
    const call = setUp({ origins: [' https://App.example.com:443/ '], authorize: () => false });
    const preflight = await call({
      method: 'OPTIONS',
      headers: { origin, 'access-control-request-headers': 'x-token' },
    });
    expect([preflight.status, preflight.headers.get('access-control-allow-headers')]).toEqual([204, 'x-token']);
    const refused = await call({ headers: { origin } });
    expect([refused.status, refused.headers.get('access-control-allow-origin')]).toEqual([401, origin]);
  });

  it('refuses any other, even from a user who is signed in', async () => {
    const response = await setUp({ origins: [origin], authorize: () => 'ada' })({
      headers: { origin: `${origin}.test` },
    });
    expect([response.status, response.headers.get('access-control-allow-origin')]).toEqual([403, null]);
  });

  it('does not open a public host', async () => {
    expect(await outcome(await setUp({ origins: [origin] })({ url: origin, headers: { origin } }))).toBe(
      'not_loopback',
    );
  });

  it.each(['*', 'https://*.example.com', 'localhost:5173', 'example.com'])('refuses %s at the start', (given) => {
    expect(() => setUp({ origins: [given] })).toThrow(/not an origin/);
  });
});

describe('authorize', () => {
  it('opens a public host, behind TLS too, and names the user', async () => {
    const call = setUp({ authorize: async (request) => request.headers.get('x-user') });
    const request = { url: 'http://app.example.com/', peer: '192.0.2.7' };
    const response = await call({ ...request, headers: { 'x-user': 'ada', origin: 'https://app.example.com' } });
    expect(await response.json()).toEqual({ user: 'ada', body: { a: 1 } });
    expect(await outcome(await call(request))).toBe('unauthorized');
  });

  it.each([42, 42n, '42'])('may name the user as %s', async (id) => {
    expect((await (await setUp({ authorize: () => id })()).json()).user).toBe('42');
  });

  it.each([() => 2 ** 60, () => new Response(null, { status: 401 }), () => Promise.reject(new Error('db password'))])(
    'admits nobody when it misbehaves, and tells only the log',
    async (authorize) => {
      const log = vi.spyOn(console, 'error').mockImplementation(() => {});
      const response = await setUp({ authorize })();
      expect([response.status, (await response.json()).error.message]).toEqual([
        500,
        'The server failed. Its log says why.',
      ]);
      expect(log).toHaveBeenCalledOnce();
    },
  );
});

describe('limits', () => {
  it('stops reading an endless body', async () => {
    const body = new ReadableStream({ pull: (controller) => controller.enqueue(new Uint8Array(100)) });
    expect(await outcome(await setUp({ maxBodyBytes: 1000 })({ body }))).toBe('body_too_large');
  });

  it('takes a body of exactly the limit', async () => {
    expect(await outcome(await setUp({ maxBodyBytes: 7 })())).toBe('admitted');
    expect(await outcome(await setUp({ maxBodyBytes: 6 })())).toBe('body_too_large');
  });

  it.each([
    ['values', `{"messages":[${'0,'.repeat(5_000_000)}0]}`, 'body_too_large'],
    ['levels', `{"a":${'['.repeat(200)}${']'.repeat(200)}}`, 'invalid_json'],
    ['nothing inside a string', JSON.stringify({ a: '\\"[{,'.repeat(300) }), 'admitted'],
  ])('counts %s before it parses', async (_, body, expected) => {
    expect(await outcome(await setUp()({ body }))).toBe(expected);
  });

  it('counts each user apart, and says how long to wait', async () => {
    vi.useFakeTimers({ toFake: ['performance'] });
    const call = setUp({ rateLimit: 2, authorize: (request) => request.headers.get('x-user') });
    const as = (user) => call({ headers: { 'x-user': user } });
    expect([(await as('ada')).status, (await as('ada')).status, (await as('bo')).status]).toEqual([200, 200, 200]);
    const refused = await as('ada');
    expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '30']);
    vi.advanceTimersByTime(30_000);
    expect([(await as('ada')).status, (await as('ada')).status]).toEqual([200, 429]);
  });

  it.each([{ rateLimit: 0 }, { rateLimit: NaN }, { maxBodyBytes: '10mb' }])('refuses %j at the start', (options) => {
    expect(() => setUp(options)).toThrow(/must be a number/);
  });
});
