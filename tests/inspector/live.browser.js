import { expect } from 'chai';
import { Thread } from '../../src/agent/thread.ts';
import { addLine, cartCall } from '../support/cart.js';
import { box, deferred, mountPanel, nextFrame, onCleanUp, until } from '../support/panel.js';
import { mountCart, mountInspector, mountLive, SAMPLE } from './support.js';

const SELECTED = '[role=option][aria-selected=true]';

describe('the inspector, beside a panel', () => {
  it("shows the latest request's messages at once, and a call's input, result and raw JSON in one click", async () => {
    const { panel, chat, texts, click, shows } = await mountLive({ turns: [{ calls: [addLine('tea')] }, 'Added.'] });
    await shows('Waiting for the first message');
    await panel.send('Add tea');
    await shows('2 new since the last request');
    expect(texts('.role')).to.deep.equal(['system', 'user', 'assistant', 'tool']);

    await click('summary', 'add({product: "tea", quantity: 1})');
    await shows('quantity: 1', '[open] [role=tree]');
    await click('summary', 'tool done');
    await shows('status: "done"', '[open] [role=tree]');
    expect(texts('[open] pre').map((raw) => JSON.parse(raw))).to.deep.equal(chat.model.requests[1].messages.slice(2));
  });

  it('follows a run as it goes, through an approval', async () => {
    const reply = deferred();
    const { panel, chat, shows, click } = await mountLive({ turns: [() => reply.promise, 'Emptied.'] });
    const sent = panel.send('Empty it');
    await shows('running', '.is-step');
    reply.resolve({ calls: [cartCall('clear')] });
    await shows('needs approval', '.is-call');
    await chat.click('Approve');
    await sent;
    await click('[role=option]', 'clear');
    await shows('approved by the user · “Empty the cart?”');
    await shows('Waiting for approval', '.timing');
  });

  it('stays on the row that the user picked, until told to follow again', async () => {
    const { panel, shows, click } = await mountLive({ turns: ['One', 'Two'] });
    await panel.send('First');
    await click('[role=option]', 'Step 1');
    await panel.send('Second');
    await shows('2 runs');
    await shows('2 messages', SELECTED);
    await click('button', 'Follow the latest');
    await shows('4 messages', SELECTED);
  });

  it("shows a provider's error and its raw body", async () => {
    const refusal = Response.json({ error: { message: 'Bad key.', code: 'invalid_api_key' } }, { status: 401 });
    const { panel, shows, click } = await mountLive({ turns: [refusal] });
    await panel.send('Hi');
    await shows('auth (401) Bad key.');
    await click('[role=tab]', 'Reply');
    await shows('invalid_api_key', '[role=tree]');
  });

  it('finds a panel that comes later, and follows it to another thread and to its successor', async () => {
    const { shows } = await mountInspector({ for: 'late' });
    await shows('No <agent-panel> on the page has the id "late"');
    const { panel } = await mountPanel({ id: 'late', turns: ['Hello'] });
    await panel.send('First thread');
    await shows('First thread');
    await panel.newThread([{ role: 'user', content: 'Second thread' }]);
    await shows('Second thread');
    panel.remove();
    await mountPanel({ id: 'late' });
    await shows('Waiting for the first message');
  });

  it('finds a panel that is defined later, and lets go of its thread when removed', async () => {
    const panel = box().appendChild(document.createElement('late-panel'));
    const { inspector, shows } = await mountInspector({ panel });
    const thread = new Thread();
    let listeners = 0;
    const { subscribe } = thread;
    thread.subscribe = (listener) => {
      const stop = subscribe.call(thread, listener);
      listeners++;
      return () => (listeners--, stop());
    };
    customElements.define(
      'late-panel',
      class extends HTMLElement {
        session = { events: thread.events, subscribe: thread.subscribe };
      },
    );
    await until(() => listeners === 1);
    thread.append({ type: 'node', name: 'plan' });
    await shows('node plan running');
    inspector.remove();
    await nextFrame();
    expect(listeners).to.equal(0);
  });

  it('copies a request with no credentials, by hand where the browser refuses', async () => {
    const headers = { authorization: 'Bearer sk-secret-one' };
    const { panel, chat, click, find } = await mountLive({ turns: ['Hi'], headers, endpoint: '/v1?key=sk-secret-two' });
    await panel.send('Hello');
    const copied = [];
    const give = (value) => Object.defineProperty(navigator, 'clipboard', { value, configurable: true });
    onCleanUp(() => delete navigator.clipboard);
    give({ writeText: async (text) => copied.push(text) });
    await click('button', 'Copy JSON');
    expect(JSON.parse(copied[0])).to.deep.equal(chat.model.requests[0]);
    give(undefined);
    document.execCommand = () => false;
    onCleanUp(() => delete document.execCommand);
    await click('button', 'Copy as curl');
    expect((await find('textarea')).value)
      .to.contain('/v1/chat/completions')
      .and.not.contain('sk-secret');
  });

  it("copies nothing that an export would hide: a secret input, or what the host's redact takes out", async () => {
    const tools = [{ name: 'signUp', description: 'Sign up.', run: () => ({ phone: '555-0100' }) }];
    const turns = [{ calls: [{ tool: 'signUp', input: { password: 'hunter2', phone: '555-0100' } }] }, 'Done.'];
    const redact = (text) => text.replaceAll('555-0100', '[phone]');
    const { panel, click, find } = await mountLive({ turns, tools, redact });
    await panel.send('Sign 555-0100 up with hunter2');
    const copied = [];
    Object.defineProperty(navigator, 'clipboard', {
      value: { writeText: async (text) => copied.push(text) },
      configurable: true,
    });
    onCleanUp(() => delete navigator.clipboard);
    await click('button', 'Copy JSON');
    await click('button', 'Copy as curl');
    await click('[role=option]', 'signUp');
    for (const button of (await find('.copy[aria-label^="Copy: "]')).getRootNode().querySelectorAll('.copy'))
      button.click();
    expect(copied.length).to.be.above(4);
    expect(copied.join())
      .to.contain('[secret]')
      .and.contain('[phone]')
      .and.not.match(/hunter2|555-0100/);
  });
});

