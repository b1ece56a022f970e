import type { Data, Outcome } from './page.js';
import { reportMove, succeeded } from './report.js';
import type { Call, Context, Move, Task } from './skill.js';

/**
 * Carries tasks out. It yields the calls of each reply, is given their outcomes, and returns what to tell the user.
 * Calls go out together wherever they can, and nothing more is tried once one has not succeeded.
 */
export function* converse(tasks: Task[], { page, say }: Context): Generator<Call[], string[], Outcome[]> {
  const lines: string[] = [];
  const results: Data[] = [];
  let batch: Move[] = [];

  function* flush(): Generator<Call[], boolean, Outcome[]> {
    const moves = batch;
    batch = [];
    if (moves.length === 0) return true;
    const outcomes = yield moves.map(({ call }) => call);
    lines.push(...moves.map((move, index) => reportMove(move, outcomes[index] ?? {}, say)));
    results.push(...outcomes.map(({ receipt }) => receipt?.result));
    return outcomes.every(succeeded);
  }

  function isAt({ page: name, symbol }: NonNullable<Task['place']>): boolean {
    const target = page.find(name);
    return target !== undefined && (!symbol || target.state?.symbol === symbol);
  }

  function open(place: NonNullable<Task['place']>): Move {
    const name = place.symbol ?? place.page;
    const about = say(`Open the ${name} page`, `打开${{ chart: '图表', backtest: '回测' }[name] ?? ` ${name} `}页面`);
    return { call: { name: 'navigate', arguments: place }, about };
  }

  for (const [index, { place, waits, plan }] of tasks.entries()) {
    const mustOpen = place && !isAt(place);
    if (mustOpen) batch.push(open(place));
    if ((mustOpen || waits) && !(yield* flush())) {
      const isLast = index === tasks.length - 1 && !waits;
      return isLast ? lines : [...lines, say('I left the rest undone.', '其余的没有执行。')];
    }
    if (place && !isAt(place)) return [...lines, say('I cannot see that page.', '我看不到那个页面。')];
    for (const step of plan(page, results)) {
      if (typeof step === 'string') lines.push(step);
      else batch.push(step);
    }
  }
  yield* flush();
  return lines;
}
