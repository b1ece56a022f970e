export const INSTRUCTIONS =
  'You work in an admin app that manages user accounts. Answer briefly in the language of the user.';

/** The app's pages. The description is for the model. */
export const PAGES = [
  { path: '/users', name: 'users', description: 'Find, add, change and delete user accounts' },
  { path: '/departments', name: 'departments', description: 'How many users each department has' },
  { path: '/activity', name: 'activity', description: 'The log of changes' },
] as const;

export const SUGGESTIONS = {
  en: [
    'Make user27 an admin',
    'Show the disabled users in Sales',
    'Add a user named tester to Support',
    'Edit user05: set the phone to 555-0199',
    'Delete user40',
    'Open the activity log',
  ],
  zh: [
    '把 user27 设为管理员',
    '查看销售部已停用的用户',
    '在客服部新增用户 tester',
    '编辑 user05，电话改为 555-0199',
    '删除 user40',
    '打开操作记录',
  ],
};
