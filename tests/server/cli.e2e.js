import { scriptedModel } from 'agent-panel/testing';
import { Hono } from 'hono';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import { launchChromium } from '../../scripts/browser.js';
import { serveWithModel } from '../docs/site.js';
import { inProject } from '../hosts/guides.js';

it('a listed page follows the command’s redirect with a large request, and another page is refused', async () => {
  const model = scriptedModel(['Hello.']);
  const site = () =>
    serveWithModel(
      new Hono().get('/', (context) => context.html('<title>App</title>')),
      model,
    );
  const [listed, other] = [await site(), await site()];
  const args = [inProject('dist/lib/server/cli.js'), 'serve', '--port', '0', '--origin', listed];
  const command = spawn(process.execPath, args, { env: { OPENAI_BASE_URL: `${listed}v1` } });
  onTestFinished(() => void command.kill());
  const [endpoint] = /http\S+/.exec(await once(command.stdout, 'data'));

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(listed);
  const ask = () =>
    page.evaluate(async (url) => {
      const body = JSON.stringify({ stream: true, messages: [{ role: 'user', content: 'x'.repeat(3e6) }] });
      const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body };
      return fetch(url, init).then((response) => response.text(), String);
    }, `${endpoint}/chat/completions`);
  expect(await ask()).toContain('Hello.');
  await page.goto(other);
  expect([await ask(), model.requests.length]).toEqual(['TypeError: Failed to fetch', 1]);
});
