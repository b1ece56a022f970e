// A strict provider whose model knows only what the request tells it.
import { violations } from '../../support/strict-provider.js';
import { sleep } from './clock.js';

const encoder = new TextEncoder();
const chunk = (delta, finish_reason) => ({ choices: [{ delta, finish_reason }] });

/** As much of a `Response` as the transport reads: real streams would take most of the time. */
function respond(events, { status = 200, end = 'close' } = {}) {
  const parts = events.map((event) => encoder.encode(`data: ${JSON.stringify(event)}\n\n`));
  const read = async () => {
    await (!parts.length && end === 'hang' ? new Promise(() => {}) : sleep(5));
    return { value: parts.shift() };
  };
  const body = { getReader: () => ({ read, cancel: async () => {} }) };
  return { status, ok: status === 200, headers: new Map([['content-type', 'text/event-stream']]), body };
}

const refusal = (status, message, code) => respond([{ error: { message, code } }], { status });

/** The targets that a request shows, newest first, and the last revision that it shows of each instance. */
function pageIn({ messages }) {
  const text = messages.map(({ content }) => content).join('');
  const targets = [...text.matchAll(/"id":"([^"]+)","name":"(\w+)","title":"([^"]+)"/g)];
  const revisions = [...text.matchAll(/"instance":"([^"]+)","revision":(\d+)/g)];
  return {
    targets: targets.reverse().map(([, id, name, instance]) => ({ id, name, instance })),
    revisions: new Map(revisions.map(([, instance, revision]) => [instance, Number(revision)])),
  };
}

export function fakeProvider({ replies, summaries }, referee) {
  const script = [...replies];

  function writeCall(plan, index, { targets, revisions }, earlier) {
    const target = targets[plan.target % targets.length] ?? { id: 'doc-none', name: 'doc' };
    const byName = plan.mistake === 'name-for-id';
    const instances = (byName ? targets : [target]).map(({ instance }) => instance);
    const { serial } = referee.written({ ...plan, instances, revisions }, earlier);
    const input = { serial, does: plan.mistake === 'bad-input' ? 7 : plan.does };
    const isTool = plan.action === 'submit';
    const args = isTool
      ? input
      : { op: 'invoke', target: byName ? target.name : target.id, action: plan.action, input };
    const text = JSON.stringify(args).slice(0, plan.mistake === 'broken-json' ? -1 : undefined);
    return { index, id: serial, function: { name: isTool ? 'submit' : 'frontend_store', arguments: text } };
  }

  async function fetch(_, { body }) {
    const request = JSON.parse(body);
    for (const violation of violations(request)) referee.fail(`A strict provider refuses the request: ${violation}`);
    for (const { role, tool_call_id, content } of request.messages) {
      if (role === 'tool') referee.told(tool_call_id, JSON.parse(content).receipt.status);
    }
    if (!request.tools) return summaries ? respond([chunk({ content: 'A summary.' }, 'stop')]) : refusal(400, 'No.');

    const { fault, words, calls } = script.shift() ?? { words: 1, calls: [] };
    if (fault === 'network') throw new TypeError('Failed to fetch');
    if (fault === 'server') return refusal(503, 'Overloaded.');
    if (fault === 'refusal') return refusal(400, 'Refused.');
    if (fault === 'overflow') return refusal(400, 'Over the maximum context length.', 'context_length_exceeded');

    const page = pageIn(request);
    const earlier = [];
    const tool_calls = calls.map((plan, index) => writeCall(plan, index, page, earlier));
    const said = chunk({ content: '好的'.repeat(words), tool_calls });
    if (fault === 'cut-stream' || fault === 'silence') {
      for (const call of earlier) call.unfinished = true;
      return respond([said], { end: fault === 'silence' ? 'hang' : 'close' });
    }
    if (fault === 'length' && calls.length) {
      const last = tool_calls.at(-1).function;
      last.arguments = last.arguments.slice(0, -1);
      earlier.at(-1).unfinished = true;
    }
    return respond([said, chunk({}, fault === 'length' ? 'length' : 'stop')]);
  }

  return { fetch, behave: () => void script.splice(0) };
}
