// The plain page without its DOM: the real stores, ports, tools, backend and loop.
import { expect, onTestFinished } from 'vitest';
import { headlessPage } from '../../demo/eval/headless-page.ts';
import { createBackend } from '../../demo/server/backend.ts';
import { openDatabase } from '../../demo/server/database.ts';
import { indicatorLabel } from '../../demo/shared/domain/chart-settings.ts';
import { createWorkbench } from '../../demo/shared/stores/workbench.ts';
import { createStandIn } from '../../demo/stand-in/index.ts';
import { chatModel } from '../../src/models/chat.ts';
import { createSession } from '../../src/session/index.ts';
import { testAgent } from '../support/agent.js';
import { violations } from '../support/strict-provider.js';

/** A backend in memory, whose deliberate delays take no time unless `wait` says otherwise. */
export const testBackend = ({ db = openDatabase(':memory:'), wait = async () => {} } = {}) =>
  createBackend({ db, wait });

export async function openStores({ backend = testBackend(), fetch = backend.request, memory } = {}) {
  const workbench = createWorkbench({ fetch, memory });
  await workbench.chart.open();
  return {
    ...workbench,
    /** What the server holds. */
    stored: async (symbol = 'ACME') => (await (await backend.request(`/api/charts/${symbol}`)).json()).settings,
  };
}

export const labels = ({ indicators }) => indicators.map(indicatorLabel).join(', ');

/** The workbench with an agent, which the stand-in answers unless `turns` are given. Approvals get `approve`. */
export async function openWorkbench({ turns, approve = true, backend, ...settings } = {}) {
  const stores = await openStores({ backend });
  const { ports, tools, goTo } = headlessPage(stores);
  const { targets } = createSession({ ports }).page;

  const requests = [];
  const standIn = createStandIn({ pace: 0 });
  function fetch(url, init) {
    requests.push(JSON.parse(init.body));
    return standIn(url, init);
  }
  onTestFinished(() => expect(requests.flatMap(violations)).toEqual([]));
  if (!turns) settings.model = async () => chatModel({ endpoint: 'http://model.test/v1', fetch });

  const harness = testAgent({ page: { targets }, turns, tools, ...settings });
  harness.thread.subscribe(({ type, call }) => {
    if (type === 'approval-request') setImmediate(() => harness.agent.answer(call, approve));
  });
  return {
    ...stores,
    ...harness,
    goTo,
    requests,
    ask: async (text) => (await harness.send(text)).text,
    undoAll: () => harness.agent.undo(harness.events('receipt').map(({ call }) => call)),
  };
}
