import { expect, it, onTestFinished } from 'vitest';
import { accessibilityFaults, panelOf, useBrowser } from '../browser.js';
import { startDemo } from '../demo-server.js';

const openPage = useBrowser();

async function openAdmin(query = '') {
  const demo = await startDemo();
  onTestFinished(demo.stop);
  const page = await openPage(`${demo.url}/admin/${query}`, { reducedMotion: 'reduce' });
  await page.getByRole('cell', { name: 'user01', exact: true }).waitFor();
  const stored = (username) => demo.query('SELECT * FROM users WHERE username = ?', username)[0];
  return { page, stored, panel: panelOf(page), row: (name) => page.getByRole('main').getByRole('row', { name }) };
}

it('changes a user on another page of the table, undoes it, and asks before it deletes one', async () => {
  const { page, panel, stored, row } = await openAdmin();
  expect(await accessibilityFaults(page)).toEqual([]);
  await panel.button('Make user27 an admin').click();
  await panel.says('Change user27: done.');
  await row(/user27.*Admin/).waitFor();
  expect(stored('user27').role).toBe('admin');
  await panel.button('Undo').last().click();
  await row(/user27.*Editor/).waitFor();
  expect(stored('user27').role).toBe('editor');

  await panel.ask('Delete user27');
  await panel.button('Approve').waitFor();
  expect(stored('user27')).toBeDefined();
  await panel.button('Approve').click();
  await panel.says('Delete user27: done.');
  expect([stored('user27'), await row(/user27/).count()]).toEqual([undefined, 0]);

  await panel.ask('Open the activity log');
  await row(/Deleted user27/).waitFor();
});

it("fills the form in its dialog, in Chinese, and saves it with the user's own edit", async () => {
  const { page, panel, stored } = await openAdmin('?lang=zh');
  const send = (words) => panel.root.evaluate((element, words) => element.send(words), words);
  await send('编辑 user05，电话改为 555-0199');
  const dialog = page.getByRole('dialog', { name: '编辑用户' });
  expect([await dialog.getByLabel('电话').inputValue(), stored('user05').phone]).toEqual(['555-0199', '555-0105']);

  await dialog.getByLabel('邮箱').fill('no address');
  expect((await send('保存')).text).not.toContain('已完成');
  await dialog.getByText('请输入邮箱地址。').waitFor();
  await dialog.getByLabel('邮箱').fill('typed@example.com');
  expect((await send('保存')).text).toContain('已完成');
  await dialog.waitFor({ state: 'hidden' });
  expect(stored('user05')).toMatchObject({ phone: '555-0199', email: 'typed@example.com' });
});

it('works by hand', async () => {
  const { page, stored, row } = await openAdmin();
  await page.getByRole('button', { name: 'Add user', exact: true }).click();
  const dialog = page.getByRole('dialog', { name: 'Add user' });
  await dialog.getByLabel('Username').fill('zed');
  await dialog.getByLabel('Email').fill('zed@example.com');
  await dialog.locator('.el-select').click();
  await page.getByRole('option', { name: 'Finance' }).click();
  await dialog.getByRole('button', { name: 'Save' }).click();
  await page.getByLabel('page 5').click();
  await row(/zed.*Finance/)
    .getByRole('button', { name: 'Delete' })
    .click();
  expect(stored('zed').department).toBe('finance');
  await page.getByRole('dialog', { name: 'zed' }).getByRole('button', { name: 'Delete' }).click();
  await row(/zed/).waitFor({ state: 'detached' });
  expect(stored('zed')).toBeUndefined();
});
