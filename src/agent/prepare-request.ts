// Builds one request from the window and the page, and changes neither.
import type { ModelRequest } from '../models/model.js';
import type { Tool } from '../port/types.js';
import type { Receipt } from '../calls/receipt.js';
import { DIGEST_TOKENS, makeDigest } from '../targets/digest.js';
import { listedTargets } from '../targets/digest-plan.js';
import type { Targets } from '../targets/target.js';
import { stamp, type JsonObject } from '../util/json.js';
import { estimateTokens, tokensOf } from '../util/tokens.js';
import type * as ActionTools from './action-tools.js';
import type { ContextWindow } from './context-window.js';
import type { Budget, DigestEvent, LeftOut, ModelCall } from './events.js';
import { withHints } from './hints.js';
import { systemPrompt, toolDefinitions } from './prompt.js';
import { pageWithout } from './refusals.js';
import type { Thread } from './thread.js';
import { userContextOf, type UserContext } from './user-context.js';
import { alternating, tokensIn, uncertainTokensIn, type Entry } from './window-entry.js';

/** The functions of actions may take this many times the digest's room, and at most a third of the window. */
const ACTION_TOOL_ROOM = 4;

export interface PromptSettings {
  instructions?: string;
  /** The names of the sentences in `hints.ts` that apply. */
  hints?: readonly string[];
  tools?: readonly Tool[];
  contextTokens?: number;
  /** Messages in one request, the system message aside. */
  maxMessages?: number;
  actionTools?: boolean;
  /** Default: from this machine's clock, zone and language. False where the user's are not known. */
  userContext?: UserContext | false;
}

export interface RequestSources {
  thread: Thread;
  window: ContextWindow;
  targets: Targets;
  settings: PromptSettings;
  /** Loaded only where the settings ask for it. */
  actionTools?: typeof ActionTools;
  /** What to leave out, to find what the provider refuses. */
  leftOut?: LeftOut;
}

export interface PreparedRequest {
  request: ModelRequest;
  digest: DigestEvent;
  budget: Budget;
  /** Gives a call of the reply the form in which it is logged and run. */
  readCall(call: ModelCall): ModelCall;
}

export const digestBudget = (limit: number): number => Math.min(DIGEST_TOKENS, Math.floor(limit / 3));

export const questionIn = (entries: readonly Entry[]): Entry | undefined =>
  entries.findLast(({ source }) => source.role === 'user');

export function focusOf(entries: readonly Entry[]): string {
  const source = questionIn(entries)?.source;
  return source?.role === 'user' ? source.text : '';
}

/** Late ends and undos within `tokens`: whole if they fit, otherwise their statuses, and the rest in the next request. */
export function updatesWithin(updates: readonly JsonObject[], tokens: number): JsonObject[] {
  if (tokensOf(updates) <= tokens) return [...updates];
  const brief = updates.map((update) => ({ ...update, receipt: { status: (update.receipt as Receipt).status } }));
  return brief.filter((update, index) => (tokens -= tokensOf(update)) >= 0 || index === 0);
}

export function prepareRequest(limit: number, options: RequestSources, room = digestBudget(limit)): PreparedRequest {
  const { thread, window, settings, leftOut } = options;
  const { shown, entries } = window.sync();
  const all = options.targets.list();
  const plan = { budget: room, focus: focusOf(entries) };
  const plainTools = toolDefinitions(settings.tools ?? []);
  const actionTools =
    options.actionTools?.chooseActionTools({
      listed: listedTargets(all, plan),
      all,
      previous: window.actionTools,
      taken: plainTools.map(({ name }) => name),
      tokens: Math.min(limit / 3, room * ACTION_TOOL_ROOM),
    }) ?? [];
  const { digest, shownTargets } = makeDigest(all, { ...plan, shown, actionTools });
  const updates = updatesWithin(window.updates, room);
  const last = entries.at(-1);
  const user = last?.source.role === 'user' && (settings.userContext ?? userContextOf(thread));
  const page = pageWithout({ ...digest, ...(updates.length > 0 && { updates }), ...(user && { user }) }, leftOut);

  const sent = alternating(window.withDigest({ page, leftOut }));
  const system = systemPrompt(withHints(settings.instructions, settings.hints), settings.actionTools);
  const tools = [...plainTools, ...actionTools.map((tool) => options.actionTools!.definitionOf(tool))];
  const digests = sent.reduce((sum, entry) => sum + (entry.page ? tokensOf(entry.page) : 0), 0);
  return {
    request: { system, tools, messages: sent.map(({ message }) => message) },
    digest: {
      type: 'digest',
      page,
      shownTargets,
      ...(leftOut && { leftOut }),
      ...(stamp(actionTools) !== stamp(window.actionTools) && { actionTools }),
    },
    readCall: (call) => options.actionTools?.toStoreCall(call, actionTools, shown.with(shownTargets).targets) ?? call,
    budget: {
      instructions: estimateTokens(system),
      tools: tokensOf(tools),
      digest: digests,
      history: tokensIn(sent) - digests,
      uncertain: uncertainTokensIn(sent) || undefined,
      limit,
    },
  };
}
