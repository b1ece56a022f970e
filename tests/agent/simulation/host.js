// A page whose actions do what the case says, and report to the referee what really happened.
import { z } from 'zod';
import { Registry } from '../../../src/targets/registry.ts';
import { sleep } from './clock.js';
import { PASSWORD } from './records.js';
import { View } from './view.js';

const fields = z.object({ serial: z.string(), id: z.number().optional(), name: z.string().optional() });
/** The model reads no schema, and a short one makes every request cheaper. */
const input = {
  '~standard': { validate: fields['~standard'].validate, jsonSchema: { input: () => ({ type: 'object' }) } },
};
const DELAYS = {
  slow: 100,
  'throws-slowly': 100,
  'loses-response': 100,
  'ends-late': 31_000,
  'fails-late': 31_000,
};
const FOLLOW_UPS = { 'quick-follow-up': 500, 'slow-follow-up': 4000, 'failing-follow-up': 4000 };
const RESULTS = {
  'large-result': '结果'.repeat(250),
  // As axios resolves.
  'returns-its-request': { status: 200, config: { data: JSON.stringify({ password: PASSWORD }) } },
};

const raise = (error) => () => Promise.reject(error);
const response = (status) => () => ({ ok: false, status, bodyUsed: true, text() {} });
const notSaved = (view) => Promise.reject(new Error(`${view ? PASSWORD : 'It'} was not saved.`));

/** Each way not to succeed: what the host can know of the call, whether the data changed, and how `run` ends. */
const FAILURES = {
  throws: { end: 'threw', finish: notSaved },
  'throws-slowly': { end: 'threw', finish: notSaved },
  'fails-late': { end: 'threw', finish: notSaved },
  'gets-500': { end: 'threw', finish: response(500) },
  'form-rejects': { end: 'threw', finish: raise({ pin: [{ message: 'Too short', fieldValue: PASSWORD }] }) },
  'half-fails': { end: 'threw', changes: true, finish: raise({ message: 'Half.', outcome: 'partial' }) },
  'cannot-tell': { changes: true, finish: raise({ message: 'No answer.', outcome: 'unknown' }) },
  'loses-response': { end: 'lost', changes: true, finish: raise(new TypeError('Failed to fetch')) },
  'gets-504': { end: 'lost', changes: true, finish: response(504) },
};

/** A document with nothing but the port protocol. Real events would take much of a case's time. */
function fakeDocument(nextSerial) {
  const mounted = new Set();
  let announce;
  const document = {
    addEventListener: (_, listener) => void (announce = listener),
    dispatchEvent: () => mounted.forEach((detail) => announce({ detail })),
  };
  function mount(portFor) {
    const serial = nextSerial();
    const mounting = new AbortController();
    const element = { nodeType: 1, isConnected: true, ownerDocument: document };
    const detail = { version: 1, port: portFor(serial), element, signal: mounting.signal };
    mounted.add(detail);
    announce({ detail });
    return { serial, element, unmount: () => mounted.delete(detail) && mounting.abort('unmounted') };
  }
  return { registry: new Registry(document), mount };
}

/** `app` is what outlasts a reload. `isOpen` turns false at one, after which the page can do nothing. */
export function fakeHost(plan, app, referee, isOpen) {
  function offerUndo(call, handle, before) {
    const { view, record } = call;
    let failures = call.undo === 'fails-once' ? 1 : 0;
    handle.undo(async () => {
      if (!isOpen()) return;
      if (failures-- > 0) throw new Error('Not undone.');
      const left = call.undo === 'exact' ? record?.operations.filter((made) => made !== call.made) : before;
      referee.reverting(call, left);
      record?.restore(left);
      view?.load();
      if (call.undo === 'slow') await sleep(100);
    });
  }

  function change(call, { id, name }) {
    const { action: kind, view, record } = call;
    if (!view || kind === 'look') return;
    if (kind === 'turn') return view.turnPage();
    call.made = record.change({ kind, id, name, call });
    view.load();
    if (call.made) return;
    referee.ended(call, 'threw');
    throw new Error('There is no such row.');
  }

  async function run(value, handle, view, instance) {
    if (!isOpen()) return;
    const call = referee.running(value.serial, handle.id, view, instance?.());
    const { does, optimistic, action } = call;
    const failure = FAILURES[does];
    const changes = !failure || failure.changes;
    const before = call.record?.operations;

    if (changes && optimistic) change(call, value);
    if (does in DELAYS) await sleep(DELAYS[does]);
    if (does === 'hangs') await new Promise(() => {});
    if (changes && !optimistic) change(call, value);
    if (changes && action !== 'look' && action !== 'turn') offerUndo(call, handle, before);
    if (failure) {
      referee.ended(call, failure.end);
      return failure.finish(view);
    }

    if (does === 'changes-key' && view?.hasKey) view.openOtherRecord();
    if (does in FOLLOW_UPS) {
      const work = sleep(FOLLOW_UPS[does]).then(() => {
        referee.ended(call, does === 'failing-follow-up' ? 'threw' : 'confirmed');
        if (call.end === 'threw') throw new Error('Not loaded.');
      });
      handle.pending('Loading', work);
    } else referee.ended(call, 'confirmed');
    call.resolved = true;
    return RESULTS[does] ?? (action === 'add' && optimistic ? { id: call.made?.id } : undefined);
  }

  function preview({ serial }) {
    if (referee.calls.get(serial).mistake === 'impossible') throw new Error('It is in use.');
    return {};
  }

  function actionsFor(view, instance) {
    const action = (traits) => ({
      description: 'Do it.',
      input,
      available: () => !view.locked,
      run: (value, handle) => run(value, handle, view, instance),
      ...traits,
    });
    return {
      rename: action(),
      add: action(),
      flag: action(),
      erase: action({ effect: 'destroy', preview }),
      ...(view.isTable ? { turn: action({ effect: 'view' }) } : { look: action({ readOnly: true }) }),
    };
  }

  function nextLoad() {
    const how = plan.loads[app.loads++ % plan.loads.length];
    if (how === 'late' || how === 'fails') referee.isCalm = false;
    return how;
  }

  const { registry, mount } = fakeDocument(() => ++app.mountings);
  return {
    registry,
    views: plan.ports.map((name, at) => new View({ name, records: app.records[at], mount, nextLoad, actionsFor })),
    tools: [{ name: 'submit', description: 'Do it.', input, run }],
  };
}
