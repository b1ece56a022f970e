import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../refusal.js';

export interface HeldLock {
  release(): void | Promise<void>;
  /** Aborts if the lock goes before it is released. The run then stops. */
  lost?: AbortSignal;
}

/** Takes the lock of that name, or resolves to nothing if it is taken. A lock must end with its process. */
export type ThreadLock = (name: string) => Promise<HeldLock | undefined>;

const RETRY_MS = 50;
const LONGEST_RETRY_MS = 500;

export async function acquire(lock: ThreadLock, name: string, patience: number): Promise<HeldLock> {
  const deadline = performance.now() + patience;
  for (let wait = RETRY_MS; performance.now() < deadline; wait = Math.min(wait * 2, LONGEST_RETRY_MS)) {
    const held = await lock(name);
    if (held) return held;
    await sleep(wait);
  }
  throw new Refusal(409, 'thread_busy', 'Another run of this thread is still under way. Try again when it has ended.');
}

function memoryLock(): ThreadLock {
  const taken = new Set<string>();
  return async (name) => {
    if (taken.has(name)) return;
    taken.add(name);
    return { release: () => void taken.delete(name) };
  };
}

const memoryLocks = new WeakMap<object, ThreadLock>();

/** The lock that all of this process's handlers on one checkpointer share, so that a host may make one per request. */
export const lockOf = (checkpointer: object): ThreadLock =>
  memoryLocks.get(checkpointer) ?? memoryLocks.set(checkpointer, memoryLock()).get(checkpointer)!;

/** The part of `pg`'s client that a lock uses. */
interface Connection {
  query(text: string, values: unknown[]): Promise<{ rows: { ok?: boolean }[] }>;
  on(event: 'error', listener: () => void): unknown;
  off(event: 'error', listener: () => void): unknown;
  release(destroy?: boolean): void;
}

/** One connection, and the locks that live and die with it. */
class Session {
  /** One for each lock that is held or being asked for. */
  readonly holders = new Set<AbortController>();
  lost = false;
  readonly #connection: Promise<Connection>;
  readonly #lose = (): void => {
    this.lost = true;
    for (const holder of this.holders) holder.abort(new Error('The connection that held the lock was lost.'));
  };
  #last: Promise<unknown>;

  constructor(connection: Promise<Connection>) {
    this.#connection = connection;
    this.#last = connection.then((client) => client.on('error', this.#lose), this.#lose);
  }

  /** A connection takes one query at a time. */
  ask(lockFunction: string, key: string): Promise<boolean | undefined> {
    const answer = this.#last.then(async () => {
      const { rows } = await (await this.#connection).query(`SELECT ${lockFunction}($1::bigint) AS ok`, [key]);
      return rows[0]?.ok;
    });
    this.#last = answer.catch(this.#lose);
    return answer;
  }

  async close(): Promise<void> {
    await this.#last;
    const client = await this.#connection.catch(() => undefined);
    client?.release(this.lost);
    if (!this.lost) client?.off('error', this.#lose);
  }
}

/**
 * PostgreSQL's advisory locks, for replicas that share a database. All of a process's locks share one connection from
 * `pool`, so that runs cannot use up the connections that their own checkpoints need.
 */
export function postgresLock(pool: { connect(): Promise<Connection> }): ThreadLock {
  // A session may take its own advisory lock twice.
  const local = memoryLock();
  let current: Session | undefined;

  return async (name) => {
    const mine = await local(name);
    if (!mine) return;
    if (!current || current.lost) current = new Session(pool.connect());
    const session = current;
    const holder = new AbortController();
    session.holders.add(holder);
    const leave = async (): Promise<void> => {
      await mine.release();
      session.holders.delete(holder);
      if (session.holders.size) return;
      if (current === session) current = undefined;
      await session.close();
    };

    const key = String(createHash('sha256').update(`agent-panel ${name}`).digest().readBigInt64BE());
    let taken;
    try {
      taken = await session.ask('pg_try_advisory_lock', key);
    } finally {
      if (!taken) await leave();
    }
    if (!taken) return;
    // If unlocking fails, the connection is closed, and the lock goes with it.
    return { lost: holder.signal, release: () => session.ask('pg_advisory_unlock', key).then(leave, leave) };
  };
}
