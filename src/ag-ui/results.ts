// AG-UI's tool results have no status. These are the ways in which servers say that a call failed.
import { endEvent, outcomeOf } from '../agent/call-records.js';
import type { Thread } from '../agent/thread.js';
import { answered, failed, type Outcome } from '../calls/receipt.js';
import { isObject, messageOf, parseJson } from '../util/json.js';
import { snapshot } from '../util/snapshot.js';
import { extensionOf } from './extension.js';
import { recordFor } from './known-calls.js';
import { textOf, type AgUiMessage } from './wire.js';

/** How a call ended, by what its result says. A result that reports no failure does not prove a success. */
function outcomeOfResult({ content, error, encryptedValue = '' }: AgUiMessage): Outcome {
  const text = textOf(content);
  const result = parseJson(text);
  // Pydantic AI sends this after each result that is not a success.
  const { pydantic_ai: pydantic } = Object(parseJson(encryptedValue));
  // LangGraph's adapter puts only the word "error" in that field.
  if (error || pydantic?.outcome) return failed((error !== 'error' && error) || text);
  // Mastra's shape for a tool that threw or was given invalid input, and that of MCP.
  if (isObject(result) && ((result.error && typeof result.error !== 'number') || result.isError === true)) {
    const reason = typeof result.error === 'boolean' ? result.message : result.error;
    return failed(reason ? messageOf(reason) : text);
  }
  return answered(snapshot(result === undefined ? text : result));
}

/** Ends a server's call as its result says, or corrects an end that said less. */
export function recordResult(thread: Thread, result: AgUiMessage): void {
  const record = recordFor(thread, result.toolCallId)!;
  const told = extensionOf(result.metadata)?.outcome;
  const outcome = told ?? outcomeOfResult(result);
  const known = outcomeOf(record)?.receipt.status;
  // The text that reports a declined call must not turn it into an answered or a failed one.
  const isNews = known !== outcome.receipt.status && (told || !known || known === 'unknown' || known === 'answered');
  if (isNews) thread.append(endEvent(record, outcome));
}
