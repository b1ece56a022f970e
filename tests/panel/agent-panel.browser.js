import { expect } from 'chai';
import {
  box,
  counter,
  deferred,
  manualStream,
  mountPanel,
  onCleanUp,
  nextFrame,
  setTo,
  until,
  wordsOf,
} from '../support/panel.js';

const httpError = (status, message) => Response.json({ error: { message } }, { status });

describe('<agent-panel>', () => {
  it('streams a reply, and resolves send with it', async () => {
    const stream = manualStream();
    const { panel, shows } = await mountPanel({ turns: [{ text: stream.text }] });
    const sent = panel.send('Hi');
    await shows('Thinking…');
    stream.push('Hello ');
    await shows('Hello');
    stream.push('there.');
    stream.end();
    expect(await sent).to.deep.equal({ status: 'done', text: 'Hello there.' });
    expect(panel.messages).to.deep.equal([
      { role: 'user', content: 'Hi' },
      { role: 'assistant', content: 'Hello there.' },
    ]);
  });

  it('fires every event of the log as a DOM event that bubbles', async () => {
    counter();
    const parent = box();
    const { panel } = await mountPanel({
      parent,
      turns: [{ calls: [setTo(2)], usage: { input: 700, output: 9 } }, 'Done.'],
    });
    const heard = [];
    for (const type of ['request', 'reply', 'receipt', 'run-end']) {
      parent.addEventListener(`agent-${type}`, ({ detail }) => heard.push(detail));
    }
    await panel.send('Two');
    expect(heard.map(({ type }) => type)).to.deep.equal(['request', 'reply', 'receipt', 'request', 'reply', 'run-end']);
    expect(heard[0]).to.include({ step: 1, messages: 2, thread: panel.exportTrace().thread });
    expect(heard[1]).to.deep.include({ kind: 'calls', usage: { input: 700, output: 9 } });
    expect(heard[2]).to.deep.include({ input: { value: 2 }, receipt: { status: 'done' } });
    expect(heard[2].subject.name).to.equal('set');
    expect(heard[2].duration).to.be.a('number');
    expect(heard[3]).to.include({ step: 2, messages: 4 });

    heard[2].receipt.status = 'failed';
    expect(panel.exportTrace().events.find(({ type }) => type === 'receipt').receipt.status).to.equal('done');
  });

  it('names a missing endpoint, and goes on with Retry once it is set', async () => {
    const { panel, shows, click, model } = await mountPanel({ endpoint: undefined, turns: ['Here.'] });
    const { error } = await panel.send('Hi');
    expect([error.kind, error.message.startsWith('No endpoint')]).to.deep.equal(['no_endpoint', true]);
    await shows('Set the panel\'s "endpoint" attribute');
    panel.setAttribute('endpoint', ' /v1/ ');
    await click('Retry');
    await shows('Here.');
    expect(model.requests[0].messages.filter(({ role }) => role === 'user')).to.have.length(1);
  });

  for (const [attribute, value] of [
    ['max-steps', 'ten'],
    ['max-steps', '0'],
    ['temperature', 'warm'],
    ['context-tokens', '32k'],
    ['api', 'completions'],
    ['endpoint', 'api.example.com/v1'],
    ['endpoint', 'localhost:8787/v1'],
  ]) {
    it(`names the setting for ${attribute}="${value}"`, async () => {
      const { panel, model } = await mountPanel();
      panel.setAttribute(attribute, value);
      const { error } = await panel.send('Hi');
      expect(error.kind).to.equal('bad_setting');
      expect(error.message).to.include(`"${attribute}"`);
      expect(model.requests).to.be.empty;
    });
  }

  it('takes a URL as its endpoint, and null or a wrong kind of value as no setting', async () => {
    const { panel, model, shows } = await mountPanel({
      endpoint: new URL('/v1', location.href),
      fetch: null,
      suggestions: 'Hi',
      turns: ['Here.'],
    });
    await shows('How can I help?');
    const { fetch } = window;
    onCleanUp(() => (window.fetch = fetch));
    window.fetch = model.fetch;
    expect(await panel.send('Hi')).to.deep.equal({ status: 'done', text: 'Here.' });
  });

  it('reads layout as it reads api, whatever its case and spaces', async () => {
    const { panel, all } = await mountPanel();
    panel.setAttribute('layout', ' Floating');
    await panel.updateComplete;
    expect([all('[part=launcher]').length, getComputedStyle(panel).display]).to.deep.equal([1, 'contents']);
  });

  it('keeps the draft at "New thread" when nothing stores it, and clears it for the host', async () => {
    const { panel, type, click, textarea } = await mountPanel({ turns: ['Hello.'] });
    await panel.send('Hi');
    type('Something else');
    await click('New thread');
    await panel.updateComplete;
    expect([panel.messages, textarea.value]).to.deep.equal([[], 'Something else']);
    await panel.newThread();
    await panel.updateComplete;
    expect(textarea.value).to.equal('');
  });

  it('sends optional settings only when set, and reads them anew at each step', async () => {
    const { panel, model } = await mountPanel({ turns: [{ calls: [{ tool: 'warm' }] }, 'Done.'] });
    panel.setAttribute('temperature', '');
    panel.setAttribute('context-tokens', '32,000');
    panel.tools = [{ name: 'warm', description: 'Warms.', run: () => panel.setAttribute('temperature', '0') }];
    await panel.send('Go');
    expect(model.requests[0]).not.to.have.any.keys('temperature', 'max_tokens', 'model');
    expect(model.requests[1].temperature).to.equal(0);
  });

  it("shows the provider's own message as text, with its likely cause, and never logs a header", async () => {
    const { panel, shows, all } = await mountPanel({
      headers: async () => ({ authorization: 'Bearer very-secret-token' }),
      turns: [httpError(401, '<img src=x> Incorrect API key')],
    });
    await panel.send('Hi');
    await shows('check the API key');
    await shows('401 · <img src=x> Incorrect API key');
    expect(all('img')).to.be.empty;
    expect(JSON.stringify(panel.exportTrace())).not.to.include('very-secret-token');
  });

  it('shows a wait for a retry, which Stop ends', async () => {
    const busy = Response.json({ error: { message: 'Slow down' } }, { status: 429, headers: { 'retry-after': '25' } });
    const { panel, shows, click, model } = await mountPanel({ turns: [busy] });
    const sent = panel.send('Hi');
    await shows('Trying again in 25 s. Slow down');
    await click('Stop');
    expect((await sent).status).to.equal('stopped');
    expect(model.requests).to.have.length(1);
  });

  it('repeats only the model request on Retry', async () => {
    const { store } = counter();
    const { panel, click, shows, buttons } = await mountPanel({
      turns: [{ calls: [setTo(1)] }, httpError(400, 'No'), 'Set.'],
    });
    await panel.send('One');
    await click('Retry');
    await shows('Set.');
    expect(store.runs).to.equal(1);
    expect(buttons('Retry')).to.be.empty;
  });

  it('ends honestly at the step limit, with a way to go on', async () => {
    counter();
    const { panel, click, shows } = await mountPanel({ maxSteps: 1, turns: [{ calls: [setTo(1)] }, 'Finished.'] });
    expect((await panel.send('One')).status).to.equal('step-limit');
    await shows('Paused at the step limit');
    await click('Continue');
    await shows('Finished.');
  });

  it('says when a reply was cut or is empty, and folds reasoning away', async () => {
    const { panel, shows, find } = await mountPanel({
      turns: [{ text: 'Half', reasoning: 'Hmm.', finishReason: 'length' }, {}],
    });
    await panel.send('One');
    await shows('cut off at the output limit');
    const reasoning = await find('[part=reasoning]');
    expect([reasoning.open, wordsOf(reasoning)]).to.deep.equal([false, 'Reasoning Hmm.']);
    await panel.send('Two');
    await shows('empty reply');
  });

  it('queues a message sent during a run, and shows it', async () => {
    const first = deferred();
    const { panel, find, model, all } = await mountPanel({ turns: [() => first.promise, 'Second.'] });
    const sent = [panel.send('One'), panel.send('Two')];
    await until(() => model.requests.length);
    expect(wordsOf(await find('[part=queue]'))).to.equal('QueuedTwo');
    first.resolve('First.');
    expect((await Promise.all(sent)).map(({ text }) => text)).to.deep.equal(['First.', 'Second.']);
    await until(() => !all('[part=queue]').length);
  });

  it('gives queued messages back to the composer on Stop', async () => {
    const { panel, model, textarea, type, buttons } = await mountPanel({ turns: [() => deferred().promise] });
    const sent = [panel.send('One'), panel.send('Two')];
    await until(() => model.requests.length);
    type('Three');
    panel.stop();
    expect((await Promise.all(sent)).map(({ status }) => status)).to.deep.equal(['stopped', 'stopped']);
    await until(() => textarea.value === 'Two\n\nThree' && !buttons('Stop').length);
  });

  it('sends nothing when stopped in the same instant', async () => {
    const { panel, model } = await mountPanel();
    const sent = panel.send('One');
    panel.stop();
    expect((await sent).status).to.equal('stopped');
    expect(model.requests).to.be.empty;
  });

  it('keeps ports, messages, the run and the draft when it is moved or given equal settings', async () => {
    const { store } = counter();
    const second = deferred();
    const { panel, model, type, textarea, shows } = await mountPanel({
      storageKey: `move-${Math.random()}`,
      turns: ['Hello.', () => second.promise, 'Set.'],
    });
    await panel.send('Hi');
    const id = /counter-\w+/.exec(model.requests[0].messages[1].content)[0];
    type('Unsent');
    const sent = panel.send('Five');
    await until(() => model.requests.length === 2);
    box().append(panel);
    Object.assign(panel, { endpoint: '/v1', tools: [], storageKey: panel.storageKey, model: 'other' });
    await nextFrame();
    second.resolve({ calls: [{ ...setTo(5), target: id }] });
    expect((await sent).status).to.equal('done');
    await shows('Hello.');
    expect([store.value, textarea.value]).to.deep.equal([5, 'Unsent']);
  });

  it('answers `send` with "stopped" when it leaves the page', async () => {
    const { panel, model } = await mountPanel({ turns: [() => deferred().promise] });
    const sent = panel.send('Hi');
    await until(() => model.requests.length);
    panel.remove();
    expect((await sent).status).to.equal('stopped');
  });

  it('sees only the ports in its scope, and none for a scope that matches nothing', async () => {
    counter({ element: Object.assign(box(''), { id: 'inside' }) });
    const { panel, model } = await mountPanel({ turns: ['1', '2', '3'] });
    const sees = async (scope) => {
      panel.scope = scope;
      await panel.newThread();
      await panel.send('Hi');
      return model.requests.at(-1).messages[1].content.includes('Blue counter');
    };
    expect([await sees('#inside'), await sees('agent-panel'), await sees('#missing')]).to.deep.equal([
      true,
      false,
      false,
    ]);
  });

  it('seeds a thread, and refuses a wrong seed without losing the current one', async () => {
    const { panel, model, shows } = await mountPanel({ turns: ['Yes.'] });
    await panel.newThread([{ role: 'assistant', content: '**Welcome**' }]);
    await shows('Welcome');
    const error = await panel.newThread([{ role: 'system', content: 'x' }]).catch((thrown) => thrown);
    expect(error.message).to.include('messages[0]');
    await panel.send('Still there?');
    expect(model.requests[0].messages.map(({ content }) => content)).to.include('**Welcome**');
  });

  it('redacts a trace, request bodies included', async () => {
    const { panel } = await mountPanel({ turns: ['Noted.'], redact: (text) => text.replaceAll('4111', '####') });
    await panel.send('Card 4111');
    const text = JSON.stringify(panel.exportTrace());
    expect(text).not.to.include('Card 4111');
    expect(text.match(/Card ####/g)).to.have.length(2);
  });

  it('offers the inspector only with debug', async () => {
    const { panel, buttons, click, find } = await mountPanel();
    panel.setAttribute('debug', 'false');
    await panel.updateComplete;
    expect(buttons('Inspector')).to.be.empty;
    panel.setAttribute('debug', '');
    await click('Inspector');
    expect((await find('agent-inspector')).panel).to.equal(panel);
  });
});
