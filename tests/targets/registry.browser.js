import { expect } from 'chai';
import { registerPort } from '../../src/port/index.ts';
import { Registry, registryOf } from '../../src/targets/registry.ts';

const port = (fields) => ({ name: 'chart', description: 'A chart.', inspect: () => ({}), actions: {}, ...fields });
const action = (fields) => ({ actions: { draw: { description: 'Draw.', run() {}, ...fields } } });

describe('the registry', () => {
  let frame, page, mounted, errors;
  const { error } = console;
  const box = (parent = page.body) => parent.appendChild(page.createElement('div'));
  const register = (element, fields) => registerPort(element, port(fields), mounted);
  const ids = (scope) =>
    registryOf(page)
      .within(scope)
      .list()
      .map(({ id }) => id);
  const isLive = (id) => Boolean(registryOf(page).within().get(id));
  const announce = (detail) => page.dispatchEvent(new CustomEvent('agent-port-register', { detail }));

  beforeEach(() => {
    frame = document.body.appendChild(document.createElement('iframe'));
    page = frame.contentDocument;
    mounted = new AbortController();
    errors = [];
    console.error = (text) => errors.push(text);
  });
  afterEach(() => {
    console.error = error;
    mounted.abort();
    frame.remove();
  });

  it('finds a port that came before it and one that came after, and keeps their ids', () => {
    register(box());
    const [early] = ids();
    register(box());
    expect(early).to.match(/^chart-[a-z0-9]{8}$/);
    expect(ids()).to.have.length(2).and.include(early);
    expect(ids()).to.eql(ids());
  });

  it('finds an element that registered before it was attached', () => {
    const element = page.createElement('div');
    register(element);
    expect(ids()).to.eql([]);
    page.body.append(element);
    expect(ids()).to.have.length(1);
  });

  it('finds an element that registered while it was part of a template', () => {
    const template = document.createElement('template');
    template.innerHTML = '<div></div>';
    const element = template.content.firstChild.cloneNode();
    register(element);
    frame.after(element);
    expect(new Registry(document).within().list()).to.have.length(1);
    element.remove();
  });

  it('keeps the id of an element that is moved', () => {
    const element = box();
    register(element);
    const before = ids();
    box().append(element);
    expect(ids()).to.eql(before);
  });

  it('retires the id of a detached element for good, and gives a new one when it is back', () => {
    const element = box();
    register(element);
    const [id] = ids();
    element.remove();
    expect(isLive(id)).to.equal(false);
    page.body.append(element);
    expect(ids()).to.have.length(1).and.not.include(id);
  });

  it('retires the id of an element that was moved to another document', () => {
    const element = box();
    register(element);
    const [id] = ids();
    frame.after(element);
    expect(isLive(id)).to.equal(false);
    element.remove();
  });

  it('retires an id at a new key, even when the old key returns', () => {
    let key = 'A';
    register(box(), { key: () => key });
    const seen = [...'ABA'].flatMap((next) => ((key = next), ids()));
    expect(new Set(seen).size).to.equal(3);
    expect(seen.map(isLive)).to.eql([false, false, true]);
  });

  it('lets a port be withdrawn, and ignores one that already was', () => {
    register(box());
    const [id] = ids();
    mounted.abort();
    register(box());
    expect(ids()).to.eql([]);
    expect(registryOf(page).departures).to.have.length(1);
    expect(registryOf(page).departures[0]).to.include({ id, why: 'withdrawn' });
  });

  it('tells mountings apart by port, element and signal', () => {
    const [shared, element] = [port(), box()];
    for (const where of [element, element, box()]) registerPort(where, shared, mounted);
    registerPort(element, shared, new AbortController());
    expect(ids()).to.have.length(3);
  });

  it('hears a port in a closed shadow root, behind a host that stops events', () => {
    const host = box();
    host.addEventListener('agent-port-register', (event) => event.stopPropagation());
    register(box(host.attachShadow({ mode: 'closed' })));
    expect(ids()).to.have.length(1);
    expect(ids(() => host)).to.have.length(1);
  });

  it('limits a scope to the ports inside it and those with no element', () => {
    page.body.innerHTML = '<form name="host"></form>';
    const [inside, outside] = [box(), box()];
    register(box(inside), { name: 'inside' });
    register(outside, { name: 'outside' });
    register(page, { name: 'store' });
    const names = (scope) => ids(scope).map((id) => id.split('-')[0]);
    expect(names(() => inside)).to.eql(['inside', 'store']);
    expect(names(() => null)).to.eql(['store']);

    const scoped = registryOf(page).within(() => inside);
    const [{ id }] = scoped.list();
    outside.append(inside.firstChild);
    expect(scoped.get(id)).to.equal(undefined);
  });

  it('serves a second registry, as a second copy of the bundle has, with ids of its own', () => {
    register(box());
    const others = new Registry(page).within().list();
    expect(others).to.have.length(1);
    expect(ids()).to.have.length(1).and.not.include(others[0].id);
  });

  const MALFORMED = [
    ['name', { name: undefined }],
    ['description', { description: 7 }],
    ['inspect', { inspect: {} }],
    ['key', { key: 'AAPL' }],
    ['key', { key: () => JSON.parse('') }],
    ['key', { key: async () => 'AAPL' }],
    ['revision', { revision: async () => 1 }],
    ['inspect', { inspect: async () => ({}) }],
    ['actions', { actions: [] }],
    ['run', action({ run: undefined })],
    ['timeout', action({ timeout: NaN })],
    ['jsonSchema', action({ input: { '~standard': { validate() {} } } })],
  ];
  for (const [field, fields] of MALFORMED) {
    it(`refuses a port with a wrong "${field}" in one console error, while others carry on`, () => {
      register(box(), fields);
      register(box());
      expect([...ids(), ...ids()]).to.have.length(2);
      expect(errors).to.have.length(1);
      expect(errors[0]).to.include(`"${field}"`);
    });
  }

  it('names what is wrong with the event itself', () => {
    registryOf(page);
    const details = { version: { version: 2 }, element: { element: '#chart' }, signal: { signal: mounted } };
    for (const [field, wrong] of Object.entries(details)) {
      announce({ version: 1, port: port(), ...wrong });
      expect(errors.at(-1)).to.include(`"${field}"`);
    }
    announce(null);
    expect([errors.length, ids()]).to.eql([4, []]);
  });
});
