import { createHash } from 'node:crypto';
import * as z from 'zod/mini';
import type { ThreadStore, ThreadWrite } from '../../storage/thread-store.js';
import { guarded, userIdOf, type GuardOptions, type Handler } from '../guards.js';
import { Refusal } from '../refusal.js';
import type { PostgresPool, SqliteDatabase } from './sql-database.js';
import { sqlThreadStores } from './sql-store.js';

export type ThreadsOptions = GuardOptions &
  (
    | { /** The tables are created at first use. */ database: SqliteDatabase | PostgresPool; store?: undefined }
    | { /** In place of `database`: each user's store. */ store(user: string): ThreadStore; database?: undefined }
  );

export type ThreadsHandler = Handler & {
  /** One user's threads, for the host's own use, such as deleting an account. */
  storeOf(user: string | number): ThreadStore;
};

/** A log that has passed its limit of 20 million characters is sent whole, and a character may take three bytes. */
const MAX_BODY_BYTES = 64 * 2 ** 20;
const ID = /^[\w-]{1,200}$/;

const count = z.int().check(z.gte(0), z.lt(2 ** 31));
const WRITE = z.object({
  head: z.looseObject({ id: z.string(), events: count }),
  expected: count,
  replace: z.optional(z.boolean()),
  keep: z.optional(z.array(z.enum(['title', 'renamed', 'draft', 'attached']))),
  events: z.custom<unknown[]>(Array.isArray),
});

function readWrite(body: unknown, id: string): ThreadWrite {
  const { data } = WRITE.safeParse(body);
  if (data?.head.id !== id || data.head.events !== (data.replace ? 0 : data.expected) + data.events.length) {
    throw new Refusal(
      400,
      'invalid_input',
      'A write needs "expected", "events", and a "head" with this id and length.',
    );
  }
  return data as unknown as ThreadWrite;
}

/**
 * Answers a panel's `threads-endpoint`, and keeps each thread under the user whom `authorize` names. Throws at once for
 * a bad option.
 * @example
 * const threads = createThreadsHandler({ database: new Database('threads.db'), authorize: userOf });
 * app.all('/threads', (context) => threads(context.req.raw, context.env));
 */
export function createThreadsHandler(options: ThreadsOptions): ThreadsHandler {
  const storeFor = options.store ?? sqlThreadStores(options.database);

  const handler = guarded({ maxBodyBytes: MAX_BODY_BYTES, ...options }, async ({ request, user, json }) => {
    const store = storeFor(user());
    const owner = createHash('sha256').update(user()).digest('base64url');
    const answer = (fields: object): Response =>
      Response.json({ owner, ...fields }, { headers: { 'cache-control': 'no-store' } });
    const { method, url } = request;
    const query = new URL(url).searchParams;
    const id = query.get('id');
    if ((query.get('owner') ?? owner) !== owner) {
      throw new Refusal(403, 'other_user', 'Another user has signed in. Reload the page, or change "storage-key".');
    }
    if (method === 'GET' && id === null) return answer({ threads: await store.list() });
    if (!id || !ID.test(id)) throw new Refusal(400, 'invalid_input', '"id" must be the id of a thread.');
    if (method === 'GET') return answer({ thread: await store.read(id) });
    if (method === 'POST') return answer({ written: await store.write(readWrite(await json(), id)) });
    if (method !== 'DELETE') {
      throw new Refusal(405, 'wrong_method', 'Use GET, POST or DELETE.', { allow: 'GET, POST, DELETE, OPTIONS' });
    }
    await store.delete(id);
    return answer({});
  });

  function storeOf(given: string | number): ThreadStore {
    const user = userIdOf(given);
    if (!user) throw new TypeError('storeOf(user): "user" must be an id, as a string or a whole number.');
    return storeFor(user);
  }
  return Object.assign(handler, { storeOf });
}
