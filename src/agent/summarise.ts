import { estimateTokens, fitTokens } from '../util/tokens.js';
import { exchange, type ExchangeOptions } from './exchange.js';
import { pageData, SUMMARY_PROMPT } from './prompt.js';
import type { Entry } from './window-entry.js';

const MESSAGE_TOKENS = 600;

export interface SummaryRequest {
  dropped: readonly Entry[];
  /** The summary that the new one replaces. */
  earlier?: string;
  /** Tokens for the request, and for the summary. */
  limit: number;
  length: number;
}

function lineOf(entry: Entry, tokens: number): object {
  // Late ends and undos change what a receipt said, so they stay; old digests do not.
  const { message } = entry.with(undefined);
  const calls = message.role === 'assistant' ? message.calls : [];
  return {
    role: message.role,
    time: entry.page?.user?.time,
    text: fitTokens(message.text, tokens),
    calls: calls.length
      ? calls.map((call) => fitTokens(`${call.name} ${call.arguments}`, tokens / calls.length))
      : undefined,
    updates: entry.page?.updates,
  };
}

/** Has the model sum up the newest of `dropped` that fit in one request. Undefined if it fails or says nothing. */
export async function summarise(
  { dropped, earlier, limit, length }: SummaryRequest,
  options: ExchangeOptions,
): Promise<string | undefined> {
  const instructions = estimateTokens(SUMMARY_PROMPT);
  let room = (limit - instructions - estimateTokens(earlier ?? '')) * 0.8;
  const share = Math.min(MESSAGE_TOKENS, room / 4);
  const messages: object[] = [];
  for (const entry of dropped.toReversed()) {
    const line = lineOf(entry, share);
    if ((room -= estimateTokens(pageData(line))) < 0) break;
    messages.unshift(line);
  }
  if (!messages.length) return;

  const text = pageData({ earlierSummary: earlier, messagesLeftOut: dropped.length - messages.length, messages });
  const budget = { instructions, tools: 0, digest: 0, history: estimateTokens(text), limit };
  const request = { system: SUMMARY_PROMPT, messages: [{ role: 'user' as const, text }], tools: [] };
  const reply = await exchange(request, { budget, summary: true }, options);
  if (reply.kind === 'text') return fitTokens(reply.text.trim(), length) as string;
}
