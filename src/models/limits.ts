import { fail } from './faults.js';

export const MAX_REPLY_BYTES = 2 * 2 ** 20;
const MAX_CALLS = 64;

export function failTooLarge(): never {
  fail('reply_too_large', 'The reply is larger than the limit of 2 MB.');
}

/** Counts what one reply holds, not its framing, and fails it past the limit. The meter returns the text it is given. */
export function replyMeter(): (text: string) => string {
  const encoder = new TextEncoder();
  let bytes = 0;
  return (text) => {
    if (text && (bytes += encoder.encode(text).length) > MAX_REPLY_BYTES) failTooLarge();
    return text;
  };
}

export function checkCallCount(count: number): void {
  if (count > MAX_CALLS) fail('reply_too_large', `The reply has more than the limit of ${MAX_CALLS} calls.`);
}
