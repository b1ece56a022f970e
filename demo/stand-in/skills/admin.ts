import type { Data, Page } from '../page.js';
import { plain } from '../report.js';
import { invoke, type Context, type Move, type Skill, type Task } from '../skill.js';
import type { Clause } from '../words.js';
import { choicesIn, fieldsIn, givenNameIn, usernamesIn, type Fields } from './admin-words.js';

const PAGES: [name: string, chinese: string, words: RegExp][] = [
  ['activity', '操作记录', /activity|\blog\b|history|记录|日志/],
  ['departments', '部门', /departments|部门(页|列表|统计|$)/],
  ['users', '用户', /\busers?( page| list|$)|用户(页|列表|管理|$)/],
];
const OPENS = /\b(open|go|show|view|switch|back|take me)\b|打开|查看|去|回到|切换|进入/;
const ADDS = /\b(add|create|new)\b|新增|添加|新建|创建/;
const DELETES = /\b(delete|remove)\b|删/;
const EDITS = /\b(edit|open)\b|^请?(编辑|打开)/;
const LOOKS = /\b(show|list|find|search|filter|look|only)\b|查|找|搜|筛|只看|显示|列出/;
const COUNTS = /how many|多少|几[个位名]/;

/** What is wanted for some users. Later clauses may add names and fields: "Edit user05, set the phone to…". */
interface Wish {
  at: number;
  verb: 'create' | 'remove' | 'edit' | 'update' | 'find';
  usernames: string[];
  fields: Fields;
  saves?: boolean;
}

type Plan = (page: Page) => (Move | string)[];

function stepsOf({ say }: Context) {
  const on = (
    page: Page,
    port: string,
    action: string,
    input: object,
    about: string,
    done?: Move['done'],
  ): (Move | string)[] => {
    const target = page.find(port);
    return [
      target
        ? { call: invoke(target, action, input), about, done }
        : say('I cannot see that page.', '我看不到那个页面。'),
    ];
  };
  const open =
    (name: string): Plan =>
    (page) => {
      const about = say(`Open the ${name} page`, `打开${PAGES.find(([other]) => other === name)![1]}页面`);
      return page.find(name) ? [] : on(page, 'router', 'open', { path: `/${name}` }, about);
    };
  const rowOf = (page: Page, username: string): Data =>
    page.find('users')?.state?.rows?.find((row: Data) => row.username.toLowerCase() === username.toLowerCase());

  function search(filters: Fields): Plan[] {
    const count = (page: Page): string => {
      const total = page.find('users')?.state?.total;
      return say(`${total} ${total === 1 ? 'user matches' : 'users match'}.`, `有 ${total} 位用户符合条件。`);
    };
    return [(page) => on(page, 'users', 'search', filters, say('Search', '查询')), (page) => [count(page)]];
  }

  /** Searches for the user unless the row is shown, and then acts on it. */
  const withRow = (username: string, action: string, input: object, about: string): Plan[] => [
    (page) =>
      rowOf(page, username)
        ? []
        : on(page, 'users', 'search', { username }, plain(say(`Find ${username}`, `查找 ${username}`))),
    (page) => {
      const row = rowOf(page, username);
      return row
        ? on(page, 'users', action, { id: row.id, ...input }, plain(about))
        : [plain(say(`There is no user ${username}.`, `没有用户 ${username}。`))];
    },
  ];

  const inForm =
    (action: string, input: object, about: string, username?: string, done?: Move['done']): Plan =>
    (page) =>
      username && page.find('userForm')?.state?.draft?.username.toLowerCase() !== username.toLowerCase()
        ? []
        : on(page, 'userForm', action, input, about, done);
  const save = (username?: string): Plan => inForm('submit', {}, say('Save the form', '保存表单'), username);

  function forUser({ verb, fields, saves }: Wish, username: string): Plan[] {
    if (verb === 'find') return search({ username });
    if (verb === 'remove') return withRow(username, 'remove', {}, say(`Delete ${username}`, `删除 ${username}`));
    if (verb === 'update') return withRow(username, 'update', fields, say(`Change ${username}`, `修改 ${username}`));
    if (verb === 'create') {
      if (!fields.department) return [() => [say('Ask again, and name the department.', '请再说一遍，并告诉我部门。')]];
      const values = { username, email: `${username}@example.com`, ...fields };
      return [(page) => on(page, 'users', 'create', values, plain(say(`Add ${username}`, `新增 ${username}`)))];
    }
    const filled = (): string =>
      say('The form is filled in. Save it, or ask me to.', '表单已填好，可以点击保存，或让我保存。');
    return [
      ...withRow(username, 'openForm', {}, say(`Open the form of ${username}`, `打开 ${username} 的表单`)),
      ...(Object.keys(fields).length
        ? [inForm('fill', fields, say('Fill in the form', '填写表单'), username, saves ? undefined : filled)]
        : []),
      ...(saves ? [save(username)] : []),
    ];
  }

  const turnTo =
    (number?: string): Plan =>
    (page) => {
      const next = Number(number ?? page.find('users')?.state?.page + 1);
      return on(page, 'users', 'page', { page: next }, say(`Go to page ${next}`, `翻到第 ${next} 页`));
    };
  return { open, search, forUser, save, turnTo };
}

