// A loop on a server answers a simulated write with `staged`. The real receipt comes later, among a digest's updates.
import { parseJson, type Outcome, type Update } from './page.js';
import type { Message } from './request.js';

const outcomeIn = ({ role, content }: Message): Outcome & { page?: { updates?: Update[] } } =>
  role === 'tool' ? parseJson(content) : {};

/** Each call that these messages show as staged, with the last that they say of it since. */
export function stagedIn(messages: Message[]): Map<string, Update | undefined> {
  const updates = messages.flatMap((message) => outcomeIn(message).page?.updates ?? []);
  const staged = messages.filter((message) => outcomeIn(message).receipt?.status === 'staged');
  return new Map(staged.map(({ tool_call_id: id }) => [id!, updates.findLast(({ call }) => call === id)]));
}

/** Whether an update says that a staged call is on the page. */
export const confirms = ({ event, receipt }: Update): boolean => event === 'ended' && receipt.status === 'done';
