// A page whose actions do what the case says, and report to the referee what really happened.
import { z } from 'zod';
import { fakePage } from '../../support/agent.js';
import { sleep } from './clock.js';

const input = z.object({ serial: z.string(), does: z.string() });
const DELAYS = { slow: 100, 'throws-slowly': 100, 'ends-late': 31_000, 'fails-late': 31_000 };
const FOLLOW_UPS = { 'quick-follow-up': 500, 'slow-follow-up': 4000, 'failing-follow-up': 4000 };

let mountings = 0;

/** One place on the page, where a port is mounted, replaced and edited. */
class View {
  key = 0;
  revision = 0;
  locked = false;

  constructor(name, page, action) {
    Object.assign(this, { name, page, action });
    this.remount();
  }

  /** Which mounting shows which object. Nothing, while it is off the page. */
  get instance() {
    return this.mounting.element.isConnected ? `${this.serial}/${this.key}` : undefined;
  }

  remount() {
    this.mounting?.unmount();
    const serial = (this.serial = ++mountings);
    const instance = () => `${serial}/${this.key}`;
    const action = (fields) => this.action({ view: this, instance }, { available: () => !this.locked, ...fields });
    this.mounting = this.page.mount({
      name: this.name,
      description: 'A document.',
      title: instance,
      key: () => String(this.key),
      revision: () => this.revision,
      inspect: () => ({ instance: instance(), revision: this.revision }),
      actions: { save: action(), erase: action({ confirm: true }), look: action({ readOnly: true }) },
    });
  }
}

/** `isOpen` turns false at a reload, after which the page can do nothing. */
export function fakeHost(names, referee, isOpen) {
  async function run({ serial, does }, handle, { view, instance } = {}) {
    if (!isOpen()) return;
    const ranOn = instance?.();
    const call = referee.running(serial, handle.id, view, ranOn);
    const end = (how) => void (call.end = how);
    if (view && call.action !== 'look') view.revision++;
    if (does in DELAYS) await sleep(DELAYS[does]);
    if (does === 'hangs') await new Promise(() => {});
    if (does === 'cannot-tell') throw Object.assign(new Error('No answer.'), { outcome: 'unknown' });
    if (/^throws|^fails/.test(does)) {
      end('threw');
      throw new Error('Not saved.');
    }

    if (does === 'changes-key' && view) view.key++;
    handle.undo(() => {
      if (isOpen()) referee.reverting(call, view, ranOn);
      if (view) view.revision++;
    });
    if (does in FOLLOW_UPS) {
      const work = sleep(FOLLOW_UPS[does]).then(() => {
        end(does === 'failing-follow-up' ? 'threw' : 'confirmed');
        if (call.end === 'threw') throw new Error('Not loaded.');
      });
      handle.pending('Loading', work);
    } else end('confirmed');
    // The panel hears of the end a microtask later, and an edit until then is made while `run` is under way.
    call.resolved = true;
    call.left = [view?.revision];
    queueMicrotask(() => call.left.push(view?.revision));
    return does === 'large-result' ? '结果'.repeat(250) : undefined;
  }

  const action = (place, fields) => ({
    description: 'Do it.',
    input,
    run: (value, handle) => run(value, handle, place),
    ...fields,
  });
  const page = fakePage();
  return {
    targets: page.targets,
    views: names.map((name) => new View(name, page, action)),
    tools: [action(undefined, { name: 'submit' })],
  };
}
