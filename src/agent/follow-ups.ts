// The model writes its suggested next messages at the end of its reply, so they cost no request of their own.
import { parseJson } from '../util/json.js';

const OPEN = '<follow_ups>';
const CLOSE = '</follow_ups>';
/** Characters at the end of a reply in which the list is looked for. */
const TAIL = 1000;
const MOST = 3;

/** Separates a reply's words from the list at its end. While the reply is `streaming`, half a tag is held back too. */
export function splitFollowUps(reply: string, streaming = false): { text: string; followUps: string[] } {
  const tail = reply.slice(-TAIL);
  const start = tail.lastIndexOf(streaming && !tail.includes(OPEN) ? '<' : OPEN);
  const block = start < 0 ? '' : tail.slice(start).trimEnd();
  const before = reply.slice(0, reply.length - tail.length + start);
  // A tag that is never closed is the list only at the start of a line. Elsewhere, the reply is talking about it.
  const isCutOff = !block.includes(CLOSE) && (streaming || before.endsWith('\n'));
  const isList = block.startsWith(OPEN) ? block.endsWith(CLOSE) || isCutOff : block && OPEN.startsWith(block);
  if (!isList) return { text: reply, followUps: [] };
  const list = block.endsWith(CLOSE) ? block.slice(OPEN.length, -CLOSE.length) : '';
  const array = parseJson(list);
  const lines = Array.isArray(array) ? array.map(String) : list.split('\n');
  const messages = lines.map((line) => line.trim().replace(/^([-*•]|\d[.)]) +/, ''));
  return { text: before.trimEnd(), followUps: [...new Set(messages.filter(Boolean))].slice(0, MOST) };
}
