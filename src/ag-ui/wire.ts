// A user's message as AG-UI content, and back.
import type { ContentPart, RunAgentInput, ToolCall } from '@ag-ui/core';
import type { AgUiMessage } from '../agent/remote-message.js';

export { contentToText as textOf } from '@ag-ui/core';
export type { AgUiMessage, ToolCall as AgUiCall };

export interface RunInput extends Omit<RunAgentInput, 'messages'> {
  messages: AgUiMessage[];
}

/** A user's words and images, which are data URLs, as a message's content. */
export function contentOf(text: string, images: readonly string[] = []): AgUiMessage['content'] {
  const parts = images.map((url): ContentPart => {
    const [head, mimeType] = /^data:([^;,]+);base64,/.exec(url) ?? [];
    const source = head && mimeType && ({ type: 'data', mimeType, value: url.slice(head.length) } as const);
    return { type: 'image', source: source || { type: 'url', value: url } };
  });
  return parts.length ? [...(text ? [{ type: 'text', text } as const] : []), ...parts] : text;
}

export const imagesOf = (content: AgUiMessage['content']): string[] =>
  (Array.isArray(content) ? content : []).flatMap((part) => {
    if (part.type !== 'image') return [];
    return part.source.type === 'data' ? `data:${part.source.mimeType};base64,${part.source.value}` : part.source.value;
  });
