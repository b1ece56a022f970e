// AG-UI's tool results have no status. These are the ways in which servers say that a call failed.
import { answered, failed, type Outcome } from '../calls/receipt.js';
import { isObject, messageOf, parseJson } from '../util/json.js';
import { snapshot } from '../util/snapshot.js';
import { textOf, type AgUiMessage } from './wire.js';

/** How a call ended, by what its result says. A result that reports no failure does not prove a success. */
export function outcomeOfResult({ content, error, encryptedValue = '' }: AgUiMessage): Outcome {
  const text = textOf(content);
  const result = parseJson(text);
  // Pydantic AI sends this after each result that is not a success.
  const { pydantic_ai: pydantic } = Object(parseJson(encryptedValue));
  // LangGraph's adapter puts only the word "error" in that field.
  if (error || pydantic?.outcome) return failed((error !== 'error' && error) || text);
  // Mastra's shape for a tool that threw or was given invalid input, and that of MCP.
  if (isObject(result) && (result.error || result.isError === true)) {
    const reason = typeof result.error === 'boolean' ? result.message : result.error;
    return failed(reason ? messageOf(reason) : text);
  }
  return answered(snapshot(result === undefined ? text : result));
}
