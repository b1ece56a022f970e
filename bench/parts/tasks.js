// What ten tasks in the admin demo cost in tokens, beside two peers. A script plays the model. See docs/comparison.md.
import { launchChromium } from '../../scripts/browser.js';
import { goal, number, table } from '../report.js';

const sum = (values) => values.reduce((total, value) => total + value, 0);
const totalOf = (requests) => sum(requests.map(({ total }) => total));
const sharedOf = (requests) => sum(requests.map(({ shared }) => shared));
const percent = (share) => `${number(share * 100, 1)}%`;

/** Plays every task on every side. It loads them late, because the tokenizer is installed with the peers. */
async function measure(browser) {
  const { demo } = await import('../tasks/demo.js');
  const { play } = await import('../tasks/play.js');
  const { SIDES } = await import('../tasks/sides.js');
  const { countTokens } = await import('../tasks/tokens.js');

  const results = [];
  for (const side of SIDES) {
    const threads = [];
    for (const task of demo.ADMIN_TASKS) {
      const { prompts, mistakes } = await play(side, task, browser);
      console.error(JSON.stringify({ side: side.name, task: task.id, requests: prompts.length, mistakes }));
      threads.push({ prompts, passed: !mistakes.length });
    }
    const requests = countTokens(threads.flatMap(({ prompts }) => prompts));
    const isLater = threads.flatMap(({ prompts }) => prompts.map((_, index) => index > 0));
    const later = requests.filter((_, index) => isLater[index]);
    results.push({
      name: side.name,
      tasks: threads.length,
      passed: threads.filter(({ passed }) => passed).length,
      requests: requests.length,
      tokens: totalOf(requests),
      unshared: totalOf(requests) - sharedOf(requests),
      laterShared: sharedOf(later) / totalOf(later),
    });
  }
  return results;
}

export async function tasks() {
  const browser = await launchChromium(['--host-resolver-rules=MAP * ~NOTFOUND']);
  const results = await measure(browser).finally(() => browser.close());
  // A wrong path is a fault of its script, and its tokens say nothing about the side.
  const failed = results.find(({ passed, tasks }) => passed < tasks);
  if (failed)
    throw new Error(`${failed.name} passed ${failed.passed} of ${failed.tasks} tasks. See its mistakes above.`);

  const [ours, pageAgent, usualWay] = results;
  const against = (peer, name, target, share) =>
    goal(
      'Prompt tokens for a passed task, scripted',
      `${number(ours.tokens / peer.tokens, 3)} × ${name}`,
      target,
      ours.tokens <= peer.tokens * share,
    );
  return {
    goals: [
      against(pageAgent, 'page-agent', 'a third', 1 / 3),
      against(usualWay, 'the usual way', 'half', 1 / 2),
      goal(
        "Prompt tokens in a shared prefix after a thread's first request, scripted",
        percent(ours.laterShared),
        '85%',
        ours.laterShared >= 0.85,
      ),
    ],
    table: table(
      [
        'Scripted',
        'Tasks passed',
        'Requests',
        'Prompt tokens',
        'Outside the shared prefix',
        'Shared after the first request',
      ],
      results.map((side) => [
        side.name,
        `${side.passed} of ${side.tasks}`,
        side.requests,
        number(side.tokens),
        number(side.unshared),
        percent(side.laterShared),
      ]),
    ),
  };
}
