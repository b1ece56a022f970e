import { readFile } from 'node:fs/promises';
import { expect, it, onTestFinished } from 'vitest';
import { sampleFile } from '../../../demo/admin/sample-file.ts';
import { accessibilityFaults, panelOf, useBrowser } from '../browser.js';
import { startDemo } from '../demo-server.js';

const openPage = useBrowser();

async function openAdmin(query = '') {
  const demo = await startDemo();
  onTestFinished(demo.stop);
  const page = await openPage(`${demo.url}/admin/${query}`, { reducedMotion: 'reduce' });
  await page.getByRole('cell', { name: 'user01', exact: true }).waitFor();
  const panel = panelOf(page);
  const attach = async (file) =>
    panel.root
      .locator('[type=file]')
      .setInputFiles({ name: file.name, mimeType: 'text/csv', buffer: Buffer.from(await file.arrayBuffer()) });
  const staff = () => demo.query("SELECT username FROM users WHERE username LIKE 'staff%'").length;
  return { page, panel, attach, staff };
}

it('imports a file after one approval, downloads the rows that failed, and undoes the rest', async () => {
  const { page, panel, attach, staff } = await openAdmin();
  await attach(new File(['%PDF'], 'notes.pdf'));
  await panel.says('notes.pdf is not a kind of file that can be attached here.');
  await attach(sampleFile('en', 25));
  await panel.says('25 rows');
  await panel.stored();
  await page.reload();
  await panel.says('25 rows');

  await panel.ask('Import these users');
  await panel.says('Go ahead with 23 rows?');
  await panel.button('Next rows').click();
  await panel.root.getByRole('cell', { name: 'staff0025', exact: true }).waitFor();
  expect([staff(), await accessibilityFaults(page)]).toEqual([0, []]);
  await panel.button('Approve').click();
  await panel.says('22 of 25 rows are done');
  await panel.says('The username user01 is taken.');
  expect([staff(), await accessibilityFaults(page)]).toEqual([22, []]);

  const [download] = await Promise.all([page.waitForEvent('download'), panel.button('Download').click()]);
  const lines = (await readFile(await download.path(), 'utf8')).trim().split('\r\n');
  expect([lines.length, lines[3]]).toEqual([
    4,
    expect.stringMatching(/^"user01",.*"0555-0018",.*"21","Failed","The username/),
  ]);
  await panel.button('Undo').click();
  await panel.says('22 undone');
  expect(staff()).toBe(0);
});

it('runs no row twice after a reload in the middle, in Chinese', async () => {
  const { page, panel, attach } = await openAdmin('?lang=zh');
  const posted = [];
  const reached = new Promise((resolve) =>
    page.route('**/api/admin/users', (route) =>
      posted.push(route.request().postDataJSON().username) === 4 ? resolve() : route.continue(),
    ),
  );
  const send = async () => {
    await panel.root.locator('textarea').fill('导入这些用户');
    await page.keyboard.press('Enter');
  };
  const approve = () => panel.root.locator('.approval .primary').click();
  await attach(sampleFile('zh', 600));
  await send();
  await approve();
  await reached;
  await page.reload();
  await panel.says(/\d+ 行结果未知/);
  await send();
  await panel.says(/已跳过 \d+ 行/);
  await approve();
  await expect.poll(() => posted.length).toBeGreaterThan(8);
  await panel.cards.last().getByRole('button', { name: '停止' }).click();
  await panel.cards
    .last()
    .getByText(/\d+ 行已完成/)
    .waitFor();
  expect(new Set(posted).size).toBe(posted.length);
});

it('takes cells that are pasted from a spreadsheet as a table, and other text as text', async () => {
  const { panel } = await openAdmin();
  const paste = (data) =>
    panel.root.locator('textarea').evaluate((box, data) => {
      const clipboardData = new DataTransfer();
      for (const [type, text] of Object.entries(data)) clipboardData.setData(type, text);
      return box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, cancelable: true }));
    }, data);
  const cells = 'Login\tTeam\r\nann\t销售部\r\nbo\t客服部\r\n';
  expect(await paste({ 'text/plain': cells })).toBe(true);
  expect(await paste({ 'text/plain': cells, 'text/html': '<table></table>' })).toBe(false);
  await panel.says('2 rows');
  await panel.button('Remove Pasted cells').click();
  expect(await panel.root.evaluate(({ session }) => session.state.draft.attachments)).toBeUndefined();
});
