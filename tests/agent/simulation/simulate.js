// Plays one case: the real registry, loops, adapter and cards, between a fake provider, host, user, clock and disk.
import { agUiLoop } from '../../../src/ag-ui/loop.ts';
import { Agent } from '../../../src/agent/agent.ts';
import * as callCode from '../../../src/agent/call-code.ts';
import { pageLoop } from '../../../src/agent/page-loop.ts';
import { openApproval } from '../../../src/agent/call-records.ts';
import { recover } from '../../../src/agent/recover.ts';
import { Thread } from '../../../src/agent/thread.ts';
import { chatModel } from '../../../src/models/chat.ts';
import { callPartOf } from '../../../src/session/call-part.ts';
import { checkEvents } from '../../../src/storage/event-schema.ts';
import { settled, sleep } from './clock.js';
import { fakeHost } from './host.js';
import { fakeModel } from './model.js';
import { agUiServer, chatProvider, directModel } from './provider.js';
import { DataRecord } from './records.js';
import { Referee } from './referee.js';

const WRITE_TIME = 8;
/** A browser handles a click only once every promise chain has come to rest. */
const CLICKS = /approve|decline|edit|turn-page|open-record|push|undo/;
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
      if (!disk.broken) disk.events = [...thread.events];
    }));
  thread.writer = { flush, rewrite() {} };
  thread.subscribe(flush);
}

