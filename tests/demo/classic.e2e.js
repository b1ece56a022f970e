import { expect, it, onTestFinished } from 'vitest';
import { accessibilityFaults, panelOf, useBrowser } from './browser.js';
import { startDemo } from './demo-server.js';

const openPage = useBrowser();

it('changes a phone number across a list, a form and a redirect, and a second device has the thread', async () => {
  const demo = await startDemo();
  onTestFinished(demo.stop);
  const phones = () => demo.query('SELECT phone FROM contacts ORDER BY id').map(({ phone }) => phone);
  const page = await openPage(`${demo.url}/classic/`);
  const { button, ask, says, statuses, stored } = panelOf(page);
  await button('Open').click();
  await button('Change the phone').click();
  await button('Approve').click();
  await says('Save the contact: done');
  expect([await statuses(), phones()]).toEqual([
    ['done', 'done', 'done'],
    ['555-0142', '555-0121', '555-0132'],
  ]);
  expect(await accessibilityFaults(page)).toEqual([]);

  await ask("Set Maple's number to 12");
  await button('Approve').click();
  await expect.poll(statuses).toEqual(['done', 'done', 'done', 'done', 'done', 'failed']);
  await says('Phone is too short');
  expect(phones()[1]).toBe('555-0121');

  await stored();
  const phone = panelOf(await openPage(`${demo.url}/classic/?lang=zh`));
  await expect.poll(phone.statuses).toEqual(await statuses());
});
