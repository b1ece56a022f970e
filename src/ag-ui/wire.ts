// The parts of AG-UI 1.0 that the client and the server use.
import type { AgUiCall, AgUiMessage, ContentPart } from '../agent/remote-message.js';
import type { Json } from '../util/json.js';
import type { ToolDefinition } from '../models/model.js';

export type { AgUiCall, AgUiMessage };

export interface Interrupt {
  id: string;
  reason: string;
  message?: string;
  toolCallId?: string;
  responseSchema?: { type?: unknown };
  metadata?: unknown;
}

export interface Resume {
  interruptId: string;
  status: 'resolved' | 'cancelled';
  payload?: unknown;
}

export interface RunInput {
  threadId: string;
  runId: string;
  state: Json;
  messages: AgUiMessage[];
  tools: ToolDefinition[];
  context: { description: string; value: string }[];
  forwardedProps: object;
  resume?: Resume[];
}

export const textOf = (content: AgUiMessage['content']): string =>
  Array.isArray(content) ? content.map((part) => (part.type === 'text' ? part.text : '')).join('') : (content ?? '');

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
