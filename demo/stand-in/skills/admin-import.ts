// Imports an attached table of users. The stand-in maps its columns by their names, and the page does the rest.
import type { Data, Page } from '../page.js';
import { plain } from '../report.js';
import { invoke, type Context, type Move, type Skill } from '../skill.js';
import { choicesIn } from './admin-words.js';

const IMPORTS = /\b(import|load|upload|add|create)\b|导入|新增|添加|创建|录入/;
const HEADERS = {
  email: /mail|邮/i,
  username: /user ?name|login|account|用户名|账号/i,
  phone: /phone|mobile|tel\b|电话|手机/i,
  department: /department|dept|team|部门/i,
  role: /role|access|角色|权限/i,
  status: /status|state|状态/i,
};

function inputFor({ id, columns, allValues = {}, firstRows }: Data): { _columns: Record<string, string> } {
  const input = { _table: id, _columns: {} as Record<string, string>, _values: {} as Record<string, object> };
  for (const [field, pattern] of Object.entries(HEADERS)) {
    const at = columns.findIndex((name: string) => pattern.test(name));
    if (at < 0) continue;
    input._columns[field] = columns[at];
    if (!/department|role|status/.test(field)) continue;
    const cells: string[] = allValues[columns[at]] ?? firstRows.map((row: string[]) => row[at]);
    // Alone, 编辑 would be read as the verb.
    const meanings = cells.map((cell) => [cell, choicesIn(`为 ${cell} 为${cell}`.toLowerCase())[field]]);
    input._values[field] = Object.fromEntries(meanings.filter(([, value]) => value));
  }
  return input;
}

function importOf(table: Data, page: Page, { say }: Context): Move | string {
  const users = page.find('users');
  const input = inputFor(table);
  const missing = ['username', 'email', 'department'].filter((field) => !input._columns[field]).join(', ');
  const name = plain(table.name);
  if (!users) return say('I cannot see that page.', '我看不到那个页面。');
  if (missing) return say(`${name} has no column for: ${missing}.`, `${name} 缺少这些列：${missing}。`);
  return { call: invoke(users, 'create', input), about: say(`Import ${name}`, `导入 ${name}`) };
}

export const adminImport: Skill = {
  needs: ['users', 'departments', 'activity'],
  example: ['Import these users (attach a table first)', '导入这些用户（先添加表格）'],
  read(clauses, context) {
    const { tables } = context.page;
    const clause = clauses.find(
      ({ text }) => (tables.length ? IMPORTS : /\bimport\b|导入/).test(text) && !/\d|named/.test(text),
    );
    if (!clause) return [];
    clause.understood = true;
    const { at } = clause;
    if (!tables.length) return [{ at, plan: () => [context.say('Attach a table first.', '请先添加一个表格。')] }];
    const open = (page: Page): Move[] => {
      const router = !page.find('users') && page.find('router');
      const about = context.say('Open the users page', '打开用户页面');
      return router ? [{ call: invoke(router, 'open', { path: '/users' }), about }] : [];
    };
    return [
      { at, plan: open },
      { at, waits: true, plan: (page) => tables.map((table) => importOf(table, page, context)) },
    ];
  },
};
