// Plays one case: the real registry, loop and adapter, between a fake provider, host, user, clock and disk.
import { Agent } from '../../../src/agent/agent.ts';
import { pageLoop } from '../../../src/agent/page-loop.ts';
import { openApproval } from '../../../src/agent/call-records.ts';
import { recover } from '../../../src/agent/recover.ts';
import { Thread } from '../../../src/agent/thread.ts';
import { chatModel } from '../../../src/models/chat.ts';
import { checkEvents } from '../../../src/storage/event-schema.ts';
import { settled, sleep } from './clock.js';
import { fakeHost } from './host.js';
import { fakeProvider } from './provider.js';
import { Referee } from './referee.js';

const WRITE_TIME = 8;
const EVENT_WAIT = 5000;
/** Longer than every timeout that a case can meet, one after another. */
const FOREVER = 10_000_000;

/** Stores a thread a moment after it grows. A broken disk stores nothing, and leaves a mark that says so. */
function keep(thread, disk) {
  let writing;
  const flush = () =>
    (writing ??= sleep(WRITE_TIME).then(() => {
      writing = undefined;
      disk.behind = disk.broken;
      if (!disk.broken)
        disk.events.push(...thread.events.slice(disk.events.length).map((event) => JSON.stringify(event)));
    }));
  thread.writer = { flush, rewrite() {} };
  thread.subscribe(flush);
}

/** Resolves to the broken invariants, and to every event that there was. */
export async function simulate(plan, clock) {
  const referee = new Referee();
  const provider = fakeProvider(plan, referee);
  const model = chatModel({ endpoint: 'http://model.test/v1', fetch: provider.fetch });
  const heard = [];
  const allViews = [];
  let page;
  let awaited;

  /** Opens the page anew, with nothing but what the disk holds. */
  function load() {
    clock.clear();
    const disk = { events: [...(page?.disk.events ?? [])], behind: page?.disk.behind, broken: false };
    const thread = new Thread({ events: checkEvents(disk.events.map((event) => JSON.parse(event))) });
    const isOpen = () => page.thread === thread;
    const { targets, views, tools } = fakeHost(plan.ports, referee, isOpen);
    allViews.push(...views);
    const settings = {
      loop: async () =>
        pageLoop(async () => (request, options) => (isOpen() ? model(request, options) : new Promise(() => {}))),
      tools,
      contextTokens: plan.contextTokens,
      maxMessages: plan.maxMessages,
    };
    page = { views, thread, disk, unanswered: 0, agent: new Agent({ thread, targets, settings: () => settings }) };
    keep(thread, disk);
    thread.subscribe((event) => {
      if (!isOpen()) return;
      heard.push(event);
      referee.heard(event, views);
      if (event.type === awaited?.type) awaited.resolve(true);
    });
    recover(thread, { incomplete: disk.behind });
    referee.checkLog(thread.events);
  }

  /** Lets time pass, until an event of type `until` or for `until` milliseconds. */
  async function wait(until, patience = EVENT_WAIT) {
    const deadline = clock.now + (typeof until === 'number' ? until : patience);
    const event = new Promise((resolve) => (awaited = { type: until, resolve }));
    while (!(await Promise.race([event, settled()])) && clock.step(deadline));
  }

  function ask(promise) {
    const asked = page;
    asked.unanswered++;
    promise.then(
      () => asked.unanswered--,
      (error) => referee.fail(`The agent rejected: ${error.stack}`),
    );
    return promise;
  }

  function answer(approved) {
    const { call } = [...page.thread.calls.values()].map(openApproval).find(Boolean) ?? {};
    if (approved) referee.approved.add(call);
    page.agent.answer(call, approved);
    return call;
  }

  const moves = {
    send: () => void ask(page.agent.send({ text: 'Save it.' })),
    retry: () => void ask(page.agent.retry()),
    undo: () => void ask(page.agent.undo([...page.thread.calls.keys()])),
    approve: () => void answer(true),
    decline: () => void answer(false),
    edit: (view) => void view.revision++,
    remount: (view) => view.remount(),
    'change-key': (view) => void view.key++,
    detach: ({ mounting: { element } }) => void (element.isConnected = !element.isConnected),
    lock: (view) => void (view.locked = !view.locked),
    'break-storage': () => void (page.disk.broken = true),
    reload: load,
    async stop() {
      referee.stopped();
      page.agent.stop();
      await settled();
      if (page.agent.busy) referee.fail('The loop is not idle at once after Stop');
    },
  };

  load();
  moves.send();
  for (const { after, ticks, does, view } of plan.moves) {
    await wait(after);
    for (let tick = 0; tick < ticks; tick++) await null;
    await moves[does](page.views[view % page.views.length]);
  }
  do await wait('approval-request', FOREVER);
  while (answer(true));
  if (page.agent.busy || page.unanswered) referee.fail('The loop did not return to idle');
  referee.checkLog(page.thread.events);

  // Whatever has happened, the thread goes on.
  provider.behave();
  let result;
  void ask(page.agent.send({ text: 'hi' })).then((value) => (result = value));
  await wait(FOREVER);
  if (result?.status !== 'done') referee.fail(`The next message got ${JSON.stringify(result)}`);
  const failure = heard.find(({ error }) => error?.kind === 'internal');
  if (failure) referee.fail(`A run failed inside: ${failure.error.message}`);
  // Node keeps a listener for as long as its signal has not aborted, and through it the whole case.
  for (const { mounting } of allViews) mounting.unmount();
  return { faults: referee.faults, events: heard };
}
