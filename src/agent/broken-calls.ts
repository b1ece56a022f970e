import { hasMarkup, MarkupFilter } from '../models/markup.js';
import {
  FaultError,
  type Fault,
  type Model,
  type ModelOptions,
  type ModelRequest,
  type Reply,
} from '../models/model.js';
import { fitText } from '../util/fit.js';
import { CALL_AGAIN } from './prompt.js';

const MARKUP_KEPT = 2000;

const lastLines = (text: string): string => text.slice(text.lastIndexOf('\n', text.length - MARKUP_KEPT / 2) + 1);

/** Whether the model tried to make a call, and the server could not read it. */
export const isUnreadCall = (fault?: Fault): boolean =>
  fault?.kind === 'invalid_tool_call' || fault?.kind === 'call_as_text';

/**
 * Asks `model`, and asks once more if the server could not read the model's call. Markup that came in place of a call
 * is never shown and never run. Rejects as a `Model` does.
 */
export async function askForReadableReply(model: Model, request: ModelRequest, options: ModelOptions): Promise<Reply> {
  try {
    return await askWithoutMarkup(model, request, options);
  } catch (error) {
    if (!(error instanceof FaultError) || !isUnreadCall(error.fault)) throw error;
    options.onRetry({ attempt: 1, delay: 0, fault: error.fault });
    // At a temperature of zero, the same request would get the same reply.
    const last = request.messages.at(-1)!;
    const messages = request.messages.with(-1, { ...last, text: `${last.text}\n\n${CALL_AGAIN}` });
    return askWithoutMarkup(model, request.tools.length ? { ...request, messages } : request, options);
  }
}

async function askWithoutMarkup(model: Model, request: ModelRequest, options: ModelOptions): Promise<Reply> {
  const newFilter = (): MarkupFilter => new MarkupFilter(request.tools.map(({ name }) => name));
  let streamed = newFilter();
  const show = (text: string): void => void (text && options.onDelta('text', text));
  let reply = await model(request, {
    ...options,
    onDelta: (kind, text) => (kind === 'text' ? show(streamed.push(text)) : options.onDelta(kind, text)),
    onRetry(retry) {
      streamed = newFilter();
      options.onRetry(retry);
    },
  });
  show(streamed.push('', true));

  // Some templates open the reasoning themselves, so that the text holds only the tag that closes it.
  const [closed = '', thought = ''] = /^([^]*?)^<\/think>\s*/m.exec(reply.text) ?? [];
  if (closed && !/<think>|```/.test(thought)) {
    reply = { ...reply, reasoning: reply.reasoning + thought, text: reply.text.slice(closed.length) };
  }
  const whole = newFilter();
  const text = whole.push(reply.text, true);
  // A model that thinks may write its call before it has closed its reasoning.
  const markup = whole.markup || (!text.trim() && hasMarkup(reply.reasoning) && lastLines(reply.reasoning));
  if (!markup || reply.calls.length || reply.finish !== 'complete') return { ...reply, text };
  const message = 'The model wrote a call as text, which the server did not parse. Nothing was run.';
  throw new FaultError({ kind: 'call_as_text', message, raw: fitText(markup, MARKUP_KEPT) });
}
