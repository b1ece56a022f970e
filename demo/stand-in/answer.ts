import { converse } from './converse.js';
import { Page, parseJson, splitMessage, type Outcome } from './page.js';
import { plain, reportUpdate } from './report.js';
import type { ChatRequest, Message } from './request.js';
import type { Call, Context, Skill } from './skill.js';
import { SKILLS } from './skills/index.js';
import { confirms, stagedIn } from './staged.js';
import { clausesOf, isNegated, type Clause } from './words.js';

export interface Reply {
  text: string;
  calls: Call[];
}

const MAX_WORDS = 2000;

/** It cannot sum up, so it lists what the user asked, and claims nothing about how it ended. */
function summarise(messages: Message[]): string {
  const { earlierSummary, messages: old = [] } = splitMessage(messages.at(-1)!.content).data;
  const asked = (old as { role: string; text: string }[]).filter(({ role }) => role === 'user');
  const lines = [earlierSummary ?? '', ...asked.map(({ text }) => `The user asked: ${text.slice(0, 100)}`)];
  return lines.join('\n').trim().split('\n').slice(-12).join('\n') || 'The user asked nothing.';
}

function help(skills: Skill[], { say }: Context): string {
  const lead = say('I am a rule-based stand-in, not a language model.', '我是按规则应答的替身，不是语言模型。');
  const examples = skills.map(({ example }) => `- ${say(...example)}`);
  return examples.length > 0 ? `${lead}${say(' Try:', '可以试试：')}\n\n${examples.join('\n')}` : lead;
}

function notUnderstood(clauses: Clause[], { say }: Context): string[] {
  const parts = clauses.filter((clause) => !clause.understood).map(({ typed }) => `“${plain(typed.slice(0, 80))}”`);
  const list = parts.slice(0, 3).join(say(', ', '、')) + (parts.length > 3 ? '…' : '');
  return list ? [say(`I did not understand ${list}.`, `我没有看懂${list}。`)] : [];
}

/**
 * The next reply, from the request alone. Nothing is remembered between requests: the plan is made again from the
 * user's words, and played against the calls that the request already holds, until it gets past them.
 */
export function answer({ messages, tools }: ChatRequest): Reply {
  if (tools.length === 0) return { text: summarise(messages), calls: [] };

  const start = messages.findLastIndex(({ role }) => role === 'user');
  const page = new Page();
  for (const message of messages.slice(0, start)) page.read(message);
  page.updates = [];
  page.read(messages[start]!);

  const { words } = splitMessage(messages[start]!.content);
  const context: Context = {
    page,
    tools: new Map(tools.map((tool) => [tool.function.name, tool.function.parameters])),
    say: (english, chinese) => (/\p{Script=Han}/u.test(words.replace(/\d ?[万千]/g, '')) ? chinese : english),
  };
  if (words.length > MAX_WORDS) {
    const text = context.say(`I read at most ${MAX_WORDS} characters.`, `我最多只能读 ${MAX_WORDS} 个字符。`);
    return { text: `${text} ${help([], context)}`, calls: [] };
  }
  // What the panel's own button sends after a run that was stopped.
  if (/^\s*(continue|继续)[\s.!。！]*$/i.test(words)) {
    const text = context.say(
      'I keep no plan between messages. Ask again for what is left.',
      '我不会记住上一条消息的计划，请把剩下的事再说一遍。',
    );
    return { text: `${text} ${help([], context)}`, calls: [] };
  }

  const skills = SKILLS.filter(({ needs }) => needs.some((name) => context.tools.has(name) || page.find(name)));
  const clauses = clausesOf(words);
  const open = (): Clause[] => clauses.filter((clause) => !clause.understood && !isNegated(clause));
  const tasks = skills.flatMap((skill) => skill.read(open(), context)).sort((a, b) => a.at - b.at);

  const staged = stagedIn(messages.slice(start));
  const plan = converse(tasks, context);
  let step = plan.next([]);
  for (const [index, { tool_calls: made }] of messages.entries()) {
    if (index <= start || made.length === 0 || step.done) continue;
    const results = messages.slice(index + 1, index + 1 + made.length);
    if (
      JSON.stringify(step.value.map((call) => call.arguments)) !== `[${made.map((call) => call.function.arguments)}]`
    ) {
      // Steps were trimmed away. To go on might repeat a call.
      return { text: context.say('I lost my place. Please check the page.', '我跟丢了进度，请查看页面。'), calls: [] };
    }
    for (const message of [messages[index]!, ...results]) page.read(message);
    const outcomeOf = (id: string): Outcome => parseJson(results.find((one) => one.tool_call_id === id)?.content);
    step = plan.next(made.map(({ id }) => ({ ...outcomeOf(id), fate: staged.get(id) })));
  }
  if (!step.done) {
    if ([...staged.values()].every((fate) => !fate || confirms(fate))) return { text: '', calls: step.value };
    return {
      text: context.say('The plan did not succeed. Please check the page.', '计划没有成功，请查看页面。'),
      calls: [],
    };
  }

  // This message's staged calls have their own lines, and an earlier one that was applied has been told already.
  const earlier = stagedIn(messages.slice(0, start));
  const news = page.updates.filter(
    (update) => !staged.has(update.call) && !(earlier.has(update.call) && confirms(update)),
  );
  const lines = [
    ...news.map((update) => reportUpdate(update, context.say)),
    ...step.value,
    ...notUnderstood(clauses, context),
    ...(step.value.length === 0 ? [help(skills, context)] : []),
  ];
  return { text: lines.join('\n\n'), calls: [] };
}
