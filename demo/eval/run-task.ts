import type { ReplyEvent } from '../../src/agent/events.js';
import type { Fault, FaultKind } from '../../src/models/model.js';
import { createSession, type RunResult, type SessionSettings } from '../../src/session/index.js';
import type { Trace } from '../../src/storage/trace.js';
import { withRepeatableIds } from './repeatable-ids.js';
import { mistakesIn } from './score.js';
import type { Bench, Task } from './task.js';

/** The faults that a model causes by what it writes. Any other says nothing about the model. */
const MODEL_FAULTS: FaultKind[] = ['invalid_tool_call', 'call_as_text', 'reply_too_large'];

export interface TaskResult {
  /** Empty for a pass. */
  mistakes: string[];
  /** The endpoint failed, so the task has no score. */
  fault?: Fault;
  /** Retries included. */
  requests: number;
  replies: ReplyEvent[];
  trace: Trace;
}

/** Puts one task to a model, through the session that the panel uses. */
export async function runTask(task: Task, model: SessionSettings): Promise<TaskResult> {
  const bench = await task.openBench();
  await task.setUp?.(bench);
  return withRepeatableIds(() => converse(task, bench, model));
}

async function converse(task: Task, bench: Bench, model: SessionSettings): Promise<TaskResult> {
  let before = await bench.state();

  let { meanwhile } = task;
  const interrupted: typeof fetch = async (url, init) => {
    const response = await (model.fetch ?? fetch)(url, init);
    if (meanwhile) {
      await meanwhile(bench);
      meanwhile = undefined;
      before = await bench.state();
    }
    return response;
  };

  const { ports, tools, instructions } = bench;
  const session = createSession({ ...model, fetch: interrupted, ports, tools, instructions });
  session.subscribe(() => {
    const { question } = session.state;
    if (question) session.answer(question.id, !task.declines);
  });

  let run: RunResult = { status: 'done', text: '' };
  for (const text of task.messages) if (run.status === 'done') run = await session.send(text);

  const { events } = session;
  const receipts = events.flatMap((event) => (event.type === 'receipt' ? [event.receipt] : []));
  const mistakes = mistakesIn(task, { before, after: await bench.state(), receipts, reply: run.text });
  if (run.status !== 'done') mistakes.push(`The run ended as "${run.status}". ${run.error?.message ?? ''}`.trim());
  return {
    mistakes,
    fault: run.error && !MODEL_FAULTS.includes(run.error.kind) ? run.error : undefined,
    requests: events.filter(({ type }) => type === 'request').length,
    replies: events.filter((event) => event.type === 'reply'),
    trace: session.exportTrace(),
  };
}
