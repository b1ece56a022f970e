import type { Fault } from '../models/model.js';

export const MESSAGE_LIMIT = 100_000;

/** Why a user's message cannot be sent, if it cannot. */
export function messageFault(text: string, attached: readonly unknown[] = []): Fault | undefined {
  if (!text.trim() && !attached.length) return { kind: 'bad_request', message: 'The message is empty.' };
  if (text.length <= MESSAGE_LIMIT) return;
  return {
    kind: 'message_too_long',
    message: `The message has ${text.length} characters; the limit is ${MESSAGE_LIMIT}.`,
  };
}
