import { expect } from 'chai';
import { counter, mountPanel, until, wordsOf } from '../support/panel.js';

const RUN = { threadId: 't', runId: 'r' };
const stream = (events) =>
  new Response(
    [{ type: 'RUN_STARTED', ...RUN }, ...events].map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''),
  );
const call = (toolCallId, toolCallName, args) => ({
  type: 'TOOL_CALL_CHUNK',
  toolCallId,
  toolCallName,
  delta: JSON.stringify(args),
});

/** A server that runs a tool of its own, then hands over a batch that sets the counter to 1 and to 2. */
async function server(_, { body }) {
  const { targets, reports } = JSON.parse(body).forwardedProps.agentPanel;
  const finish = (agentPanel) => ({ type: 'RUN_FINISHED', ...RUN, metadata: { agentPanel } });
  if (reports.length) return stream([{ type: 'TEXT_MESSAGE_CHUNK', messageId: 'm', delta: 'All set.' }, finish({})]);
  const [{ id, name, revision }] = targets;
  return stream([
    call('s', 'lookUpLimit', {}),
    { type: 'TOOL_CALL_RESULT', messageId: 'r', toolCallId: 's', content: '2' },
    ...[1, 2].map((value) =>
      call(`c${value}`, 'frontend_store', { op: 'invoke', target: id, action: 'set', input: { value } }),
    ),
    finish({ batch: {}, basis: { reply: 'c1', targets: [[id, { name, revision }]] } }),
  ]);
}

describe('a batch from a server', () => {
  it('has one approval card that lists its operations, and one undo', async () => {
    const { store } = counter({ confirm: ({ value }) => value === 2 && 'Really two?' });
    const { panel, all, find, click, buttons, statuses } = await mountPanel({ api: 'ag-ui', fetch: server });
    const result = panel.send('Count');
    expect(wordsOf(await find('.approval p'))).to.equal('Apply these 2 changes together?');
    expect(all('.approval li').map(wordsOf)).to.deep.equal([
      'Set value · Blue counter Value 1',
      'Set value · Blue counter Really two? Value 2',
    ]);
    expect(wordsOf(all('.card-title').at(-1))).to.equal('2 changes');
    expect([statuses(), store.runs]).to.deep.equal([['answered', 'approval'], 0]);

    await click('Approve');
    expect(await result).to.deep.equal({ status: 'done', text: 'All set.' });
    await until(() => buttons('Undo').some(({ disabled }) => !disabled));
    expect([statuses(), store.value]).to.deep.equal([['answered', 'done', 'done'], 2]);
    expect(buttons('Undo').map(wordsOf)).to.deep.equal(['Undo 2 changes']);

    await click('Undo');
    await until(() => statuses().join() === 'answered,undone,undone');
    expect(store.value).to.equal(0);
  });
});
