// Counts prompts in the o200k_base encoding. Providers add a few tokens of their own around each message.
import { encode } from 'gpt-tokenizer/encoding/o200k_base';

function messageText({ role, content, tool_calls = [] }) {
  const text = Array.isArray(content) ? content.map((part) => part.text).join('\n') : content;
  const calls = tool_calls.map((call) => `${call.function.name} ${call.function.arguments}`);
  return [role, text, ...calls].filter(Boolean).join('\n');
}

/** A Chat Completions request as one text: its tools as JSON, then its messages. */
export const promptOf = ({ tools, messages }) => [JSON.stringify(tools), ...messages.map(messageText)].join('\n\n');

/** For each prompt, its tokens, and how many of them are in the prefix that it shares with the prompt before it. */
export function countTokens(prompts) {
  const encoded = prompts.map((prompt) => encode(prompt));
  return encoded.map((tokens, index) => {
    const firstNew = tokens.findIndex((token, position) => token !== encoded[index - 1]?.[position]);
    return { total: tokens.length, cached: firstNew < 0 ? tokens.length : firstNew };
  });
}
