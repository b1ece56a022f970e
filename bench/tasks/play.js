// Plays one side's script for one task, on a new database, and scores it as the evaluation does.
import { demo } from './demo.js';
import { messageOf } from './script.js';
import { promptOf } from './tokens.js';

/** Resolves to the prompts that the side sent, and to its mistakes, of which a pass has none. */
export async function play(side, task, browser) {
  const bench = await demo.openAdminBench();
  const steps = side.paths[task.id];
  const prompts = [];
  const mistakes = [];
  // The peers have no receipts, so the backend's answer shows whether a failing save was tried.
  const receipts = [];
  let before;

  async function send(path, init) {
    const response = await bench.send(path, init);
    if (response.status >= 500) receipts.push({ status: 'failed' });
    return response;
  }

  async function model(body) {
    const number = prompts.push(promptOf(body));
    if (number === 1 && task.meanwhile) {
      await task.meanwhile({ ...bench, store: { list: { load: app.reloadList } } });
      before = await state();
    }
    try {
      if (number > steps.length) throw new Error('The script has ended.');
      return messageOf(steps[number - 1](prompts.at(-1)), number);
    } catch (error) {
      mistakes.push(`Request ${number}: ${error.message}`);
      return messageOf('Stopped.');
    }
  }

  const app = await side.open({ browser, send, model });
  const state = async () => ({ ...(await bench.state()), ...(await app.view()) });
  try {
    await task.setUp?.({ ...bench, goTo: app.goTo });
    before = await state();
    const reply = await app.ask(task.messages[0]);
    mistakes.push(...demo.mistakesIn(task, { before, after: await state(), receipts, reply }));
    return { prompts, mistakes };
  } finally {
    await app.close?.();
  }
}
