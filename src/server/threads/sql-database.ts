// The little that the threads need of SQLite and of PostgreSQL, behind one function.
import { setTimeout as sleep } from 'node:timers/promises';

type Value = string | number;
type Row = Record<string, unknown>;

/** A connection of better-sqlite3, libsql or `node:sqlite`. */
export interface SqliteDatabase {
  exec(sql: string): unknown;
  prepare(sql: string): { all(...values: Value[]): unknown[]; run(...values: Value[]): unknown };
}

/** A `Pool` of pg. */
export interface PostgresPool {
  connect(): Promise<{
    query(sql: string, values?: Value[]): Promise<{ rows: Row[] }>;
    on(event: 'error', listener: () => void): unknown;
    off(event: 'error', listener: () => void): unknown;
    release(destroy?: boolean): void;
  }>;
}

export interface Statement {
  /** With `?` for each value. */
  sql: string;
  values?: Value[];
  /** It returns rows. If it returns none, the transaction is rolled back. */
  returns?: boolean;
}

/** Runs statements in one transaction. Resolves to the last rows returned, which are none after a rollback. */
export type Transaction = (statements: Statement[]) => Promise<Row[]>;

const BUSY_PATIENCE = 5000;
const BUSY_RETRY = 20;

function onSqlite(database: SqliteDatabase): Transaction {
  function attempt(statements: Statement[]): Row[] {
    let rows: unknown[] = [];
    let end = 'ROLLBACK';
    database.exec(statements.every(({ sql }) => sql.startsWith('SELECT')) ? 'BEGIN' : 'BEGIN IMMEDIATE');
    try {
      for (const { sql, values = [], returns } of statements) {
        if (!returns) database.prepare(sql).run(...values);
        else if (!(rows = database.prepare(sql).all(...values)).length) return [];
      }
      database.exec('COMMIT');
      end = '';
      return rows as Row[];
    } finally {
      if (end) database.exec(end);
    }
  }

  // Waiting here, and not in SQLite's own busy handler, lets the server go on answering.
  return async (statements) => {
    for (const deadline = Date.now() + BUSY_PATIENCE; ; await sleep(BUSY_RETRY)) {
      try {
        return attempt(statements);
      } catch (error) {
        if (!/database is locked/.test(String(error)) || Date.now() > deadline) throw error;
      }
    }
  };
}

const onPostgres =
  (pool: PostgresPool): Transaction =>
  async (statements) => {
    const client = await pool.connect();
    // A connection that drops also fails its query. With no listener, it would end the process.
    const ignore = (): void => {};
    client.on('error', ignore);
    try {
      let rows: Row[] = [];
      let end = 'COMMIT';
      await client.query('BEGIN');
      for (const { sql, values, returns } of statements) {
        let count = 0;
        const result = await client.query(
          sql.replaceAll('?', () => `$${++count}`),
          values,
        );
        if (!returns || (rows = result.rows).length) continue;
        end = 'ROLLBACK';
        break;
      }
      await client.query(end);
      client.off('error', ignore);
      client.release();
      return rows;
    } catch (error) {
      client.release(true);
      throw error;
    }
  };

export function transactionOn(database: SqliteDatabase | PostgresPool): Transaction {
  if (typeof (database as SqliteDatabase)?.prepare === 'function') return onSqlite(database as SqliteDatabase);
  if (typeof (database as PostgresPool)?.connect === 'function') return onPostgres(database as PostgresPool);
  throw new TypeError('"database" must be a SQLite connection or a Pool of pg.');
}
