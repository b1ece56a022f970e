import '../hosts/development.js';
import { expect } from 'chai';
import { createApp, h, ref, vModelText, withDirectives } from 'vue';
import { formPort } from '../../src/kits/index.ts';
import { pagePorts } from '../../src/kits/page-ports.ts';
import { until } from '../../src/kits/polling.ts';
import { registerPort } from '../../src/port/index.ts';
import { callPort } from '../../src/testing/index.ts';
import { afterTest, agent, attach } from '../hosts/stage.js';

const FIELDS = `
  <input type="hidden" name="id" value="7"><input type="hidden" name="csrf" value="t0ps3cr3t"><input name="trap" hidden>
  <label>Name <input name="name" value="ACME" required maxlength="9" toolparamdescription="The legal name"></label>
  <label>PIN <input name="pin" type="password" minlength="4"></label>
  <label>Seats <input name="seats" type="number" min="1"></label>
  <label>Plan <select name="plan"><option value="f">Free<option value="p">Pro<option disabled>Old</select></label>
  <label><input name="active" type="checkbox" checked> Active</label>
  <fieldset><legend>Size</legend><label><input type="radio" name="size" value="s">S</label><label><input type="radio" name="size" value="m">M</label></fieldset>
  <input type="checkbox" name="tags" value="a" aria-label="a"><input type="checkbox" name="tags" value="b" aria-label="b">
  <textarea name="elements" placeholder="Notes"></textarea>
  <input name="code" value="C7" readonly><input type="file" name="logo"><button name="submit">Save</button>`;

function formWith(attributes = '', fields = FIELDS) {
  const box = attach();
  box.innerHTML = `<form ${attributes}>${fields}</form>`;
  return box.firstElementChild;
}

const json = (value) => JSON.parse(JSON.stringify(value));
const control = (form, name) => form.querySelector(`[name=${name}]`);

describe('formPort with a native form', () => {
  it('takes the fields, labels, choices and secrets from the controls', () => {
    const port = formPort({ name: 'customer', form: formWith() });
    expect(json(port.actions.fill.input.properties)).to.eql({
      name: { type: 'string', maxLength: 9, description: 'Name; required; The legal name' },
      pin: { type: 'string', pattern: '^(|[\\s\\S]{4,})$', description: 'PIN' },
      seats: { type: ['number', 'null'], description: 'Seats' },
      plan: { enum: ['f', 'p'], description: 'Plan; f=Free; p=Pro' },
      active: { type: 'boolean', description: 'Active' },
      size: { enum: ['s', 'm'], description: 'Size; s=S; m=M' },
      tags: { type: 'array', items: { enum: ['a', 'b'] } },
      elements: { type: 'string', description: 'Notes' },
    });
    expect(port.choices).to.deep.include({ plan: { f: 'Free', p: 'Pro' }, size: { s: 'S', m: 'M' } });
    expect([port.secrets, port.inspect().draft.code]).to.eql([['pin'], 'C7']);
    expect(JSON.stringify([port.inspect(), port.key()])).to.not.match(/t0ps3cr3t|trap|logo/);
  });

  it('fills every kind of control with the events of typing, and undoes it', async () => {
    const form = formWith();
    const port = formPort({ name: 'customer', form });
    const events = new Set();
    for (const type of ['input', 'change'])
      form.addEventListener(type, ({ target }) => events.add(`${type} ${target.name}`));
    const before = [...new FormData(form)];
    const values = { name: 'New', seats: 3, plan: 'p', active: false, size: 'm', tags: ['b'], elements: 'Hi' };
    const filled = await callPort(port, 'fill', values);
    expect(port.inspect().draft).to.deep.include(values);
    expect([...events]).to.have.members(Object.keys(values).flatMap((name) => [`input ${name}`, `change ${name}`]));
    await filled.undo();
    expect([...new FormData(form)].map(String)).to.eql(before.map(String));
  });

  it("reaches Vue's v-model, and gets past the setter that React puts on a control", async () => {
    const [text, box] = [ref(''), attach()];
    const input = () =>
      withDirectives(h('input', { name: 'a', 'onUpdate:modelValue': (value) => (text.value = value) }), [
        [vModelText, text.value],
      ]);
    const app = createApp({ render: () => h('form', [input(), h('input', { name: 'b' })]) });
    app.mount(box);
    afterTest(() => app.unmount());
    const tracked = [];
    const { get } = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value');
    Object.defineProperty(control(box, 'b'), 'value', { get, set: tracked.push.bind(tracked) });
    await callPort(formPort({ name: 'form', form: box.firstElementChild }), 'fill', { a: 'one', b: 'two' });
    expect([text.value, control(box, 'b').value, tracked]).to.eql(['one', 'two', []]);
  });

  it("gives the browser's message for each field, and does not submit", async () => {
    const [form, saved] = [formWith(), []];
    const port = formPort({ name: 'customer', form, submit: (values) => saved.push(values) });
    await callPort(port, 'fill', { name: '', seats: 0 });
    expect(port.inspect().errors).to.eql({
      name: control(form, 'name').validationMessage,
      seats: control(form, 'seats').validationMessage,
    });
    expect([(await callPort(port, 'submit')).receipt.status === 'done', saved]).to.eql([false, []]);
  });

  it('is not done with a value that a control drops, or with a file that is missing', async () => {
    const form = formWith('', '<input name="due" type="date"><input name="scan" type="file" required>');
    const port = formPort({ name: 'task', form, submit: () => ({}) });
    expect((await callPort(port, 'fill', { due: '31/01/2030' })).receipt).to.include({ code: 'partial' });
    expect((await callPort(port, 'submit')).receipt.fields).to.have.keys('scan');
  });

  it('passes hidden fields to the handler, so that it saves the record that is being edited', async () => {
    const saved = [];
    const port = formPort({ name: 'customer', form: formWith(), submit: (values) => (saved.push(values), { id: 7 }) });
    const result = await callPort(port, 'submit');
    expect(saved[0]).to.include({ id: '7', csrf: 't0ps3cr3t', name: 'ACME', active: true });
    expect(JSON.stringify(result)).to.not.include('t0ps3cr3t');
  });

  it("does not reset to the last record's values in a dialog that closed unobserved", async () => {
    const [dialog, form] = [attach('dialog'), formWith('', '<input name="name">')];
    dialog.append(form);
    const port = formPort({ name: 'customer', form });
    const drawn = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const keys = new Set();
    for (const name of ['Ann', 'Bob']) {
      dialog.close();
      await drawn();
      control(form, 'name').value = name;
      dialog.showModal();
      await drawn();
      port.revision();
      keys.add(port.key());
    }
    await callPort(port, 'reset');
    dialog.close();
    expect([control(form, 'name').value, keys.size]).to.eql(['Bob', 2]);
  });

  it('is unavailable in a closed <dialog>, and a new target for another record', async () => {
    const [dialog, form] = [attach('dialog'), formWith()];
    dialog.append(form);
    const port = formPort({ name: 'customer', form });
    registerPort(form, port);
    expect((await callPort('customer', 'fill', {})).receipt.code).to.equal('unavailable');
    dialog.show();
    const key = port.key();
    control(form, 'id').value = '8';
    expect([port.key() === key, (await callPort('customer', 'fill', {})).receipt.status]).to.eql([false, 'done']);
  });
});

