// `npm run eval`: puts the tasks to the endpoint that the environment names.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { modelFrom, type DemoModel } from '../server/model.js';
import { summary, taskLines } from './report.js';
import { runTask, type TaskResult } from './run-task.js';
import type { Task } from './task.js';
import { TASKS } from './tasks/index.js';
import { halfOf, HALVES } from './tasks/split.js';

const USAGE = `The evaluation needs a model. Name one in the environment:

  OPENAI_BASE_URL=https://api.deepseek.com OPENAI_API_KEY=... OPENAI_MODEL=deepseek-chat npm run eval

Without OPENAI_BASE_URL the endpoint is OpenAI's. A local server may need no key; "npm run model" starts one.
With ACTION_TOOLS=1, each action is also offered as a function of its own.

  npm run eval -- --responses     use the Responses API
  npm run eval -- --half scored   only the scored half, as totals; or "tuning", with its failures
  npm run eval -- --traces out    write each task's trace to that folder
  npm run eval -- conflict zh     only the tasks whose id holds one of these words
  npm run eval -- --without admin all but the tasks whose id holds this word`;

const OPTIONS = {
  responses: { type: 'boolean' },
  half: { type: 'string' },
  without: { type: 'string', multiple: true },
  traces: { type: 'string' },
  help: { type: 'boolean' },
} as const;

function requiredModel(env: NodeJS.ProcessEnv): DemoModel {
  const isSet = (name: string): boolean => Boolean(env[name]?.trim());
  if (!isSet('OPENAI_MODEL')) throw new Error(`OPENAI_MODEL is not set. ${USAGE}`);
  if (!isSet('OPENAI_BASE_URL') && !isSet('OPENAI_API_KEY')) {
    throw new Error(`Neither OPENAI_BASE_URL nor OPENAI_API_KEY is set. ${USAGE}`);
  }
  return modelFrom(env);
}

function tasksMatching(words: string[], without: string[], half?: string): Task[] {
  if (half && !HALVES.some((name) => name === half))
    throw new Error(`--half is "${half}", not ${HALVES.join(' or ')}.`);
  const holds = ({ id }: Task, word: string): boolean => `-${id}-`.includes(`-${word.toLowerCase()}-`);
  const stray = [...words, ...without].find((word) => !TASKS.some((task) => holds(task, word)));
  if (stray) throw new Error(`No task's id holds "${stray}". The ids: ${TASKS.map(({ id }) => id).join(', ')}.`);
  const named = TASKS.filter((task) => words.length === 0 || words.some((word) => holds(task, word)));
  const tasks = named.filter((task) => (!half || halfOf(task) === half) && !without.some((word) => holds(task, word)));
  if (tasks.length === 0) throw new Error('No task is left to run.');
  return tasks;
}

/** A running demo answers under any model name, but its replies say who wrote them. */
const isStandIn = ({ replies }: TaskResult): boolean =>
  replies.some(({ raw }) => (raw as { model?: string } | undefined)?.model === 'stand-in');

async function evaluate(): Promise<void> {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  if (values.help) return console.log(USAGE);
  const { provider, actionTools } = requiredModel(process.env);
  const { upstream, apiKey, model: name } = provider;
  const headers = apiKey ? { authorization: `Bearer ${apiKey}` } : undefined;
  const model = {
    api: values.responses ? 'responses' : 'chat',
    endpoint: upstream,
    model: name,
    headers,
    actionTools,
  } as const;

  const tasks = tasksMatching(positionals, values.without ?? [], values.half?.toLowerCase());
  const totalsOnly = values.half?.toLowerCase() === 'scored';
  if (values.traces) await mkdir(values.traces, { recursive: true });

  const results: TaskResult[] = [];
  for (const task of tasks) {
    const result = await runTask(task, model);
    if (isStandIn(result)) throw new Error(`That endpoint is the demo's stand-in, which gets no score. ${USAGE}`);
    const progress = `${results.length + 1} of ${tasks.length} tasks have run.`;
    console.log(totalsOnly && !result.fault ? progress : taskLines(task.id, result));
    if (values.traces) await writeFile(join(values.traces, `${task.id}.json`), JSON.stringify(result.trace));
    if (result.fault?.kind === 'needs_responses') throw new Error('This model needs: npm run eval -- --responses');
    if (result.fault && results.length === 0) {
      throw new Error('The endpoint failed at the first task. Check OPENAI_BASE_URL, OPENAI_API_KEY and OPENAI_MODEL.');
    }
    results.push(result);
  }
  console.log(`\n${summary(name!, results)}`);
  if (results.some(({ fault }) => fault)) process.exitCode = 1;
}

await evaluate().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
