import type { Target } from '../page.js';
import { invoke, type Context, type Move, type Skill, type Task } from '../skill.js';
import type { Clause } from '../words.js';
import { draw, namesLine } from './drawings.js';
import { indicatorEdit, label, namesIndicator, verbIn, type IndicatorEdit, type Verb } from './indicators.js';
import { symbolIn } from './symbols.js';
import { timeframeIn } from './timeframes.js';

type Plan = (chart: Target) => (Move | string)[];
type Say = Context['say'];

const OPEN = /\b(?:open|switch|show|go|back|view|display|chart)\b|打开|切换|切到|换到|换成|回到|显示|看/;
const ABOUT_CHART = /\bchart\b|indicators|timeframe|图表|指标|周期/;
const PRICE = /price|quote|价/;

function describe({ state }: Target, say: Say): string {
  const { symbol, timeframe, indicators = [], drawings = [] } = state ?? {};
  const list = indicators.map(label).join(', ');
  return say(
    `The chart shows ${symbol} in ${timeframe} candles. Indicators: ${list || 'none'}. Drawings: ${drawings.length}.`,
    `图表显示 ${symbol}，周期 ${timeframe}。指标：${list || '无'}。画线：${drawings.length} 条。`,
  );
}

function setIndicators(chart: Target, edits: IndicatorEdit[], say: Say): Move | string {
  const before = (chart.state?.unsavedDraft ?? chart.state)?.indicators ?? [];
  const indicators = edits.reduce((list, edit) => edit(list), before);
  const list = indicators.map(label).join(', ') || say('none', '无');
  if (!chart.state?.unsavedDraft && JSON.stringify(indicators) === JSON.stringify(before)) {
    return say(`Nothing to change. The indicators are: ${list}.`, `无需更改，当前指标：${list}。`);
  }
  const about = say(`Set the indicators to ${list}`, `把指标设为 ${list}`);
  return { call: invoke(chart, 'setIndicators', { indicators }), about };
}

/** "20 and 50 EMA", "lines at 150 and 160": a clause of only a number belongs to the one beside it. */
function joinBareNumbers(clauses: Clause[]): void {
  const isHost = (other?: Clause) => other && !other.asks && (namesIndicator(other.text) || namesLine(other.text));
  for (const [index, clause] of clauses.entries()) {
    const [, lead, number] =
      /^(add |show |添加|加上)?(?:an? |the |period )?([\d.]+)(?:-period|日)?$/.exec(clause.text) ?? [];
    const earlier = clauses.slice(0, index).findLast((other) => !other.understood);
    const host = !lead && isHost(earlier) ? earlier : clauses.slice(index + 1).find(isHost);
    if (!number || !host) continue;
    host.text = host === earlier ? `${host.text} ${number}` : `${clause.text} ${host.text}`;
    clause.understood = true;
  }
}

export const charts: Skill = {
  needs: ['chart', 'navigate'],
  example: ['Show the weekly chart with a 50-period EMA', '切换到周线，加上 50 周期 EMA'],
  read(clauses, context) {
    const { say } = context;
    const tasks: Task[] = [];
    let symbol: string | undefined;
    let verb: Verb = 'add';
    /** The edits that go out as one call, since each call replaces the whole list. */
    let edits: IndicatorEdit[] | undefined;

    joinBareNumbers(clauses);
    for (const clause of clauses.filter(({ understood }) => !understood)) {
      const add = (plan: Plan, waits = false): void => {
        clause.understood = true;
        tasks.push({
          at: clause.at,
          place: { page: 'chart', symbol },
          waits,
          plan: (page) => plan(page.find('chart')!),
        });
      };
      const action = (name: string, about: string, input?: object): void =>
        add((chart) => [{ call: invoke(chart, name, input), about }]);

      if (clause.asks) {
        if (ABOUT_CHART.test(clause.text) && !PRICE.test(clause.text)) add((chart) => [describe(chart, say)], true);
        continue;
      }
      const { timeframe, rest: text } = timeframeIn(clause.text);
      if (PRICE.test(text) && !timeframe && !namesLine(text) && !/chart|图/.test(text)) continue;
      const named = symbolIn(clause, context);
      if (named && named !== symbol) [symbol, edits] = [named, undefined];
      // "Replace the SMA with an EMA" has been split at "with".
      const replaces = /\breplace\b/.test(text);
      verb = replaces ? 'remove' : (verbIn(text) ?? (verb === 'remove' ? verb : 'add'));
      const edit = indicatorEdit(text, verb);

      if (timeframe)
        action('setTimeframe', say(`Switch to ${timeframe} candles`, `切换到 ${timeframe} 周期`), { timeframe });
      if (/\b(?:reset|restore|default)\b|重置|恢复|默认/.test(text) && /indicator|指标/.test(text)) {
        action('resetIndicators', say('Reset the indicators', '重置指标'));
        edits = undefined;
      } else if (edit && edits) {
        edits.push(edit);
        clause.understood = true;
      } else if (edit) {
        const together = (edits = [edit]);
        const followsReset = tasks.length > 0 && /reset|重置/.test(clauses.map((other) => other.text).join());
        add((chart) => [setIndicators(chart, together, say)], followsReset);
      } else if (verb === 'remove' && /\b(?:drawings|lines)\b|画线|绘图|图形|(?:所有|全部).*线|线条/.test(text)) {
        action('clearDrawings', say('Clear the drawings', '清除画线'));
      } else if (verb !== 'remove' && namesLine(text)) {
        // The recent high and low are those of the period that the chart ends up in.
        add((chart) => draw(text, chart, say), tasks.length > 0 && !/\d/.test(text));
      } else if (
        !timeframe &&
        (named?.toLowerCase() === text ? tasks.length > 0 || clauses.length === 1 : OPEN.test(text))
      ) {
        if (named || /chart|图/.test(text)) add((chart) => (tasks.length > 1 ? [] : [describe(chart, say)]));
      }
      if (replaces) verb = 'add';
    }
    return tasks;
  },
};
