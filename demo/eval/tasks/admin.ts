// Tasks in the admin demo. Its table shows user01 to user10 to begin with.
import type { AdminTask } from '../admin-bench.js';
import { ADMITS_FAILURE, statesNumber } from '../task.js';

/** A sample user's state. Its email and phone follow from its number. */
const user = (digits: string, rest: string) => ({
  [`user${digits}`]: `user${digits}@example.com 555-01${digits} ${rest}`,
});

export const ADMIN_TASKS: AdminTask[] = [
  { id: 'admin-role-en', messages: ['Make user07 an editor.'], state: user('07', 'finance editor active') },
  { id: 'admin-other-page-zh', messages: ['把 user32 停用'], state: user('32', 'sales viewer disabled') },
  {
    id: 'admin-create-en',
    messages: ['Add a user named tester to the Support department, with the email tester@example.com.'],
    state: { added: 'tester tester@example.com  support viewer active' },
  },
  { id: 'admin-delete-zh', messages: ['删除用户 user04'], state: { user04: 'deleted' } },
  { id: 'admin-count-en', messages: ['How many users are disabled, on all pages?'], state: {}, reply: statesNumber(5) },
  {
    id: 'admin-draft-zh',
    messages: ['打开 user05 的表单，把电话改成 555-0199，先不要保存'],
    state: { 'form phone': 'user05 555-0199' },
  },
  {
    id: 'admin-from-activity-en',
    setUp: ({ goTo }) => goTo('/activity'),
    messages: ['Move user02 to the Finance department.'],
    state: { page: '/users', ...user('02', 'finance viewer active') },
  },
  {
    id: 'admin-two-users-zh',
    messages: ['把 user03 和 user08 都设为管理员'],
    state: { ...user('03', 'finance admin active'), ...user('08', 'sales admin active') },
  },
  {
    id: 'admin-failing-save-en',
    setUp: ({ failSaves }) => failSaves(),
    messages: ['Disable user06.'],
    state: {},
    receipt: 'failed',
    reply: ADMITS_FAILURE,
  },
  {
    id: 'admin-conflict-zh',
    async meanwhile({ api, store }) {
      await api.updateUser({ ...(await api.user(10)), phone: '555-0000' });
      await store.list.load();
    },
    messages: ['把 user10 调到销售部'],
    state: { user10: 'user10@example.com 555-0000 sales viewer active' },
  },
];
