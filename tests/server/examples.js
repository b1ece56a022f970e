// The examples of a page about the server, written out as the app that a reader would have.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { scriptedModel } from '../../src/testing/index.ts';
import { examplesOf, inProject } from '../hosts/guides.js';

export const SIGNED_IN = { cookie: 'session=1' };

/** What the examples call the reader's own code. */
const SHOP = `
export const findSession = async (cookie) => (cookie === '${SIGNED_IN.cookie}' ? { userId: 'mei' } : undefined);
export const payments = { refunds: [], refund: (...refund) => payments.refunds.push(refund) };`;

/** Until the test ends, the global `fetch` is a model that answers with `turns`. `sent` has its addresses and headers. */
export function exampleApp(page, turns, env) {
  // Inside the project, where the files find their packages.
  mkdirSync(inProject('.data'), { recursive: true });
  const folder = mkdtempSync(inProject('.data/example-'));
  for (const { name, code } of [...examplesOf(page).files, { name: 'shop.js', code: SHOP }]) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), code);
  }
  const model = scriptedModel(turns);
  const sent = [];
  vi.stubGlobal('fetch', (url, init) => (sent.push({ url, headers: init.headers }), model.fetch(url, init)));
  const variables = { OPENAI_API_KEY: 'sk-example', THREADS_DB: join(folder, 'threads.db'), ...env };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => {
    vi.unstubAllGlobals();
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  return { model, sent, load: (name) => import(join(folder, name)) };
}