function verbOf({ text, asks }: Clause): Wish['verb'] | undefined {
  if (asks || (LOOKS.test(text) && !EDITS.test(text))) return 'find';
  return ADDS.test(text) ? 'create' : DELETES.test(text) ? 'remove' : EDITS.test(text) ? 'edit' : undefined;
}

export const admin: Skill = {
  needs: ['users', 'departments', 'activity'],
  example: ['Make user27 an admin', '把 user27 设为管理员'],
  read(clauses, context) {
    const steps = stepsOf(context);
    const tasks: Task[] = [];
    const add = (at: number, ...plans: Plan[]): unknown =>
      tasks.push(...plans.map((plan) => ({ at, waits: true, plan })));
    const wishes: Wish[] = [];

    function understand(clause: Clause): unknown {
      const { at, text, asks } = clause;
      const [verb, fields, last] = [verbOf(clause), fieldsIn(clause), wishes.at(-1)];
      const hasFields = Object.keys(fields).length > 0;
      const usernames = usernamesIn(clause);
      const given = usernames.length ? undefined : givenNameIn(clause);
      if (given) usernames.push(given);

      if (usernames.length) {
        // "Make user02 and user03 editors", "Disable user02 and user03".
        const isOpen = last?.verb === 'update' && !Object.keys(last.fields).length;
        if (!last || verb || (hasFields && !isOpen))
          return wishes.push({ at, verb: verb ?? 'update', usernames, fields });
        Object.assign(last.fields, fields);
        return last.usernames.push(...usernames);
      }
      if (/\b(save|submit)\b|保存|提交/.test(text) && !asks) return last ? (last.saves = true) : add(at, steps.save());
      if (last && hasFields && !verb && last.verb !== 'remove') return Object.assign(last.fields, fields);
      const number = /\bpage (\d+)|第 ?(\d+) ?页/.exec(text);
      if (number || /next page|下一页/.test(text))
        return add(at, steps.open('users'), steps.turnTo(number?.[1] ?? number?.[2]));
      const isAll = /\ball\b|clear|所有|全部|清除/.test(text);
      if (
        (verb === 'find' && (hasFields || isAll || COUNTS.test(text))) ||
        /(clear|reset).*filter|清除筛选/.test(text)
      ) {
        return add(at, steps.open('users'), ...steps.search(choicesIn(text)));
      }
      const name = OPENS.test(text) && PAGES.find(([, , words]) => words.test(text))?.[0];
      const isThere = context.say('That page is open.', '该页面已打开。');
      return name && add(at, (page) => (page.find(name) ? [isThere] : steps.open(name)(page)));
    }

    for (const clause of clauses) clause.understood = Boolean(understand(clause));
    for (const wish of wishes) {
      if (wish.verb === 'update' && !Object.keys(wish.fields).length)
        clauses.find(({ at }) => at === wish.at)!.understood = false;
      else add(wish.at, steps.open('users'), ...wish.usernames.flatMap((username) => steps.forUser(wish, username)));
    }
    return tasks;
  },
};
