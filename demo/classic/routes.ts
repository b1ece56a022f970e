import { Hono, type Context } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { csrf } from 'hono/csrf';
import type { Db } from '../server/database.js';
import { formPage, listPage, WORDS, type Contact, type Language } from './pages.js';

const LEAST_DIGITS = 7;

function languageOf(context: Context): Language {
  const chosen = context.req.query('lang');
  if (chosen) setCookie(context, 'lang', chosen === 'zh' ? 'zh' : 'en');
  return (chosen ?? getCookie(context, 'lang')) === 'zh' ? 'zh' : 'en';
}

/** A list, a form, a POST and a redirect. */
export function classicRoutes(db: Db): Hono {
  db.exec(`CREATE TABLE IF NOT EXISTS contacts (id INTEGER PRIMARY KEY, name TEXT NOT NULL, phone TEXT NOT NULL);
    INSERT OR IGNORE INTO contacts VALUES
      (1, 'Harbour Books', '555-0110'), (2, 'Maple Bakery', '555-0121'), (3, 'Summit Tools', '555-0132')`);
  const contacts = (): Contact[] => db.prepare('SELECT id, name, phone FROM contacts').all() as Contact[];
  const find = (context: Context): Contact | undefined =>
    contacts().find(({ id }) => `${id}` === context.req.param('id'));

  return new Hono()
    .get('/classic/', (context) => {
      // The cookie is read once, so only the page after the POST says that it was saved.
      const isSaved = Boolean(deleteCookie(context, 'saved'));
      return context.html(listPage(languageOf(context), contacts(), isSaved), 200, { 'cache-control': 'no-cache' });
    })
    .get('/classic/contacts/:id', (context) => {
      const contact = find(context);
      return contact ? context.html(formPage(languageOf(context), contact)) : context.notFound();
    })
    .post('/classic/contacts/:id', csrf(), async (context) => {
      const id = find(context)?.id;
      if (!id) return context.notFound();
      const lang = languageOf(context);
      const body = await context.req.parseBody();
      const [name, phone] = [body.name, body.phone].map((value) =>
        String(value ?? '')
          .normalize('NFKC')
          .trim(),
      ) as [string, string];
      const isShort = phone.replace(/\D/g, '').length < LEAST_DIGITS;
      const error = !name ? WORDS[lang].noName : isShort ? WORDS[lang].shortPhone : undefined;
      if (error) return context.html(formPage(lang, { id, name, phone }, error), 422);
      db.prepare('UPDATE contacts SET name = ?, phone = ? WHERE id = ?').run(name, phone, id);
      setCookie(context, 'saved', '1');
      return context.redirect('/classic/', 303);
    });
}
