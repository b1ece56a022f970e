// One model request, recorded from its body to its reply.
import { FaultError, type Fault, type Model, type ModelRequest, type Reply } from '../models/model.js';
import { messageOf, type JsonObject } from '../util/json.js';
import { untilAborted } from '../util/waiting.js';
import { bodyAt, diffBody, type BodyDelta } from './body-delta.js';
import { askForReadableReply, isUnreadCall } from './broken-calls.js';
import type { Budget, ReplyEvent } from './events.js';
import type { Thread } from './thread.js';

/** What has arrived of the reply under way. */
export interface Draft {
  text: string;
  reasoning: string;
}

export interface ExchangeOptions {
  thread: Thread;
  model: Model;
  api: string;
  step: number;
  signal: AbortSignal;
  newId(): string;
  /** Called with the same object at each delta. `added` is that delta, where it is known. */
  onDraft(draft: Draft, added?: Partial<Draft>): void;
}

export type ReplyFields = Omit<ReplyEvent, 'type' | 'step' | 'duration'>;

export interface ExchangeDetails {
  budget: Budget;
  summary?: true;
  /** Gives a whole reply the form in which it is logged and acted on. */
  review?(reply: ReplyFields): ReplyFields;
}

const lastBodies = new WeakMap<Thread, JsonObject>();

/** The `body` of the thread's next request event. */
export function nextBody(thread: Thread, body: object): BodyDelta {
  const sent: JsonObject = JSON.parse(JSON.stringify(body));
  const delta = diffBody(lastBodies.get(thread) ?? bodyAt(thread.events, thread.events.length), sent);
  lastBodies.set(thread, sent);
  return delta;
}

export const faultOf = (error: unknown): Fault =>
  error instanceof FaultError ? error.fault : { kind: 'internal', message: messageOf(error) };

/** Appends the request, any retries and the reply, which it also returns. Never rejects. */
export async function exchange(
  request: ModelRequest,
  about: ExchangeDetails,
  options: ExchangeOptions,
): Promise<ReplyEvent> {
  const { thread, model, api, step, signal, newId, onDraft } = options;
  const { budget, review, ...flags } = about;
  const draft: Draft = { text: '', reasoning: '' };
  let began = performance.now();
  let firstToken: number | undefined;
  const elapsed = (): number => Math.round(performance.now() - began);

  let ending: ReplyFields;
  try {
    const reply = askForReadableReply(model, request, {
      signal,
      onRequest({ url, body }) {
        if (signal.aborted) return;
        const delta = nextBody(thread, body);
        began = performance.now();
        thread.append({
          type: 'request',
          step,
          ...flags,
          api,
          url,
          messages: request.messages.length + 1,
          budget,
          body: delta,
        });
      },
      onDelta(kind, text) {
        if (signal.aborted) return;
        firstToken ??= elapsed();
        draft[kind] += text;
        if (!about.summary) onDraft(draft, { [kind]: text });
      },
      onRetry(retry) {
        if (signal.aborted) return;
        draft.text = draft.reasoning = '';
        firstToken = undefined;
        thread.append({ type: 'retry', step, ...retry });
      },
    });
    ending = complete(await untilAborted(reply, signal), newId);
    if (review) ending = review(ending);
  } catch (error) {
    ending = {
      ...draft,
      calls: [],
      ...(signal.aborted ? { kind: 'stopped' } : { kind: 'failed', fault: faultOf(error) }),
    };
    // Words such as "Saving." announce a call that never ran.
    if (isUnreadCall(ending.fault)) ending.text = '';
  }
  const event: ReplyEvent = { type: 'reply', step, ...flags, ...ending, firstToken, duration: elapsed() };
  thread.append(event);
  return event;
}

function complete({ calls, ...reply }: Reply, newId: () => string): ReplyFields {
  const wasCut = (index: number): boolean => reply.finish !== 'complete' && index === calls.length - 1;
  return {
    ...reply,
    kind: calls.length ? 'calls' : reply.text.trim() ? 'text' : 'empty',
    calls: calls.map(({ id, ...call }, index) => ({
      ...call,
      id: newId(),
      toolCallId: id,
      ...(wasCut(index) && { cut: true }),
    })),
  };
}
