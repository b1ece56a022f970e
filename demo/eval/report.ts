import type { TaskResult } from './run-task.js';

const sum = (numbers: number[]): string => numbers.reduce((a, b) => a + b, 0).toLocaleString('en');

/** Only what the endpoint reported. Nothing is estimated. */
function tokensOf(results: TaskResult[]): string {
  const replies = results.flatMap(({ replies }) => replies).filter(({ kind }) => kind !== 'failed');
  const usages = replies.flatMap(({ usage }) => usage ?? []);
  if (usages.length === 0) return 'not reported';
  const part = usages.length < replies.length ? ` (reported for ${usages.length} of ${replies.length} replies)` : '';
  return `${sum(usages.map(({ input }) => input))} in, ${sum(usages.map(({ output }) => output))} out${part}`;
}

export function taskLines(id: string, result: TaskResult): string {
  const { fault, mistakes, requests } = result;
  const verdict = fault ? 'ERROR' : mistakes.length > 0 ? 'FAIL' : 'pass';
  const reasons = fault ? [`${fault.kind}: ${JSON.stringify(fault.message)}`] : mistakes;
  const head = `${verdict.padEnd(6)}${id.padEnd(24)}requests: ${requests}, tokens: ${tokensOf([result])}`;
  return [head, ...reasons].join('\n      ');
}

export function summary(model: string, results: TaskResult[]): string {
  const scored = results.filter(({ fault }) => !fault);
  const passed = scored.filter(({ mistakes }) => mistakes.length === 0).length;
  const lost = results.length - scored.length;
  return [
    `Model     ${model}`,
    `Passed    ${passed} of ${scored.length} (${Math.round((100 * passed) / scored.length)}%)`,
    ...(lost > 0 ? [`No score  ${lost}, because the endpoint failed`] : []),
    `Requests  ${sum(results.map(({ requests }) => requests))}`,
    `Tokens    ${tokensOf(results)}`,
  ].join('\n');
}
