import type { ModelMessage } from '../models/model.js';
import type { ReceiptEvent } from '../calls/call-events.js';
import { fit, MODEL_LIMIT } from '../util/fit.js';
import { asData, type Json, type JsonObject } from '../util/json.js';
import type { Receipt } from '../calls/receipt.js';
import { estimateTokens, tokensOf } from '../util/tokens.js';
import type { PageData } from './events.js';
import { NO_QUESTION, NO_REPLY, userText } from './prompt.js';
import { stateOrChanges } from './state-changes.js';

const MESSAGE_TOKENS = 4;
const IMAGE_TOKENS = 1100;

type Source =
  | Exclude<ModelMessage, { role: 'tool' }>
  | { role: 'tool'; callId: string; event: ReceiptEvent; limit?: number; lastSeen?(): Json | undefined };

export const receiptForModel = (receipt: Receipt, limit = MODEL_LIMIT): Receipt =>
  receipt.result === undefined ? receipt : { ...receipt, result: fit(receipt.result, limit) };

/** A call's tool message, as an object. With `lastSeen`, a large state is shown as what changed since that one. */
export function toolOutput(event: ReceiptEvent, limit = MODEL_LIMIT, lastSeen?: () => Json | undefined): JsonObject {
  const { subject, receipt } = event;
  const { state, ...rest } = event.data;
  const data = lastSeen && state !== undefined ? { ...stateOrChanges(state, lastSeen), ...rest } : event.data;
  const beside = Object.fromEntries(Object.entries(data).map(([key, value]) => [key, fit(value, limit)]));
  const isAnswer = (subject.op === 'list' || subject.op === 'inspect') && receipt.status === 'done';
  return isAnswer ? beside : { receipt: receiptForModel(receipt, limit), ...beside };
}

/** One message of the context window. It is written out and measured once, when first needed. */
export class Entry {
  #message?: ModelMessage;
  #tokens?: number;

  constructor(
    /** The index of its event in the log; for a tool message, of its reply. */
    readonly index: number,
    readonly source: Source,
    readonly page?: PageData,
  ) {}

  with(page: PageData | undefined, source = this.source): Entry {
    const isEmpty = Object.values(page ?? {}).every((value) => value === undefined);
    return new Entry(this.index, source, isEmpty ? undefined : page);
  }

  get message(): ModelMessage {
    return (this.#message ??= this.#write());
  }

  get tokens(): number {
    const { message } = this;
    return (this.#tokens ??=
      MESSAGE_TOKENS +
      estimateTokens(message.text) +
      (message.role === 'user' ? IMAGE_TOKENS * (message.images?.length ?? 0) : 0) +
      (message.role === 'assistant' && message.calls.length
        ? tokensOf([message.calls, message.providerState?.data])
        : 0));
  }

  #write(): ModelMessage {
    const { source, page } = this;
    if (source.role === 'assistant') return source;
    if (source.role === 'user') return { ...source, text: userText(source.text, page) };
    return {
      role: 'tool',
      callId: source.callId,
      text: asData({ ...toolOutput(source.event, source.limit, source.lastSeen), page }),
    };
  }
}

/** The entries in an order of roles that every provider accepts. */
export function alternating(entries: readonly Entry[]): Entry[] {
  const result: Entry[] = [];
  for (const entry of entries) {
    const { source, index } = entry;
    const last = result.at(-1)?.source;
    if (!last && source.role !== 'user') result.push(new Entry(index, { role: 'user', text: NO_QUESTION }));
    if (last && last.role !== 'assistant' && source.role === 'user') {
      result.push(new Entry(index, { role: 'assistant', text: NO_REPLY, calls: [] }));
    }
    if (last?.role === 'assistant' && source.role === 'assistant') {
      result[result.length - 1] = new Entry(index, { ...source, text: `${last.text}\n\n${source.text}`.trim() });
    } else result.push(entry);
  }
  return result;
}

export const tokensIn = (entries: readonly Entry[]): number => entries.reduce((sum, { tokens }) => sum + tokens, 0);

/** The part of `tokensIn` that a server may count at any size, or leave out: images and reasoning. */
export function uncertainTokensIn(entries: readonly Entry[]): number {
  return entries.reduce((sum, { source }) => {
    if (source.role === 'user') return sum + IMAGE_TOKENS * (source.images?.length ?? 0);
    const state = source.role === 'assistant' && source.calls.length && source.providerState?.data;
    // A reply with no reasoning still has a small state.
    return state && tokensOf(state) > 20 ? sum + tokensOf(state) : sum;
  }, 0);
}
