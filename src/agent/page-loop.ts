import type { Model } from '../models/model.js';
import { waitForData } from '../targets/loading.js';
import { untilAborted } from '../util/waiting.js';
import { DEFAULT_MAX_STEPS, resultOfError, type Loop } from './run.js';
import { requestReply } from './step.js';

/** A reply whose calls cannot be run fails like any other. They never enter the log, and Retry asks again. */
const withCallsLoaded =
  (model: Model, loadCalls: () => Promise<unknown>): Model =>
  async (request, options) => {
    const reply = await model(request, options);
    if (reply.calls.length) await loadCalls();
    return reply;
  };

/** The loop in the page: ask the model, run its calls, and ask again. `currentModel` is called at each step. */
export const pageLoop =
  (currentModel: () => Promise<Model>): Loop =>
  async (options) => {
    const { window, calls, loadCalls } = options;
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
        const model = withCallsLoaded(await untilAborted(currentModel(), signal), loadCalls);
        await waitForData(targets.list(), signal);
        const api = settings.api ?? 'chat';
        const reply = await requestReply({ ...options, settings, model, api, step, signal, targets });
        if (reply.kind === 'failed') return { status: 'failed', text, error: reply.fault };
        text = reply.text || text;
        if (reply.kind !== 'calls') return { status: reply.kind === 'stopped' ? 'stopped' : 'done', text };
        const { runCalls } = await loadCalls();
        await runCalls(reply.calls, window.sync().revisions, calls);
        options.onStep();
        signal.throwIfAborted();
      }
      return { status: 'step-limit', text };
    } catch (error) {
      return resultOfError(error, signal, text);
    }
  };
