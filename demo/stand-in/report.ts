// Everything that the stand-in says about a call comes from its receipt.
import { parseJson, type Outcome, type Receipt, type Update } from './page.js';
import type { Context, Move } from './skill.js';

const VERDICTS: Record<string, [string, string]> = {
  done: ['done.', '已完成。'],
  pending: ['started. Its card shows how it ends.', '已开始，结果请看上方卡片。'],
  failed: ['failed.', '失败。'],
  unknown: ['no answer came, so I do not know whether it took effect.', '没有收到结果，无法确定是否生效。'],
  refused: ['not run.', '未执行。'],
  declined: ['you declined it, so it was not run.', '你已拒绝，未执行。'],
  skipped: ['skipped, because an earlier step did not succeed.', '前一步没有成功，已跳过。'],
  discarded: ['not applied, because the plan as a whole did not succeed.', '整个计划没有成功，未生效。'],
  conflict: ['not run, because it was edited meanwhile. That edit stays.', '期间有过改动，未执行，改动已保留。'],
  target_gone: ['not run, because the page has moved on to something else.', '页面已切换，未执行。'],
  invalid_input: ['not run, because the input is not valid.', '输入无效，未执行。'],
};

export const succeeded = ({ receipt }: Outcome): boolean =>
  ['done', 'pending', 'staged'].includes(receipt?.status ?? '');

/** Replies are Markdown, and words from the user or the page must stay words. */
export const plain = (text: string): string => text.replace(/[\\`*_[\]<>#|~&]/g, '\\$&').replace(/\s+/g, ' ');

function verdict({ receipt, issues = [] }: Outcome, say: Context['say']): string {
  const { status, code, message = '' }: Receipt = receipt ?? { status: 'unknown' };
  const words = say(...(VERDICTS[code ?? ''] ?? VERDICTS[status] ?? VERDICTS.unknown!));
  const { total, done = 0 } = receipt?.result ?? {};
  if (total && (done || receipt!.result.problems)) {
    const rest = done < total ? say(' The card lists the others.', '其余的请看上方卡片。') : '';
    return say(`${done} of ${total} rows are done.`, `${total} 行中有 ${done} 行已完成。`) + rest;
  }
  // The rest of a receipt's message is advice to the model. The host's own words are quoted in it.
  const quoted = status === 'pending' ? undefined : /: ("(?:[^"\\]|\\.)*")/.exec(message)?.[1];
  const reasons = [...(quoted ? [parseJson(quoted)] : []), ...issues.map((issue) => issue.message)];
  return [words, ...new Set(reasons.map((reason) => plain(String(reason))))].join(' ');
}

/**
 * A staged call is spoken of as done, since the server holds those words back until the page has confirmed it. If the
 * page does not, the stand-in is asked again, and then knows the call's fate.
 */
function settled({ fate, ...outcome }: Outcome): Outcome {
  if (outcome.receipt?.status !== 'staged') return outcome;
  const isBack = fate?.event === 'undone' && fate.receipt.status === 'done';
  if (isBack || fate?.receipt.code === 'skipped') return { receipt: { status: 'refused', code: 'discarded' } };
  // An undo that failed has left the call in place.
  return { receipt: fate?.event === 'ended' ? fate.receipt : { ...outcome.receipt, status: 'done' } };
}

export function reportMove({ about, done }: Move, given: Outcome, say: Context['say']): string {
  const outcome = settled(given);
  if (done && outcome.receipt?.status === 'done') return done(outcome.receipt.result);
  return `${about}${say(': ', '：')}${verdict(outcome, say)}`;
}

export function reportUpdate({ event, action, receipt }: Update, say: Context['say']): string {
  const lead =
    event === 'undone'
      ? say(`Your undo of ${action}: `, `撤销 ${action}：`)
      : say(`The earlier ${action} has ended: `, `之前的 ${action} 已结束：`);
  return plain(lead) + verdict({ receipt }, say);
}
