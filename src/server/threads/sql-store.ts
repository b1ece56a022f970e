import { headAfter, type ThreadStore } from '../../storage/thread-store.js';
import { transactionOn, type PostgresPool, type SqliteDatabase, type Statement } from './sql-database.js';

/** The tables' version is in their names. Each head has the version of its log. */
const THREADS = 'agent_panel_threads_v1';
const BATCHES = 'agent_panel_batches_v1';
const ONE_THREAD = 'WHERE owner = ? AND id = ?';

const TABLES: Statement[] = [
  `${THREADS} (owner TEXT, id TEXT, length INTEGER NOT NULL, head TEXT NOT NULL, PRIMARY KEY (owner, id))`,
  `${BATCHES} (owner TEXT, id TEXT, start INTEGER, events TEXT NOT NULL, PRIMARY KEY (owner, id, start))`,
].map((table) => ({ sql: `CREATE TABLE IF NOT EXISTS ${table}` }));

/** Returns each user's store. The tables are created at first use. */
export function sqlThreadStores(database: SqliteDatabase | PostgresPool): (user: string) => ThreadStore {
  const transaction = transactionOn(database);
  let created: Promise<unknown> | undefined;

  async function run(...statements: (Statement | false)[]): Promise<Record<string, unknown>[]> {
    // Two replicas that create the tables at once make PostgreSQL refuse one of them.
    created ??= transaction(TABLES).catch(() => transaction(TABLES));
    await created.catch((error) => {
      created = undefined;
      throw error;
    });
    return transaction(statements.filter((statement) => statement !== false));
  }

  return (user) => ({
    async list() {
      const rows = await run({ sql: `SELECT head FROM ${THREADS} WHERE owner = ?`, values: [user], returns: true });
      return rows.map(({ head }) => JSON.parse(String(head)));
    },

    async read(id) {
      // One statement, so that the head and the batches are of the same instant.
      const sql = `SELECT -1 AS start, head AS json FROM ${THREADS} ${ONE_THREAD}
        UNION ALL SELECT start, events FROM ${BATCHES} ${ONE_THREAD} ORDER BY start`;
      const rows = await run({ sql, values: [user, id, user, id], returns: true });
      const [head, ...batches] = rows.map(({ json }) => JSON.parse(String(json)));
      return head && { head, events: batches.flat() };
    },

    async write(write) {
      const { events, expected, replace = false } = write;
      const thread = [user, write.head.id];
      // Another writer may change the head between the two transactions. Then it is read again.
      for (;;) {
        const [row] = await run({
          sql: `SELECT length, head FROM ${THREADS} ${ONE_THREAD}`,
          values: thread,
          returns: true,
        });
        if (Number(row?.length ?? 0) !== expected) return false;
        const before = String(row?.head ?? '');
        const head = headAfter(write, row && JSON.parse(before));
        const rows = await run(
          !row && { sql: `INSERT INTO ${THREADS} VALUES (?, ?, 0, '') ON CONFLICT DO NOTHING`, values: thread },
          {
            sql: `UPDATE ${THREADS} SET length = ?, head = ? ${ONE_THREAD} AND length = ? AND head = ? RETURNING id`,
            values: [head.events, JSON.stringify(head), ...thread, expected, before],
            returns: true,
          },
          replace && { sql: `DELETE FROM ${BATCHES} ${ONE_THREAD}`, values: thread },
          events.length > 0 && {
            sql: `INSERT INTO ${BATCHES} VALUES (?, ?, ?, ?)`,
            values: [...thread, replace ? 0 : expected, JSON.stringify(events)],
          },
        );
        if (rows.length) return true;
      }
    },

    async delete(id) {
      await run(
        ...[THREADS, BATCHES].map((table) => ({ sql: `DELETE FROM ${table} ${ONE_THREAD}`, values: [user, id] })),
      );
    },
  });
}