describe('a request through a proxy', () => {
  it('says what the page cannot see, and which model the reply names', async () => {
    const chunk = { model: 'gpt-5', choices: [{ delta: { content: 'Hi.' }, finish_reason: 'stop' }] };
    const { panel, shows } = await mountLive({
      fetch: async () => new Response(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`),
    });
    await panel.send('Hello');
    await shows('The page cannot see that. The reply names the model gpt-5.');
  });
});

describe('the Ports tab', () => {
  it('shows state as it changes, and why an action is unavailable', async () => {
    const { cart, click, shows } = await mountLive();
    await click('[role=tab]', 'Ports');
    await click('summary', 'checkOut');
    await shows('The cart is empty.', '.note');
    cart.store.add('tea', 3);
    await shows('quantity: 3', '[role=tree]');
  });

  it('runs an action through the stages of a call, with no model', async () => {
    const { cart, chat, click, shows, type, find } = await mountLive();
    await click('[role=tab]', 'Ports');
    await click('summary', 'Add a product');
    expect(JSON.parse((await find('textarea')).value)).to.deep.equal({ product: '', quantity: 1 });
    for (const [input, answer] of [
      ['{product: tea}', 'not valid JSON'],
      ['{"product": "tea", "quantity": 0}', 'invalid_input'],
      ['{"product": "tea", "quantity": 2}', 'done'],
    ]) {
      await type('textarea', input);
      await click('button.primary', 'Run');
      await shows(answer, 'agent-inspector-form [role=status]');
    }
    expect([cart.store.lines, chat.model.requests]).to.deep.equal([[{ product: 'tea', quantity: 2 }], []]);
    await click('button', 'Open the call');
    await shows('inspector', 'dd');
    await shows('{"product":"tea","quantity":2}', 'ins');
  });

  it('says that an action waits for approval, and keeps its input at Escape', async () => {
    const { inspector, chat, root, click, shows, press } = await mountLive();
    inspector.closable = true;
    let closings = 0;
    inspector.addEventListener('agent-inspector-close', () => closings++);
    await click('[role=tab]', 'Ports');
    await click('summary', 'Empty the cart');
    await press('textarea', 'Escape');
    expect([closings, root.activeElement.id]).to.deep.equal([0, 'detail']);
    await click('button.primary', 'Run');
    await shows('needs approval', 'agent-inspector-form [role=status]');
    await chat.click('Decline');
    await shows('declined', 'agent-inspector-form [role=status]');
  });

  it('stays on the target that is being worked on when it leaves, and does not move to its successor', async () => {
    const { cart, click, shows, press } = await mountLive();
    await click('[role=tab]', 'Ports');
    await press('summary');
    cart.store.customer = 'Lin';
    await shows('new key', SELECTED);
  });

  it('says why a port left or was refused, and hints at what a model will miss', async () => {
    const { cart, click, shows } = await mountLive({
      change({ port }) {
        port.actions.clear.description = ' ';
        port.inspect = () => 'x'.repeat(20_000);
      },
    });
    await click('[role=tab]', 'Ports');
    await shows('"clear" has no useful description.');
    await shows('The state has 20,002 characters');
    cart.store.customer = 'Lin';
    await click('[role=option]', 'new key');
    await shows('Its key changed');

    const { error } = console;
    console.error = () => {};
    onCleanUp(() => (console.error = error));
    mountCart(({ port }) => delete port.actions.add.run);
    await click('[role=option]', 'refused');
    await shows('action "add" has no "run" function');
  });
});

describe('importing a trace', () => {
  it('runs nothing, offers no way to, and goes back to the live thread', async () => {
    const { cart, choose, click, shows, all } = await mountLive();
    await choose(new File([`\ufeff${SAMPLE.replaceAll('\n', '\r\n')}`], 'bug.json'));
    await shows('Trace bug.json');
    await shows('3 runs · 8 requests · 7 calls');
    await click('[role=tab]', 'Ports');
    await click('summary', 'Add a product');
    await shows('Input schema');
    expect([all('textarea'), cart.store.revision]).to.deep.equal([[], 0]);
    await click('button', 'Back to live');
    await shows('0 runs');
  });

  it('names what is wrong with a file, and keeps what was on show', async () => {
    const { choose, shows } = await mountInspector({ trace: SAMPLE });
    await choose(new File([SAMPLE.slice(0, 5000)], 'cut.json'));
    await shows('cut.json: The trace is cut short', '[role=alert]');
    await choose({ name: 'huge.json', size: 800_000_000 });
    await shows('800 MB, and the limit is 530 MB', '[role=alert]');
    await shows('3 runs');
  });
});
