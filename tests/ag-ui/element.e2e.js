// The AG-UI client in both built scripts, on a page with a strict Content Security Policy.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { serve } from '@hono/node-server';
import { expect, it, onTestFinished } from 'vitest';
import { panelOf, useBrowser } from '../demo/browser.js';
import { call, END, result, scriptedServer, text } from './scripted-server.js';

const open = useBrowser();
const HOST = `
window.seen = { violations: [], states: [] };
addEventListener('securitypolicyviolation', (event) => seen.violations.push(event.violatedDirective));
addEventListener('agent-shared-state', ({ detail }) => seen.states.push(detail.value));`;

async function site(script, agent) {
  const html = `<!doctype html><html lang="en"><title>Host</title><meta name="viewport" content="width=device-width">
<link rel="icon" href="/host.js"><script src="/host.js"></script><script ${script}></script>
<agent-panel api="ag-ui" endpoint="/agent" storage-key="user"></agent-panel>`;
  const policy = "default-src 'self'; require-trusted-types-for 'script'";
  const typed = (body, type) =>
    new Response(body, { headers: { 'content-type': type, 'content-security-policy': policy } });
  async function fetch(request) {
    const { pathname } = new URL(request.url);
    if (pathname === '/agent') return agent.fetch(pathname, { body: await request.text() });
    if (pathname === '/') return typed(html, 'text/html');
    return typed(pathname === '/host.js' ? HOST : await readFile(`.${pathname}`), 'text/javascript');
  }
  const server = serve({ fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

it.each(['type="module" src="/dist/agent-panel.js"', 'src="/dist/agent-panel.iife.js"'])(
  'asks a LangGraph question and shares state, with <script %s>',
  async (script) => {
    const question = { type: 'CUSTOM', name: 'on_interrupt', value: '{"message":"Pay this invoice?","amount":70}' };
    const paid = { type: 'STATE_DELTA', delta: [{ op: 'add', path: '/paid', value: true }] };
    const agent = scriptedServer(
      [call('s', 'find_invoice', { number: 7 }), result('s', 'Due today.'), question, END],
      [paid, text('It is paid.'), END],
    );
    const page = await open(await site(script, agent));
    const panel = panelOf(page);
    await panel.root.evaluate((element) => element.setSharedState({ invoice: 7 }));
    await panel.ask('Pay invoice 7');
    await panel.says('Pay this invoice?');
    expect(await panel.cards.first().innerText()).toContain('Server replied');
    expect(await panel.cards.last().innerText()).toMatch(/Question from the assistant.*Amount\s+70/s);
    await panel.button('Approve').click();
    await expect.poll(panel.statuses).toEqual(['answered', 'answered']);

    const states = [{ invoice: 7 }, { invoice: 7, paid: true }];
    expect(await page.evaluate(() => window.seen)).toEqual({ violations: [], states });
    await panel.stored();
    await page.reload();
    await panel.says('It is paid.');
    expect(await panel.root.evaluate((element) => element.sharedState)).toEqual(states[1]);
  },
);
