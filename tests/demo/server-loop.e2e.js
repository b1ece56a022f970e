import { expect, it } from 'vitest';
import { useBrowser } from './browser.js';
import { spawnDemo } from './demo-server.js';
import { openWorkbench } from './workbench/driver.js';
import { workbenchSuite } from './workbench/suite.js';

const PATH = '/?loop=server';

workbenchSuite(PATH);

const openPage = useBrowser();

it('runs the loop on the server, which is killed with an approval open and keeps an audit log', async () => {
  const { page, panel, demo, ...app } = await openWorkbench(openPage, PATH, { start: spawnDemo });
  const run = page.waitForRequest('**/agent');
  await panel.ask('Reset the indicators');
  const { threadId } = (await run).postDataJSON();
  await panel.button('Approve').waitFor();
  await demo.restart();
  await panel.button('Approve').click();
  await panel.says('indicators: done.');

  const { calls } = await (await fetch(`${demo.url}/agent?threadId=${threadId}`)).json();
  expect(calls).toMatchObject([{ name: 'resetIndicators', approval: 'approved', receipts: [{ status: 'done' }] }]);
  expect(app.stored().saves).toBe(1);
});
