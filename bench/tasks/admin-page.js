// The built admin demo in Chromium. Playwright answers all of its requests, so there is no server.
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const ORIGIN = 'https://admin.test';

/** Runs in the page. It defines `settled()`, which resolves when no request or transition is in progress. */
function watchPage() {
  const { fetch } = globalThis;
  let requests = 0;
  globalThis.fetch = (url, init) => {
    if (!String(url).startsWith('/api/')) return fetch(url, init);
    requests++;
    return fetch(url, init).finally(() => requests--);
  };
  const BUSY = '[aria-busy=true], .is-loading, [class*=-enter-active], [class*=-leave-active]';
  globalThis.settled = async () => {
    const deadline = performance.now() + 20_000;
    do {
      if (performance.now() > deadline) throw new Error('The page did not settle within 20 s.');
      for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    } while (requests || !document.querySelector('.page') || document.querySelector(BUSY));
  };
}

/** `send` is the backend, and `complete(body)` resolves to the model's response, as options of `route.fulfill`. */
export async function openAdminPage(browser, { send, complete, actionTools = false }) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, locale: 'en-US' });
  await page.addInitScript(watchPage);

  async function answer(request) {
    const { origin, pathname, search } = new URL(request.url());
    if (origin !== ORIGIN) return { status: 404 };
    if (pathname === '/v1/chat/completions') return complete(request.postDataJSON());
    if (pathname === '/api/model') return { json: { name: 'model', actionTools } };
    if (pathname.startsWith('/api/')) {
      const init = { method: request.method(), headers: request.headers(), body: request.postData() };
      const response = await send(pathname + search, init);
      return { status: response.status, json: await response.json() };
    }
    const root = pathname.startsWith('/dist/') ? '../..' : '../../demo/dist/public';
    const path = fileURLToPath(new URL(root + pathname, import.meta.url));
    return existsSync(path) ? { path } : { status: 404 };
  }
  await page.route('**/*', async (route) => route.fulfill(await answer(route.request())));

  const settle = () => page.evaluate(() => globalThis.settled());
  async function goTo(path) {
    await page.goto(`${ORIGIN}/admin/index.html#${path}`);
    await settle();
  }
  await goTo('/users');
  await page.addStyleTag({
    content: '*, ::before, ::after { animation: none !important; transition: none !important }',
  });

  return {
    page,
    goTo,
    close: () => page.close(),

    async reloadList() {
      await page.evaluate(() => document.querySelector('form.filters').requestSubmit());
      await settle();
    },

    async view() {
      await settle();
      return page.evaluate(() => {
        const form = document.querySelector('#user-form');
        const [username, , phone] = form?.checkVisibility() ? form.querySelectorAll('input') : [];
        return { page: location.hash.slice(1), 'form phone': phone ? `${username.value} ${phone.value}` : 'closed' };
      });
    },
  };
}
