import Database from 'libsql';

export type Db = Database.Database;

const FORMAT = 1;

/** Opens the demo's SQLite file, or `:memory:`, and makes its tables if they are not there. */
export function openDatabase(file: string): Db {
  const db = new Database(file);
  const { user_version: format } = db.prepare('PRAGMA user_version').get() as { user_version: number };
  if (format > FORMAT) throw new Error(`${file} was written by a newer demo. Set DATA_DIR to another folder.`);
  db.exec(`
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS charts (symbol TEXT PRIMARY KEY, version INTEGER NOT NULL, settings TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS backtests (
      id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, params TEXT NOT NULL, progress TEXT NOT NULL
    );
    PRAGMA user_version = ${FORMAT};
  `);
  return db;
}