/** Resolves to the broken invariants, and to every event that there was. */
export async function simulate(plan, clock) {
  const heard = [];
  let page;
  let awaited;
  let crash;
  const onMoment = (type) => type === awaited?.type && awaited.resolve(true);
  const referee = new Referee({ isCalm: plan.contextTokens > 10_000, onMoment });
  const model = fakeModel(plan.replies, referee);
  const server = (plan.loop === 'ag-ui' ? agUiServer : chatProvider)(model, referee, plan);
  const records = plan.ports.map((_, at) => ['a', 'b'].map((key) => new DataRecord(key + at)));
  const app = { records, mountings: 0, loads: 0 };

  /** Opens the page anew, with nothing but what the disk holds. */
  function load() {
    clock.clear();
    const disk = { events: page?.disk.events ?? [], behind: page?.disk.behind, broken: false };
    const thread = new Thread({ events: checkEvents(JSON.parse(JSON.stringify(disk.events))) });
    const isOpen = () => page.thread === thread;
    const { registry, views, tools } = fakeHost(plan, app, referee, isOpen);
    const fetch = (url, init) => (isOpen() ? server(url, init) : new Promise(() => {}));
    const connection = { endpoint: 'http://model.test/v1', fetch };
    const adapter = plan.loop === 'chat' ? chatModel(connection) : directModel(model, isOpen);
    const loop = plan.loop === 'ag-ui' ? agUiLoop(() => connection) : pageLoop(async () => adapter);
    const { contextTokens, maxMessages } = plan;
    const settings = { loop: async () => loop, tools, contextTokens, maxMessages };
    const agent = new Agent({
      thread,
      targets: registry.within(),
      settings: () => settings,
      loadCalls: async () => callCode,
    });
    page = { views, registry, thread, disk, agent, unanswered: 0 };
    keep(thread, disk);
    referee.loaded(views, thread.events);
    thread.subscribe((event) => {
      if (!isOpen()) return;
      heard.push(event);
      // A thread only reports what its listeners throw, so a fault of the referee's own would go unseen.
      try {
        referee.heard(event, (call) => callPartOf(thread.calls.get(call), (id) => agent.canUndo(id)));
      } catch (error) {
        crash = error;
      }
      onMoment(event.type);
    });
    recover(thread, { incomplete: disk.behind });
    referee.checkLog(thread.events);
  }

  /** Lets time pass, until an event of type `until` or for `until` milliseconds. */
  async function wait(until, patience = EVENT_WAIT) {
    const deadline = clock.now + (typeof until === 'number' ? until : patience);
    const rest = () =>
      new Promise((resolve) => {
        awaited = { type: until, resolve };
        setImmediate(resolve);
      });
    while (!(await rest()) && clock.step(deadline));
  }

  function ask(promise) {
    const asked = page;
    asked.unanswered++;
    promise.then(
      () => asked.unanswered--,
      (error) => referee.fail(`The agent rejected: ${error}`),
    );
    return promise;
  }

  function answer(approved) {
    const { call, why } = [...page.thread.calls.values()].map(openApproval).find(Boolean) ?? {};
    if (approved && why !== 'undo') referee.approved.add(call);
    if (call) void page.agent.answer(call, approved);
    return call;
  }

  function change(view, { edit: kind = 'add', row: id }) {
    const at = referee.now();
    referee.disturbed();
    view.record.change({ kind, id, name: `edit ${at}`, at });
    view.load();
  }

  function click(act) {
    page.registry.noteUserInput();
    referee.disturbed();
    act();
  }

  function undo(card) {
    const offered = [...page.thread.calls.keys()].filter((call) => page.agent.canUndo(call)).reverse();
    const calls = card === 'all' ? offered : offered.slice(card % offered.length).slice(0, 1);
    void ask(page.agent.undo(calls)).then(() => referee.undoEnded());
  }

  const moves = {
    send: () => void ask(page.agent.send({ text: 'Save it.' })),
    retry: () => void ask(page.agent.retry()),
    undo: (_, { row }) => undo(row > 2 ? 'all' : row - 1),
    approve: () => void answer(true),
    decline: () => void answer(false),
    edit: (view, move) => click(() => change(view, move)),
    'turn-page': (view) => click(() => view.turnPage()),
    'open-record': (view) => click(() => view.openOtherRecord()),
    // A change with no click is known only by a revision, and only between calls.
    push: (view, move) => view.name === 'doc' && referee.isIdle && change(view, move),
    remount: (view) => (referee.disturbed(), view.remount()),
    'change-key': (view) => view.hasKey && (referee.disturbed(), view.openOtherRecord()),
    detach: ({ mounting: { element } }) => (referee.disturbed(), (element.isConnected = !element.isConnected)),
    lock: (view) => void (view.locked = !view.locked),
    'break-storage': () => void (page.disk.broken = true),
    reload: () => (referee.disturbed(), load()),
    async stop() {
      referee.stopped();
      page.agent.stop();
      await settled();
      if (page.agent.busy) referee.fail('The loop is not idle at once after Stop');
    },
  };

  async function comeToRest(approved) {
    do await wait('approval-request', FOREVER).then(settled);
    while (answer(approved));
    if (page.agent.busy || page.unanswered) referee.fail('The loop did not return to idle');
  }

  load();
  moves.send();
  for (const move of plan.moves) {
    await wait(move.after);
    if (CLICKS.test(move.does)) await settled();
    else for (let tick = 0; tick < move.ticks; tick++) await null;
    await moves[move.does](page.views[move.view % page.views.length], move);
  }
  await comeToRest(true);
  for (const { card, editAt, approved } of plan.undos) {
    const edit = () => moves.edit(page.views[0], {});
    if (editAt === 'before') edit();
    undo(card);
    if (editAt !== 'before' && editAt !== 'never') {
      if (editAt !== 'approval-request') await settled().then(() => answer(approved));
      if (editAt === 'reverting') await wait(editAt);
      await settled().then(edit);
    }
    await comeToRest(approved);
  }
  referee.checkLog(page.thread.events);

  if (plan.goesOn) {
    model.behave();
    let result;
    void ask(page.agent.send({ text: 'hi' })).then((value) => (result = value));
    await wait(FOREVER);
    if (result?.status !== 'done') referee.fail(`The next message got ${JSON.stringify(result)}`);
  }
  if (crash) throw crash;
  const failure = heard.find(({ error }) => error?.kind === 'internal');
  if (failure) referee.fail(`A run failed inside: ${failure.error.message}`);
  return { faults: referee.faults, events: heard };
}
