// A model that knows only what its request tells it, and writes the calls that the case says.
const LONG_NUMBER = '2512292042121000001';

/** The targets that a request's text shows, newest first, and the number of edits that it last shows of each record. */
function pageIn(text) {
  const targets = [...text.matchAll(/"id":"([^"]+)","name":"(\w+)","title":"([^"]+)"/g)];
  const versions = [...text.matchAll(/"version":"([^"#]+)#(\d+)"/g)];
  return {
    targets: targets.reverse().map(([, id, name, instance]) => ({ id, name, instance })),
    editsShown: new Map(versions.map(([, record, edits]) => [record, Number(edits)])),
  };
}

export function fakeModel(replies, referee) {
  const script = [...replies];

  function writeCall(plan, { targets, editsShown }, earlier) {
    const { mistake, row } = plan;
    const target = targets[plan.target % targets.length] ?? { id: 'doc-none', name: 'doc' };
    const isTable = target.name.endsWith('table');
    const action = (isTable ? { look: 'turn' } : { turn: 'rename' })[plan.action] ?? plan.action;
    const byName = mistake === 'name-for-id';
    const instances = (byName ? targets : [target]).map(({ instance }) => instance);
    const { serial } = referee.written({ ...plan, action, instances, editsShown }, earlier);

    const input = {
      serial,
      ...(/rename|erase|flag/.test(action) && { id: row }),
      ...(/rename|add/.test(action) && { name: `by ${serial}` }),
      ...{ 'bad-input': { name: 7 }, placeholder: { name: '[secret]' }, 'long-number': { id: LONG_NUMBER } }[mistake],
    };
    const isTool = action === 'submit';
    const args = isTool ? input : { op: 'invoke', target: byName ? target.name : target.id, action, input };
    const text = JSON.stringify(args).replace(`"${LONG_NUMBER}"`, LONG_NUMBER);
    const name = isTool ? 'submit' : 'frontend_store';
    return { id: serial, name, arguments: mistake === 'broken-json' ? text.slice(0, -1) : text };
  }

  return {
    /** The next reply to `messages`, and to the `context` that comes after them. */
    answer(messages, context = '') {
      const { fault = 'none', words = 1, delay = 10, calls: plans = [] } = script.shift() ?? {};
      const text = messages.map(({ content }) => content).join('') + context;
      referee.requested(messages, text);
      if (/network|server|refusal|overflow/.test(fault)) return { fault };

      const page = plans.length && pageIn(text);
      const written = [];
      const calls = plans.map((plan) => writeCall(plan, page, written));
      if (fault === 'cut-stream' || fault === 'silence') for (const call of written) call.unfinished = true;
      if (fault === 'length' && calls.length) {
        calls.at(-1).arguments = calls.at(-1).arguments.slice(0, -1);
        written.at(-1).unfinished = true;
      }
      return { fault, delay, text: '好的'.repeat(words), calls };
    },
    behave: () => void script.splice(0),
  };
}
