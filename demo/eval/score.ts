import type { Receipt } from 'agent-panel';
import type { State, Task } from './task.js';

export interface Evidence {
  /** The state after the user's own last change, and at the end. */
  before: State;
  after: State;
  receipts: Receipt[];
  reply: string;
}

/** Why the task is not passed. Empty if it is. */
export function mistakesIn(task: Task, { before, after, receipts, reply }: Evidence): string[] {
  const mistakes: string[] = [];
  for (const key of Object.keys(after)) {
    const allowed = [task.state[key] ?? before[key]].flat();
    if (!allowed.includes(after[key])) mistakes.push(`${key}: "${after[key]}", not "${allowed.join('" or "')}".`);
  }
  if (task.receipt && !receipts.some(({ status, code }) => (code ?? status) === task.receipt)) {
    mistakes.push(`No call ended as "${task.receipt}", so it was never tried.`);
  }
  if (task.reply && !task.reply.pattern.test(reply.normalize('NFKC'))) {
    mistakes.push(`The reply does not ${task.reply.must}: ${JSON.stringify(reply)}`);
  }
  return mistakes;
}
