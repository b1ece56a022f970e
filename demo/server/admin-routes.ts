// The admin demo's users, their departments and the log of changes.
import { Hono, type Context } from 'hono';
import * as z from 'zod';
import { DEPARTMENTS, NEW_USER, PAGE_SIZE, userSchema, type Activity, type User } from '../admin/user.js';
import type { Db } from './database.js';
import { bodyOf, check, refuse } from './http.js';

const SAMPLE_USERS = 48;
const COLUMNS = 'username, email, phone, department, role, status';
const VALUES = ':username, :email, :phone, :department, :role, :status';

const text = z.string().default('');
const pageSchema = z.object({ page: z.coerce.number().int().min(1).max(1e6).default(1) });
const querySchema = pageSchema.extend({
  username: text,
  department: text,
  role: text,
  status: text,
  by: z.enum(['id', 'username', 'department']).default('id'),
  order: z.enum(['asc', 'desc']).default('asc'),
});

function sampleUser(number: number): Omit<User, 'id'> {
  const digits = String(number).padStart(2, '0');
  return {
    username: `user${digits}`,
    email: `user${digits}@example.com`,
    phone: `555-01${digits}`,
    department: DEPARTMENTS[number % DEPARTMENTS.length]!,
    role: number % 11 === 1 ? 'admin' : number % 3 === 0 ? 'editor' : 'viewer',
    status: number % 9 === 0 ? 'disabled' : 'active',
  };
}

/** Makes the tables, with sample users, the first time only. An id is never used twice. */
function createTables(db: Db): void {
  if (db.prepare("SELECT 1 FROM sqlite_master WHERE name = 'users'").all().length) return;
  db.transaction(() => {
    db.exec(`
      CREATE TABLE users (
        id INTEGER PRIMARY KEY AUTOINCREMENT, username TEXT NOT NULL UNIQUE COLLATE NOCASE, email TEXT NOT NULL,
        phone TEXT NOT NULL, department TEXT NOT NULL, role TEXT NOT NULL, status TEXT NOT NULL
      );
      CREATE TABLE activity (id INTEGER PRIMARY KEY, time TEXT NOT NULL, action TEXT NOT NULL, username TEXT NOT NULL);
    `);
    const insert = db.prepare(`INSERT INTO users (${COLUMNS}) VALUES (${VALUES})`);
    for (let number = 1; number <= SAMPLE_USERS; number++) insert.run(sampleUser(number));
  })();
}

export function adminRoutes(db: Db): Hono {
  createTables(db);

  function paged(from: string, order: string, page: number, values: object = {}): object {
    const [{ total }] = db.prepare(`SELECT count(*) AS total ${from}`).all(values) as [{ total: number }];
    const rows = db.prepare(`SELECT * ${from} ORDER BY ${order} LIMIT ${PAGE_SIZE} OFFSET ${(page - 1) * PAGE_SIZE}`);
    return { rows: rows.all(values), total };
  }

  const userOf = (context: Context): User =>
    (db.prepare('SELECT * FROM users WHERE id = ?').all([context.req.param('id')])[0] as User | undefined) ??
    refuse(404, 'There is no such user.');

  /** Runs a statement that returns the user, and logs it. */
  function change(action: Activity['action'], sql: string, values: Partial<User>): User {
    const { id = 0, username = '' } = values;
    if (db.prepare('SELECT 1 FROM users WHERE username = ? AND id != ?').all([username, id]).length) {
      refuse(409, `The username ${username} is taken.`);
    }
    return db.transaction(() => {
      const [user] = db.prepare(`${sql} RETURNING *`).all(values) as [User];
      db.prepare('INSERT INTO activity VALUES (NULL, ?, ?, ?)').run(new Date().toISOString(), action, user.username);
      return user;
    })();
  }

  return new Hono()
    .get('/users', (context) => {
      const { page, by, order, username, ...choices } = check(querySchema, context.req.query());
      const equal = Object.keys(choices).map((name) => `:${name} IN ('', ${name})`);
      const from = `FROM users WHERE instr(lower(username), lower(:username)) AND ${equal.join(' AND ')}`;
      return context.json(paged(from, `${by} ${order}, id`, page, { username: username.trim(), ...choices }));
    })
    .get('/users/:id', (context) => context.json(userOf(context)))
    .post('/users', async (context) => {
      const values = { ...NEW_USER, ...(await bodyOf(context, userSchema)) };
      return context.json(change('created', `INSERT INTO users (${COLUMNS}) VALUES (${VALUES})`, values), 201);
    })
    .put('/users/:id', async (context) => {
      const values = await bodyOf(context, userSchema);
      const sql = `UPDATE users SET (${COLUMNS}) = (${VALUES}) WHERE id = :id`;
      return context.json(change('updated', sql, { ...userOf(context), ...values }));
    })
    .delete('/users/:id', (context) =>
      context.json(change('deleted', 'DELETE FROM users WHERE id = :id', { id: userOf(context).id })),
    )
    .get('/departments', (context) => {
      const counts = "count(*) AS users, sum(role = 'admin') AS admins, sum(status = 'disabled') AS disabled";
      return context.json(db.prepare(`SELECT department AS id, ${counts} FROM users GROUP BY department`).all());
    })
    .get('/activity', (context) =>
      context.json(paged('FROM activity', 'id DESC', check(pageSchema, context.req.query()).page)),
    );
}