describe('<form data-agent-port>', () => {
  const chunkLoaded = () =>
    performance.getEntriesByType('resource').some(({ name }) => name.includes('form/marked-forms'));

  async function marked(attributes, onSubmit) {
    const form = formWith(`data-agent-port="customer" ${attributes}`);
    form.addEventListener('submit', onSubmit);
    await agent().targets();
    await until(() => pagePorts().some(({ name }) => name === 'customer'));
    return form;
  }

  it('loads its code only for a page that has one, and is in the first digest', async () => {
    performance.setResourceTimingBufferSize(10_000);
    const { targets, call, model } = agent();
    expect([await targets(), chunkLoaded()]).to.eql([[], false]);
    const form = formWith('data-agent-port="customer" aria-label="Edit customer" tooldescription="A customer record"');
    control(form, 'name').value = 'Typed';
    const { receipt, state } = await call({ target: 'customer', action: 'fill', input: { seats: 2 } });
    expect([receipt.status, chunkLoaded(), state.draft.name, state.initial.name]).to.eql([
      'done',
      true,
      'Typed',
      'ACME',
    ]);
    expect(await targets()).to.have.length(1);
    expect((await targets())[0]).to.include({ title: 'Edit customer', description: 'A customer record' });
    expect(JSON.stringify(model.requests)).to.not.include('t0ps3cr3t');
  });

  it('asks before it submits', async () => {
    let submits = 0;
    await marked('', (event) => (event.preventDefault(), submits++));
    expect([(await callPort('customer', 'submit', {}, { approve: false })).receipt.code, submits]).to.eql([
      'declined',
      0,
    ]);
  });

  it('with `toolautosubmit` does not ask, and is unknown when a script takes the submit and says nothing', async () => {
    const submitters = [];
    await marked('toolautosubmit', (event) => (event.preventDefault(), submitters.push(event.submitter.name)));
    const { asked, receipt } = await callPort('customer', 'submit');
    expect([asked, receipt.status, submitters]).to.eql([false, 'unknown', ['submit']]);
  });

  it('is done when the script responds with the record', async () => {
    await marked('', (event) => (event.preventDefault(), event.respondWith(Promise.resolve({ id: 7 }))));
    expect((await callPort('customer', 'submit')).receipt.status).to.equal('done');
  });
});
