// What an AG-UI server has sent, as the log stores it.
import type { AssistantMessage, ContentPart, Interrupt, ToolMessage } from '@ag-ui/core';

/** The fields of every role in one type, since the log keeps a message of any role as it came. */
export interface AgUiMessage
  extends Omit<AssistantMessage, 'role' | 'content'>, Partial<Pick<ToolMessage, 'toolCallId' | 'error'>> {
  role: string;
  content?: string | ContentPart[];
}

/** The name of the call that stands for a server's question about no call. */
export const SERVER_QUESTION = 'server_question';

/** A question that a server waits on. An interrupt that asks about several calls is stored once for each. */
export interface StoredInterrupt extends Partial<Interrupt> {
  id: string;
  /** The call whose approval answers it. */
  call: string;
  /** Format 1 has this in place of a `responseSchema` of `{type: 'boolean'}`. */
  bare?: boolean;
}
