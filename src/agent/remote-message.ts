// An AG-UI server's messages, as the log stores them.

export type ContentPart =
  | { type: 'text'; text: string }
  | { type: 'image'; source: { type: 'data'; value: string; mimeType: string } | { type: 'url'; value: string } };

export interface AgUiCall {
  id: string;
  type: 'function';
  function: { name: string; arguments: string };
  encryptedValue?: string;
}

export interface AgUiMessage {
  id: string;
  role: string;
  content?: string | ContentPart[];
  toolCalls?: AgUiCall[];
  toolCallId?: string;
  error?: string;
  encryptedValue?: string;
}
