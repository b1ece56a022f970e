// The backtest form: filling it in, and submitting it.
import type { Target } from '../page.js';
import { invoke, type Context, type Move, type Skill } from '../skill.js';
import type { Clause } from '../words.js';
import { formValuesIn } from './form-values.js';
import { symbolIn } from './symbols.js';

const BACKTEST = /\bback[ -]?test|回测/;
const FORM_FIELD = /capital|(?:fast|slow) period|(?:start|end) date|本金|[快慢]线/;
const SUBMIT =
  /\b(?:run|submit|start)(?: it| this| that| the form| now| please)*$|\b(?:run|submit)\b.*test|运行|提交|跑/;
const ONLY_FILL = /\b(?:fill|set|change|open|go to|show|switch|form|page)\b|填|设置|设为|改|打开|切换|表单|页面/;
const UNSUPPORTED = /\b(?:delete|cancel|stop|remove)\b|删除|取消|停止/;
/** Words of another skill's, whose clause may name a symbol or a number too. */
const OTHER_WISH = /\b(?:open|switch|show|chart|lines?|price)\b|[es]ma|rsi|打开|切换|图|(?<![快慢])线|价/;

/** "Backtest 10 and 30" has been split at "and", between its two periods. */
function joinPeriods(clauses: Clause[]): Clause[] {
  const index = clauses.findIndex(({ text }) => BACKTEST.test(text) && /(?<![\d/])\d{1,3}(?:日|-day)?$/.test(text));
  const [first, second] = index < 0 ? [] : clauses.slice(index);
  if (!first || !second || formValuesIn(first.text) || !/^\d{1,3}(?!\d)/.test(second.text)) return clauses;
  first.text = `${first.text.replace(/-day$/, '')}/${second.text}`;
  second.understood = true;
  return clauses.filter((clause) => clause !== second);
}

function moves(form: Target, values: object, submits: boolean, say: Context['say']): (Move | string)[] {
  const fill = { call: invoke(form, 'setFormValues', values), about: say('Fill in the form', '填写表单') };
  const submit = {
    call: { name: 'submitBacktest', arguments: { ...form.state?.values, ...values } },
    about: say('Run the backtest', '运行回测'),
  };
  const wanted = [...(Object.keys(values).length > 0 ? [fill] : []), ...(submits ? [submit] : [])];
  return wanted.length > 0 ? wanted : [say('The backtest form is open.', '回测表单已打开。')];
}

export const backtests: Skill = {
  needs: ['submitBacktest'],
  example: ['Backtest 10/30 with 50,000 capital', '回测 10/30，本金 5 万'],
  read(clauses, context) {
    const wishes = joinPeriods(clauses).filter(({ asks, text }) => !asks && !UNSUPPORTED.test(text));
    const isNamed = (text: string): boolean => BACKTEST.test(text) || FORM_FIELD.test(text);
    if (!wishes.some(({ text }) => isNamed(text)) && !context.page.find('backtest')) return [];

    const values: Record<string, unknown> = {};
    const mine = wishes.filter((clause) => {
      const found = (isNamed(clause.text) || !OTHER_WISH.test(clause.text)) && formValuesIn(clause.text);
      if (!found) return false;
      const symbol = symbolIn(clause, context);
      Object.assign(values, found, symbol && { symbol });
      return BACKTEST.test(clause.text) || SUBMIT.test(clause.text) || symbol || Object.keys(found).length > 0;
    });
    if (mine.length === 0) return [];
    for (const clause of mine) clause.understood = true;

    const submits = mine.some(({ text }) => SUBMIT.test(text) || (BACKTEST.test(text) && !ONLY_FILL.test(text)));
    // "Backtest 10/30", said at a chart, is about that chart's symbol.
    const shown = context.page.find('chart')?.state?.symbol;
    if (submits && shown) values.symbol ??= shown;
    return [
      {
        at: mine[0]!.at,
        place: { page: 'backtest' },
        plan: (page) => moves(page.find('backtest')!, values, submits, context.say),
      },
    ];
  },
};
