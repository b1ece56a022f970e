import { expect } from 'chai';
import { createSession } from '../../src/session/index.ts';
import { callPort } from '../../src/testing/index.ts';
import { box } from '../support/panel.js';

/** A page that announces a port as the protocol says, on an element or on its document. */
const pageWith = (name, on = 'document.body') => `<body><script>
  const rows = new Map([['a', 1]]);
  const port = { name: '${name}', description: 'In a frame.', inspect: () => ({ rows }), actions: {
    add: { description: 'Add.', run: () => void rows.set('b', 2) },
    fail: { description: 'Fail.', run: () => new Response('No room', { status: 409 }) },
  } };
  const detail = { version: 1, port, element: ${on} === document ? undefined : ${on} };
  document.addEventListener('agent-port-discover', () => ${on}.dispatchEvent(new CustomEvent('agent-port-register', { bubbles: true, detail })));
</script>`;

function load(frame, html) {
  frame.srcdoc = html;
  return new Promise((resolve) => frame.addEventListener('load', () => resolve(frame), { once: true }));
}

function frameIn(parent, html, fields) {
  const frame = Object.assign(parent.ownerDocument.createElement('iframe'), fields);
  const loaded = load(frame, html);
  parent.append(frame);
  return loaded;
}

const namesOf = (session = createSession()) =>
  session.page.targets
    .list()
    .map(({ port }) => port.name)
    .sort();

describe('ports in frames', () => {
  it('are found at any depth, and not in another origin', async () => {
    const outer = await frameIn(box(), pageWith('outer'));
    await frameIn(outer.contentDocument.body, pageWith('inner', 'document'));
    await frameIn(box(), pageWith('foreign'), { sandbox: 'allow-scripts' });
    expect(namesOf()).to.deep.equal(['inner', 'outer']);
  });

  it('are found in shadow roots', async () => {
    const outer = await frameIn(box().attachShadow({ mode: 'open' }), pageWith('outer'));
    await frameIn(outer.contentDocument.body.attachShadow({ mode: 'open' }), pageWith('inner'));
    expect(namesOf()).to.deep.equal(['inner', 'outer']);
  });

  it("are read and called like the page's own, though their classes are another window's", async () => {
    await frameIn(box(), pageWith('tab'));
    const { receipt, state } = await callPort('tab', 'add');
    expect([receipt.status, state.rows.flat()]).to.deep.equal(['done', ['a', 1, 'b', 2]]);
    expect(await callPort('tab', 'fail')).to.nested.include({ 'receipt.status': 'failed' });
  });

  for (const on of ['document.body', 'document']) {
    it(`leave with their frame's page, or with a frame around it: on ${on}`, async () => {
      const { targets } = createSession().page;
      const outer = await frameIn(box(), '<body>');
      const inner = await frameIn(outer.contentDocument.body, pageWith('tab', on));
      const [first] = targets.list();
      await load(inner, pageWith('tab', on));
      expect(targets.get(first.id)).to.equal(undefined);
      const [second, ...others] = targets.list();
      expect([second.id === first.id, others]).to.deep.equal([false, []]);
      outer.remove();
      expect(targets.get(second.id)).to.equal(undefined);
    });

    it(`are within a scope that holds their frame: on ${on}`, async () => {
      await frameIn(Object.assign(box(), { id: 'active' }), pageWith('inside', on));
      await frameIn(box(), pageWith('outside', on));
      expect(namesOf(createSession({ scope: '#active' }))).to.deep.equal(['inside']);
    });
  }
});
