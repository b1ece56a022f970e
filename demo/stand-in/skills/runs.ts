// Backtests that have been submitted: their results, and retrying one.
import type { Data } from '../page.js';
import { plain } from '../report.js';
import type { Context, Skill, Task } from '../skill.js';
import { numbersIn } from '../words.js';

const RETRY = /\b(?:retry|re-?run)\b|\bbacktest\b.*\bagain\b|重试|重跑|重新(?:运行|回测|提交)/;
const RESULT =
  /\bresults?\b|\bhow did\b|\bbacktest\b.*\b(?:status|done|finish(?:ed)?)\b|\bstatus of\b|结果|回测.*(?:怎么样|如何|进度)/;

function describe(job: Data, say: Context['say']): string {
  if (!job) return say('I found no such backtest.', '没有找到这样的回测。');
  const { id, params, status, result } = job;
  const name = `${say('Backtest', '回测')} ${id} (${params.symbol} ${params.fastPeriod}/${params.slowPeriod})`;
  if (status === 'failed') return say(`${name} failed. `, `${name} 失败。`) + plain(job.error);
  if (status !== 'done') return say(`${name} is ${job.percent}% through.`, `${name} 已进行 ${job.percent}%。`);
  return say(
    `${name} returned ${result.returnPercent}% in ${result.trades} trades. Buy and hold: ${result.buyAndHoldPercent}%.`,
    `${name} 收益 ${result.returnPercent}%，交易 ${result.trades} 次；买入持有为 ${result.buyAndHoldPercent}%。`,
  );
}

export const runs: Skill = {
  needs: ['listBacktests'],
  example: ['How did the backtest do?', '回测结果怎么样？'],
  read: (clauses, { say }) =>
    clauses.flatMap((clause): Task[] => {
      const { at, text } = clause;
      const retries = RETRY.test(text) && !clause.asks;
      if (!retries && !RESULT.test(text)) return [];
      clause.understood = true;
      const [id] = numbersIn(text);
      const pick = (jobs: Data[]): Data =>
        jobs.find((job) => (id ? job.id === id : !retries || job.status === 'failed'));
      const list = {
        call: { name: 'listBacktests', arguments: {} },
        about: say('Look up the backtests', '查询回测'),
        done: (jobs: Data[]) => describe(pick(jobs), say),
      };
      const retry = (id: number) => ({
        call: { name: 'retryBacktest', arguments: { id } },
        about: say(`Retry backtest ${id}`, `重试回测 ${id}`),
      });
      if (!retries || id) return [{ at, plan: () => [retries ? retry(id!) : list] }];
      return [
        { at, plan: () => [list] },
        { at, waits: true, plan: (_, results) => [pick(results.at(-1))].flatMap((job) => (job ? retry(job.id) : [])) },
      ];
    }),
};
