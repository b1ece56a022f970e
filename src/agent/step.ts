// The model's half of a step: fit the window, add the page digest, ask.
import { fail } from '../models/faults.js';
import { FaultError } from '../models/model.js';
import { messageOf } from '../util/json.js';
import { untilAborted } from '../util/waiting.js';
import { totalOf } from './context-window.js';
import type { Budget, ReplyEvent, TrimEvent } from './events.js';
import { exchange, type ExchangeOptions, type ReplyFields } from './exchange.js';
import { digestBudget, prepareRequest, type PreparedRequest, type RequestSources } from './prepare-request.js';
import { remediesFor } from './refusals.js';

export type { PromptSettings } from './prepare-request.js';

export const DEFAULT_CONTEXT_TOKENS = 32_000;
const LEAST_DIGEST = 20;
/** What is left of a request that the provider found too long. */
const AFTER_OVERFLOW = 0.7;
/** The share of a server's context that a prompt may take. The reply needs the rest. */
const PROMPT_SHARE = 0.85;

export interface StepOptions extends ExchangeOptions, RequestSources {}

/**
 * Makes the step's model request and returns its recorded reply. Rejects when stopped before the request, and with a
 * `FaultError` when the request cannot be made to fit.
 */
export async function requestReply(given: StepOptions): Promise<ReplyEvent> {
  const options = given.settings.actionTools ? { ...given, actionTools: await loadActionTools() } : given;
  const { fault: earlier, meter } = options.window.sync();
  const { serverLimit } = meter;
  const prepared = await fitRequest(options);
  const reply = await send(prepared, options);
  if (reply.fault?.kind !== 'context_overflow') {
    // A first refusal is taken to be about what was new in its request.
    return remediesFor(earlier).length ? sendWithLess(prepared, reply, options) : reply;
  }
  if (options.window.sync().meter.serverLimit !== serverLimit) return send(await fitRequest(options), options);
  const smaller = Math.floor(totalOf(prepared.budget) * AFTER_OVERFLOW);
  const trimmed = await trim('provider', { ...prepared.budget, limit: smaller }, options);
  return trimmed ? send(squeeze(smaller, options), options) : reply;
}

const notLoaded = (error: unknown): never => fail('chunk_failed', messageOf(error));
const loadActionTools = () => import('./action-tools.js').catch(notLoaded);

async function trim(why: TrimEvent['why'], budget: Budget, options: StepOptions): Promise<boolean> {
  const { makeRoom } = await untilAborted(import('./make-room.js').catch(notLoaded), options.signal);
  return makeRoom(why, budget, options);
}

async function fitRequest(options: StepOptions): Promise<PreparedRequest> {
  const { contextTokens = DEFAULT_CONTEXT_TOKENS, maxMessages = Infinity } = options.settings;
  const { scale, serverLimit = Infinity } = options.window.sync().meter;
  const limit = Math.floor(Math.min(contextTokens, serverLimit * PROMPT_SHARE) / scale);

  let prepared = prepareRequest(limit, options);
  const tooLong = totalOf(prepared.budget) > limit;
  if (tooLong || prepared.request.messages.length > maxMessages) {
    await trim(tooLong ? 'tokens' : 'messages', prepared.budget, options);
    prepared = squeeze(limit, options);
  }
  if (totalOf(prepared.budget) <= limit) return prepared;
  const needed = Math.ceil(totalOf(prepared.budget) * scale);
  const cause =
    serverLimit < contextTokens ? `the server's context is ${serverLimit}` : `context-tokens is ${contextTokens}`;
  throw new FaultError({
    kind: 'context_overflow',
    message: `This request needs about ${needed} tokens, and ${cause}.`,
  });
}

/** Once nothing more can be trimmed, the digest gives way. */
function squeeze(limit: number, options: StepOptions): PreparedRequest {
  for (let room = digestBudget(limit); ; room /= 2) {
    const prepared = prepareRequest(limit, options, room);
    if (totalOf(prepared.budget) <= limit || room < LEAST_DIGEST) return prepared;
  }
}

/** While the provider refuses, asks again with more left out. Only what an accepted request left out stays out. */
async function sendWithLess(refused: PreparedRequest, refusal: ReplyEvent, options: StepOptions): Promise<ReplyEvent> {
  let [sent, reply] = [refused, refusal];
  for (const leftOut of remediesFor(refusal.fault)) {
    const less = squeeze(refused.budget.limit, { ...options, leftOut });
    if (JSON.stringify(less.request) === JSON.stringify(sent.request)) continue;
    reply = await send((sent = less), options);
    if (!remediesFor(reply.fault).length) break;
  }
  return reply;
}

function send(prepared: PreparedRequest, options: StepOptions): Promise<ReplyEvent> {
  const { request, digest, budget } = prepared;
  options.signal.throwIfAborted();
  options.thread.append(digest);
  return exchange(request, { budget, review: (reply) => review(reply, prepared, options) }, options);
}

/** Tells the user what the model did not get to see. Calls that were made from a cut prompt are not run. */
function review(reply: ReplyFields, { digest, budget, readCall }: PreparedRequest, options: StepOptions): ReplyFields {
  const { thread, window } = options;
  if (digest.leftOut) thread.append({ type: 'window-notice', kind: 'left_out' });
  const size = { ...budget, total: totalOf(budget) };
  const tokens = reply.usage && !digest.leftOut && window.sync().meter.contextIfCut(reply.usage, size);
  if (tokens) thread.append({ type: 'window-notice', kind: 'context_cut', tokens });
  if (!tokens || !reply.calls.length) return { ...reply, calls: reply.calls.map(readCall) };
  const message = `The server cut the prompt to fit a context of about ${tokens} tokens.`;
  return { ...reply, kind: 'failed', calls: [], fault: { kind: 'context_overflow', message } };
}
