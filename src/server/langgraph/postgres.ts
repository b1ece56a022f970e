// What a server needs from PostgreSQL beyond LangGraph's checkpointer: a lock, and outliving a lost connection.
import { createHash } from 'node:crypto';
import { logError } from '../refusal.js';
import { memoryLock, type ThreadLock } from './locks.js';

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
 * `pool`, so that runs cannot use up the connections that their own checkpoints need. It is the default with a
 * `PostgresSaver`. Name it only to give the locks another pool, such as one that goes past PgBouncer.
 * @example
 * createAgent({ ...options, checkpointer, lock: postgresLock(directPool) });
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

/** The part of `pg`'s pool that is used here. */
export interface Pool {
  options: { max?: number };
  connect(): Promise<Connection>;
  listenerCount(event: 'error'): number;
  on(event: 'error', listener: (error: Error) => void): unknown;
  on(event: 'acquire', listener: (connection: Connection) => void): unknown;
}

const ignore = (): void => {};

/** A connection that is lost emits an error, which ends the process unless somebody listens. Its query fails as well. */
export function surviveLostConnections(pool: Pool): void {
  // The whole error holds the connection's settings.
  if (!pool.listenerCount('error')) pool.on('error', ({ message }) => logError('PostgreSQL:', message));
  pool.on('acquire', (connection) => {
    connection.off('error', ignore);
    connection.on('error', ignore);
  });
}
