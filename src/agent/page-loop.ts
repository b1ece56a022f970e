import { runCalls } from '../calls/run-calls.js';
import type { Model } from '../models/model.js';
import { waitForData } from '../targets/loading.js';
import { untilAborted } from '../util/waiting.js';
import { DEFAULT_MAX_STEPS, resultOfError, type Loop } from './run.js';
import { requestReply } from './step.js';

/** The loop in the page: ask the model, run its calls, and ask again. `currentModel` is called at each step. */
export const pageLoop =
  (currentModel: () => Promise<Model>): Loop =>
  async (options) => {
    const { window, calls } = options;
    const { signal, targets } = calls;
    let text = '';
    try {
      for (
        let step = (options.stepsTaken ?? 0) + 1;
        step <= (options.settings().maxSteps ?? DEFAULT_MAX_STEPS);
        step++
      ) {
        await calls.panelPresent?.();
        const settings = options.settings();
        const model = await untilAborted(currentModel(), signal);
        await waitForData(targets.list(), signal);
        const api = settings.api ?? 'chat';
        const reply = await requestReply({ ...options, settings, model, api, step, signal, targets });
        if (reply.kind === 'failed') return { status: 'failed', text, error: reply.fault };
        text = reply.text || text;
        if (reply.kind !== 'calls') return { status: reply.kind === 'stopped' ? 'stopped' : 'done', text };
        await runCalls(reply.calls, window.sync().revisions, calls);
        options.onStep();
        signal.throwIfAborted();
      }
      return { status: 'step-limit', text };
    } catch (error) {
      return resultOfError(error, signal, text);
    }
  };
