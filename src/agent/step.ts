// The model's half of a step: fit the window, add the page digest, ask.
import { FaultError, type ModelRequest } from '../models/model.js';
import type { Tool } from '../port/types.js';
import { DIGEST_TOKENS, makeDigest } from '../targets/digest.js';
import type { JsonObject } from '../util/json.js';
import type { Receipt } from '../calls/receipt.js';
import { ShownPage } from '../targets/shown.js';
import type { Targets } from '../targets/target.js';
import { estimateTokens, tokensOf } from '../util/tokens.js';
import { giveWay } from '../util/waiting.js';
import { totalOf, type ContextWindow } from './context-window.js';
import type { Budget, DigestEvent, ReplyEvent, TrimEvent } from './events.js';
import { exchange, type ExchangeOptions } from './exchange.js';
import { systemPrompt, toolDefinitions } from './prompt.js';
import { summarise } from './summarise.js';
import { droppedBy, planTrim, summaryIn } from './trim.js';
import { alternating, tokensIn, type Entry } from './window-entry.js';

export const DEFAULT_CONTEXT_TOKENS = 32_000;
const SUMMARY_TOKENS = 800;
const LEAST_DIGEST = 20;
/** What is left of a request that the provider found too long. */
const AFTER_OVERFLOW = 0.7;

export interface PromptSettings {
  instructions?: string;
  tools?: readonly Tool[];
  contextTokens?: number;
  /** Messages in one request, the system message aside. */
  maxMessages?: number;
}

export interface StepOptions extends ExchangeOptions {
  window: ContextWindow;
  targets: Targets;
  settings: PromptSettings;
}

interface Prepared {
  request: ModelRequest;
  digest: DigestEvent;
  budget: Budget;
}

/**
 * Makes the step's model request and returns its recorded reply. Rejects when stopped before the request, and with a
 * `FaultError` when the request cannot be made to fit.
 */
export async function requestReply(options: StepOptions): Promise<ReplyEvent> {
  const { contextTokens = DEFAULT_CONTEXT_TOKENS, maxMessages = Infinity } = options.settings;
  const limit = Math.floor(contextTokens / options.window.sync().scale);

  let prepared = prepare(limit, options);
  const tooLong = totalOf(prepared.budget) > limit;
  if (tooLong || prepared.request.messages.length > maxMessages) {
    await trim(tooLong ? 'tokens' : 'messages', prepared.budget, options);
    prepared = squeeze(limit, options);
  }
  if (totalOf(prepared.budget) > limit) {
    const needed = Math.ceil(totalOf(prepared.budget) * options.window.scale);
    const message = `This request needs about ${needed} tokens, and context-tokens is ${contextTokens}.`;
    throw new FaultError({ kind: 'context_overflow', message });
  }

  const reply = await send(prepared, options);
  if (reply.fault?.kind !== 'context_overflow') return reply;
  const smaller = Math.floor(totalOf(prepared.budget) * AFTER_OVERFLOW);
  const trimmed = await trim('provider', { ...prepared.budget, limit: smaller }, options);
  return trimmed ? send(squeeze(smaller, options), options) : reply;
}

const digestBudget = (limit: number): number => Math.min(DIGEST_TOKENS, Math.floor(limit / 3));

const questionIn = (entries: readonly Entry[]): Entry | undefined =>
  entries.findLast(({ source }) => source.role === 'user');

function focusOf(entries: readonly Entry[]): string {
  const source = questionIn(entries)?.source;
  return source?.role === 'user' ? source.text : '';
}

/** Late ends and undos within `tokens`: whole if they fit, otherwise their statuses, and the rest in the next request. */
function updatesWithin(updates: readonly JsonObject[], tokens: number): JsonObject[] {
  if (tokensOf(updates) <= tokens) return [...updates];
  const brief = updates.map((update) => ({ ...update, receipt: { status: (update.receipt as Receipt).status } }));
  return brief.filter((update, index) => (tokens -= tokensOf(update)) >= 0 || index === 0);
}

/** Once nothing more can be trimmed, the digest gives way. */
function squeeze(limit: number, options: StepOptions): Prepared {
  for (let room = digestBudget(limit); ; room /= 2) {
    const prepared = prepare(limit, options, room);
    if (totalOf(prepared.budget) <= limit || room < LEAST_DIGEST) return prepared;
  }
}

function prepare(limit: number, { window, targets, settings }: StepOptions, room = digestBudget(limit)): Prepared {
  const { shown, entries } = window.sync();
  const updates = updatesWithin(window.updates, room);
  const { digest, shownTargets } = makeDigest(targets.list(), { shown, budget: room, focus: focusOf(entries) });
  const page = { ...digest, ...(updates.length > 0 && { updates }) };

  const sent = alternating(window.withPage(page));
  const system = systemPrompt(settings.instructions);
  const tools = toolDefinitions(settings.tools ?? []);
  const digests = sent.reduce((sum, entry) => sum + (entry.page ? tokensOf(entry.page) : 0), 0);
  return {
    request: { system, tools, messages: sent.map(({ message }) => message) },
    digest: { type: 'digest', page, shownTargets },
    budget: {
      instructions: estimateTokens(system),
      tools: tokensOf(tools),
      digest: digests,
      history: tokensIn(sent) - digests,
      limit,
    },
  };
}

function send({ request, digest, budget }: Prepared, options: StepOptions): Promise<ReplyEvent> {
  options.signal.throwIfAborted();
  options.thread.append(digest);
  return exchange(request, { budget }, options);
}

/** Makes room, with a summary if the model gives one. False if there was nothing to take out. */
async function trim(why: TrimEvent['why'], budget: Budget, options: StepOptions): Promise<boolean> {
  const { window, thread, targets, settings, signal } = options;
  // Measuring a long thread and planning its trim would together be one long task.
  await giveWay();
  signal.throwIfAborted();
  const { limit, instructions, tools } = budget;
  const { entries, updates } = window.sync();
  // A message that cannot fit even alone must not cost the thread its history.
  if (instructions + tools + (questionIn(entries)?.with(undefined).tokens ?? 0) > limit) return false;

  const length = Math.min(SUMMARY_TOKENS, Math.floor(limit / 10));
  const room = digestBudget(limit);
  const full = makeDigest(targets.list(), { shown: new ShownPage(), budget: room, focus: focusOf(entries) });
  const digest = tokensOf(full.digest);
  const reserved = instructions + tools + length + digest + tokensOf(updatesWithin(updates, room));
  const plan = planTrim(entries, { tokens: limit - reserved, digest, messages: settings.maxMessages ?? Infinity });
  const dropped = droppedBy(entries, plan.from);
  // With nothing to drop, a trim still cuts results and the first message, and sheds old digests.
  if (!dropped.length && (why === 'messages' || entries.length < 2)) return false;

  const summary = await summarise({ dropped, earlier: summaryIn(entries), limit, length }, options);
  signal.throwIfAborted();
  thread.append({ type: 'trim', why, ...plan, dropped: dropped.length, summary });
  return true;
}
