// Plays one task on one side, on a new database, and scores it as the evaluation does.
import { demo } from './demo.js';
import { EndpointError } from './players.js';
import { messageOf } from './script.js';
import { promptOf } from './tokens.js';

/** Resolves to the side's `requests`, to its `seconds`, and to its `mistakes`, of which a pass has none. */
export async function play(side, task, { browser, player, actionTools }) {
  const bench = await demo.openAdminBench();
  const answer = player(side.paths[task.id]);
  const requests = [];
  const mistakes = [];
  // The peers have no receipts, so the backend's answer shows whether a failing save was tried.
  const receipts = [];
  let before;
  let fault;

  async function send(path, init) {
    const response = await bench.send(path, init);
    if (response.status >= 500) receipts.push({ status: 'failed' });
    return response;
  }

  async function model(body) {
    const number = requests.length + 1;
    if (number === 1 && task.meanwhile) {
      await task.meanwhile({ ...bench, store: { list: { load: app.reloadList } } });
      before = await state();
    }
    try {
      const { message, tokens } = await answer(body, number);
      requests.push({ prompt: promptOf(body), tokens });
      return message;
    } catch (error) {
      if (error instanceof EndpointError) fault = error;
      mistakes.push(`Request ${number}: ${error.message}`);
      return messageOf(side.giveUp ?? 'Stopped.', number);
    }
  }

  const app = await side.open({ browser, send, model, actionTools });
  const state = async () => ({ ...(await bench.state()), ...(await app.view()) });
  try {
    await task.setUp?.({ ...bench, goTo: app.goTo });
    before = await state();
    const start = performance.now();
    const reply = await app.ask(task.messages[0]);
    const seconds = (performance.now() - start) / 1000;
    if (fault) throw fault;
    mistakes.push(...demo.mistakesIn(task, { before, after: await state(), receipts, reply: reply ?? '' }));
    return { requests, seconds, mistakes };
  } finally {
    await app.close?.();
  }
}
