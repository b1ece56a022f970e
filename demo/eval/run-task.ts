import { Agent } from '../../src/agent/agent.js';
import type { ReplyEvent } from '../../src/agent/events.js';
import type { RunResult } from '../../src/agent/run.js';
import { Thread } from '../../src/agent/thread.js';
import type { Fault, FaultKind, Model } from '../../src/models/model.js';
import { INSTRUCTIONS } from '../shared/view/panel-settings.js';
import { openBench } from './bench.js';
import { mistakesIn } from './score.js';
import type { Task } from './task.js';

/** The faults that a model causes by what it writes. Any other says nothing about the model. */
const MODEL_FAULTS: FaultKind[] = ['invalid_tool_call', 'reply_too_large'];

export interface TaskResult {
  /** Empty for a pass. */
  mistakes: string[];
  /** The endpoint failed, so the task has no score. */
  fault?: Fault;
  /** Retries included. */
  requests: number;
  replies: ReplyEvent[];
}

/** Puts one task to a model, through the loop that the panel runs. */
export async function runTask(task: Task, model: Model): Promise<TaskResult> {
  const bench = await openBench();
  await task.setUp?.(bench);
  let before = await bench.state();

  let { meanwhile } = task;
  const interrupted: Model = async (request, options) => {
    const reply = await model(request, options);
    if (meanwhile) {
      await meanwhile(bench);
      meanwhile = undefined;
      before = await bench.state();
    }
    return reply;
  };

  const thread = new Thread();
  const settings = { model: async () => interrupted, tools: bench.tools, instructions: INSTRUCTIONS };
  const agent = new Agent({ thread, targets: bench.targets, settings: () => settings });
  thread.subscribe((event) => {
    if (event.type === 'approval-request') setImmediate(() => agent.answer(event.call, !task.declines));
  });

  let run: RunResult = { status: 'done', text: '' };
  for (const text of task.messages) if (run.status === 'done') run = await agent.send({ text });

  const { events } = thread;
  const receipts = events.flatMap((event) => (event.type === 'receipt' ? [event.receipt] : []));
  const mistakes = mistakesIn(task, { before, after: await bench.state(), receipts, reply: run.text });
  if (run.status !== 'done') mistakes.push(`The run ended as "${run.status}". ${run.error?.message ?? ''}`.trim());
  return {
    mistakes,
    fault: run.error && !MODEL_FAULTS.includes(run.error.kind) ? run.error : undefined,
    requests: events.filter(({ type }) => type === 'request').length,
    replies: events.filter((event) => event.type === 'reply'),
  };
}
