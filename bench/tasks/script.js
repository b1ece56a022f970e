// What the scripts share. A step is a function of the request's text, so a script knows only what a model would.

/** The first group of the last match. Throws if the request does not show it. */
export function read(text, pattern) {
  const match = [...text.matchAll(new RegExp(pattern, 'g'))].at(-1);
  if (!match) throw new Error(`The request does not show ${pattern}.`);
  return match[1];
}

export const TESTER = { username: 'tester', email: 'tester@example.com', department: 'support' };

export const done = () => 'Done.';
export const reportFailure = (text) => `It was not saved. ${read(text, /(The disk of the server is full)/)}.`;

/** Several calls in one reply. */
export const together =
  (...steps) =>
  (text) =>
    steps.flatMap((step) => step(text));

/** A step's result as an assistant message: a text, or calls as `[name, args]`. */
export function messageOf(reply, requestNumber) {
  if (typeof reply === 'string') return { role: 'assistant', content: reply };
  const tool_calls = reply.map(([name, args], index) => ({
    id: `call_${requestNumber}_${index}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(args) },
  }));
  return { role: 'assistant', content: null, tool_calls };
}
