// The loop: ask the model, run its calls, and ask again.
import type { Fault, Model } from '../models/model.js';
import type { CallContext, ConfirmPolicy } from '../calls/call-context.js';
import { runCalls } from '../calls/run-calls.js';
import { untilAborted } from '../util/waiting.js';
import type { RunStatus } from './events.js';
import { faultOf } from './exchange.js';
import { requestReply, type PromptSettings, type StepOptions } from './step.js';

export const DEFAULT_MAX_STEPS = 10;

export interface AgentSettings extends PromptSettings {
  /** The model to ask now. Rejects with a `FaultError` when the settings name none. */
  model(): Promise<Model>;
  /** Where the loop is on a server: what takes the run's steps instead of `model`. Rejects as `model` does. */
  loop?(): Promise<(options: RunOptions) => Promise<RunResult>>;
  /** The wire format's name, for the log. */
  api?: string;
  maxSteps?: number;
  confirm?: ConfirmPolicy;
}

export interface RunResult {
  status: RunStatus;
  /** The last thing that the model said in the run. */
  text: string;
  error?: Fault;
}

export interface RunOptions extends Pick<StepOptions, 'thread' | 'window' | 'newId' | 'onDraft'> {
  /** Read at each step. */
  settings(): AgentSettings;
  calls: CallContext;
  /** After each step's calls. */
  onStep(): void;
}

/** Takes steps until the model answers without a call. Every call gets its receipt. Never rejects. */
export async function runSteps(options: RunOptions): Promise<RunResult> {
  const { window, calls } = options;
  const { signal, targets } = calls;
  let text = '';
  try {
    const loop = options.settings().loop?.();
    if (loop) return await untilAborted(loop, signal).then((run) => run(options));
    for (let step = 1; step <= (options.settings().maxSteps ?? DEFAULT_MAX_STEPS); step++) {
      const settings = options.settings();
      const model = await untilAborted(settings.model(), signal);
      const reply = await requestReply({
        ...options,
        settings,
        model,
        api: settings.api ?? 'chat',
        step,
        signal,
        targets,
      });
      if (reply.kind === 'failed') return { status: 'failed', text, error: reply.fault };
      text = reply.text || text;
      if (reply.kind !== 'calls') return { status: reply.kind === 'stopped' ? 'stopped' : 'done', text };
      await runCalls(reply.calls, window.sync().revisions, calls);
      options.onStep();
      signal.throwIfAborted();
    }
    return { status: 'step-limit', text };
  } catch (error) {
    return signal.aborted ? { status: 'stopped', text } : { status: 'failed', text, error: faultOf(error) };
  }
}
