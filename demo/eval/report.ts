import type { TaskResult } from './run-task.js';

const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);
const written = (numbers: number[]): string => sum(numbers).toLocaleString('en');
const percent = (part: number, whole: number): string => `${Math.round((100 * part) / whole)}%`;

/** Only what the endpoint reported. Nothing is estimated. */
function tokensOf(results: TaskResult[]): string {
  const replies = results.flatMap(({ replies }) => replies).filter(({ kind }) => kind !== 'failed');
  const usages = replies.flatMap(({ usage }) => usage ?? []);
  if (usages.length === 0) return 'not reported';
  const part = usages.length < replies.length ? ` (reported for ${usages.length} of ${replies.length} replies)` : '';
  return `${written(usages.map(({ input }) => input))} in, ${written(usages.map(({ output }) => output))} out${part}`;
}

function cachedShareOf(results: TaskResult[]): string {
  const usages = results.flatMap(({ replies }) => replies).flatMap(({ usage }) => usage ?? []);
  if (usages.every(({ cached }) => cached === undefined)) return 'not reported';
  return `${percent(sum(usages.map(({ cached = 0 }) => cached)), sum(usages.map(({ input }) => input)))} of the input`;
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
    `Passed    ${passed} of ${scored.length} (${percent(passed, scored.length)})`,
    ...(lost > 0 ? [`No score  ${lost}, because the endpoint failed`] : []),
    `Requests  ${written(results.map(({ requests }) => requests))}`,
    `Tokens    ${tokensOf(results)}`,
    `Cached    ${cachedShareOf(results)}`,
  ].join('\n');
}
