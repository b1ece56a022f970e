import type { Target } from '../page.js';
import { invoke, type Context, type Move, type Skill, type Task } from '../skill.js';
import { chartWishes, type Wish } from './chart-wishes.js';
import { draw } from './drawings.js';
import { label, type IndicatorEdit } from './indicators.js';

type Say = Context['say'];

function describe({ state }: Target, say: Say): string {
  const { symbol, timeframe, indicators = [], drawings = [] } = state ?? {};
  const list = indicators.map(label).join(', ');
  return say(
    `The chart shows ${symbol} in ${timeframe} candles. Indicators: ${list || 'none'}. Drawings: ${drawings.length}.`,
    `图表显示 ${symbol}，周期 ${timeframe}。指标：${list || '无'}。画线：${drawings.length} 条。`,
  );
}

function setIndicators(chart: Target, edit: IndicatorEdit, say: Say): Move | string {
  const before = (chart.state?.unsavedDraft ?? chart.state)?.indicators ?? [];
  const indicators = edit(before);
  const list = indicators.map(label).join(', ') || say('none', '无');
  if (!chart.state?.unsavedDraft && JSON.stringify(indicators) === JSON.stringify(before)) {
    return say(`Nothing to change. The indicators are: ${list}.`, `无需更改，当前指标：${list}。`);
  }
  const about = say(`Set the indicators to ${list}`, `把指标设为 ${list}`);
  return { call: invoke(chart, 'replaceAllIndicators', { indicators }), about };
}

function plan(wish: Wish, chart: Target, say: Say): (Move | string)[] {
  switch (wish.kind) {
    case 'timeframe': {
      const { timeframe } = wish;
      const about = say(`Switch to ${timeframe} candles`, `切换到 ${timeframe} 周期`);
      return [{ call: invoke(chart, 'setTimeframe', { timeframe }), about }];
    }
    case 'indicators':
      return [setIndicators(chart, wish.edit, say)];
    case 'reset':
      return [{ call: invoke(chart, 'resetIndicators'), about: say('Reset the indicators', '重置指标') }];
    case 'draw':
      return draw(wish.text, chart, say);
    case 'clear':
      return [{ call: invoke(chart, 'clearDrawings'), about: say('Clear the drawings', '清除画线') }];
    case 'open':
    case 'describe':
      return [describe(chart, say)];
  }
}

/** Whether `wish` reads state that `earlier` changes, and so cannot go out in the same reply. */
function dependsOn(wish: Wish, earlier: Wish): boolean {
  if (wish.kind === 'indicators') return earlier.kind === 'reset' || earlier.kind === 'indicators';
  return wish.kind === 'describe' || wish.kind === 'open';
}

/** Edits in a row become one call, and opening a chart is left to the wish that follows it. */
function merge(wishes: Wish[]): Wish[] {
  const merged: Wish[] = [];
  for (const wish of wishes) {
    const last = merged.at(-1);
    const follows = last !== undefined && last.symbol === wish.symbol;
    if (follows && last.kind === 'indicators' && wish.kind === 'indicators') {
      merged.splice(-1, 1, { ...last, edit: (list) => wish.edit(last.edit(list)) });
    } else if (follows && last.kind === 'open') merged.splice(-1, 1, wish);
    else merged.push(wish);
  }
  return merged;
}

export const charts: Skill = {
  needs: ['chart', 'navigate'],
  example: ['Show the weekly chart with a 50-period EMA', '切换到周线，加上 50 周期 EMA'],
  read: (clauses, context) =>
    merge(chartWishes(clauses, context)).map((wish, index, wishes): Task => ({
      at: wish.at,
      place: { page: 'chart', symbol: wish.symbol },
      waits: wishes.slice(0, index).some((earlier) => dependsOn(wish, earlier)),
      plan: (page) => plan(wish, page.find('chart')!, context.say),
    })),
};
