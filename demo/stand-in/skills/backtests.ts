// The backtest form: filling it in, and submitting it.
import { invoke, type Context, type Move, type Skill } from '../skill.js';
import { datesIn, type Clause } from '../words.js';
import { symbolIn } from './symbols.js';

const BACKTEST = /\bback[ -]?test|回测/;
const SUBMIT = /\b(?:run|submit|start)\b(?! date)|运行|提交|开始(?!日期|时间)|跑/;
const ONLY_FILL = /\b(?:fill|set|change|open|go to|show|switch|form|page)\b|填|设置|设为|改|打开|切换|表单|页面/;
/** Words of another skill's, whose clause may name a symbol or a date too. */
const OTHER_WISH = /chart|line|price|ema|sma|rsi|图|(?<![快慢均])线|价/;

const NUMBER = String.raw`(-?\d+(?:\.\d+)?)`;
/** The number after a word or, failing that, before it. */
function beside(text: string, word: string): number | undefined {
  const after = new RegExp(`(?:${word})[^\\d,-]{0,16}?${NUMBER}(?![\\d/.-]| ?(?:fast|slow|capital))`);
  const before = new RegExp(`(?<![\\d/.-])${NUMBER}[^\\d]{0,12}?(?:${word})`);
  const found = after.exec(text) ?? before.exec(text);
  return found ? Number(found[1]) : undefined;
}

function rangeIn(text: string): { from?: string; to?: string } {
  const years = text.match(
    /(?<=(?:\b(?:in|for|from|since|to|until|during|over) |[从到至自]))20\d\d(?![\d-])|20\d\d(?= ?年)/g,
  );
  const dates = datesIn(text);
  const [first, last] = dates.length > 0 ? [dates[0], dates.at(-1)] : [years?.[0], years?.at(-1)];
  if (!first || !last) return {};
  const [from, to] = dates.length > 0 ? [first, last] : [`${first}-01-01`, `${last}-12-31`];
  if (first !== last) return { from, to };
  if (/\b(?:from|since|start)|[从自起]|开始|以来/.test(text)) return { from };
  return /\b(?:until|to|end)\b|[到至]|结束/.test(text) ? { to } : { from, to };
}

function valuesIn(clause: Clause, context: Context): Record<string, unknown> {
  const text = clause.text.replace(/(\d+(?:\.\d+)?)m\b/, (_, millions) => String(Math.round(millions * 1e6)));
  const bare = text.replace(/\d{4}-\d\d-\d\d/g, '');
  const pair = /(\d+) ?日? ?(?:\/|vs|over|-) ?(\d{1,3})(?!\d)/.exec(bare);
  const rest = bare.replace(pair?.[0] ?? '', '');
  const amount = /[$¥] ?(\d+(?:\.\d+)?)|^(\d{4,})$|(\d{5,})/.exec(rest)?.slice(1).find(Boolean);
  const values = {
    symbol: symbolIn(clause, context),
    fastPeriod: pair ? Number(pair[1]) : beside(rest, 'fast|快线|快速|短期'),
    slowPeriod: pair ? Number(pair[2]) : beside(rest, 'slow|慢线|慢速|长期'),
    capital: amount ? Number(amount) : beside(rest, 'capital|cash|dollars|usd|本金|资金|元'),
    ...rangeIn(text),
  };
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined));
}

export const backtests: Skill = {
  needs: ['submitBacktest'],
  example: ['Backtest 10/30 with 50,000 capital', '回测 10/30，本金 5 万'],
  read(clauses, context) {
    const { say, page } = context;
    const wishes = clauses.filter(({ asks }) => !asks);
    const named = wishes.find(
      ({ text }) => BACKTEST.test(text) || /capital|本金|(fast|slow) period|[快慢]线/.test(text),
    );
    if (!named && !page.find('backtest')) return [];

    const values: Record<string, unknown> = {};
    const mine = wishes.filter((clause) => {
      if (!BACKTEST.test(clause.text) && OTHER_WISH.test(clause.text)) return false;
      if (!named && /\b(?:open|switch|show)\b|打开|切换/.test(clause.text)) return false;
      const found = valuesIn(clause, context);
      Object.assign(values, found);
      return (clause.understood =
        BACKTEST.test(clause.text) || SUBMIT.test(clause.text) || Object.keys(found).length > 0);
    });
    if (mine.length === 0) return [];
    const submits = mine.some(({ text }) => SUBMIT.test(text) || (BACKTEST.test(text) && !ONLY_FILL.test(text)));
    // "Backtest 10/30", said at a chart, is about that chart's symbol.
    const shown = page.find('chart')?.state?.symbol;
    if (submits && shown) values.symbol ??= shown;

    function plan(): (Move | string)[] {
      const form = page.find('backtest')!;
      const moves: Move[] = [];
      if (Object.keys(values).length > 0) {
        moves.push({ call: invoke(form, 'setFormValues', values), about: say('Fill in the form', '填写表单') });
      }
      if (submits) {
        const call = { name: 'submitBacktest', arguments: { ...form.state?.values, ...values } };
        moves.push({ call, about: say('Run the backtest', '运行回测') });
      }
      return moves.length > 0 ? moves : [say('The backtest form is open.', '回测表单已打开。')];
    }
    return [{ at: mine[0]!.at, place: { page: 'backtest' }, plan }];
  },
};
