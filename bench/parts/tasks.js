// What tasks in the admin demo cost, beside two peers. A script plays the model, or with `--live` a real one answers.
// See docs/comparison.md.
import { launchChromium } from '../../scripts/browser.js';
import { goal, number, table } from '../report.js';

const sum = (items, key) => items.reduce((total, item) => total + item[key], 0);
const percent = (share) => `${number(share * 100, 1)}%`;

/** `tokens` has the `total` and the `cached` part of each request of the threads, in order. */
function summarise(name, threads, tokens) {
  const isLater = threads.flatMap(({ requests }) => requests.map((_, index) => index > 0));
  const later = tokens.filter((_, index) => isLater[index]);
  return {
    name,
    tasks: threads.length,
    passed: threads.filter(({ mistakes }) => !mistakes.length).length,
    requests: tokens.length,
    tokens: sum(tokens, 'total'),
    missed: sum(tokens, 'total') - sum(tokens, 'cached'),
    laterCached: later.length ? sum(later, 'cached') / sum(later, 'total') : 0,
    seconds: sum(threads, 'seconds'),
  };
}

/** Plays the tasks on every side. It loads them late, because the tokenizer is installed with the peers. */
async function measure({ live, tasks: ids }) {
  const { demo } = await import('../tasks/demo.js');
  const { play } = await import('../tasks/play.js');
  const { livePlayer, scriptedPlayer } = await import('../tasks/players.js');
  const { SIDES } = await import('../tasks/sides.js');
  const { countTokens } = await import('../tasks/tokens.js');

  const known = demo.ADMIN_TASKS.map(({ id }) => id);
  const stray = ids?.find((id) => !known.includes(id));
  if (stray) throw new Error(`--tasks has "${stray}". Choose from: ${known.join(', ')}.`);
  const { name: model, provider, actionTools } = live ? demo.modelFrom(process.env) : {};
  if (live && !model) throw new Error('--live needs OPENAI_BASE_URL and OPENAI_MODEL, as "npm run model" prints them.');

  const player = live ? await livePlayer(provider) : scriptedPlayer;
  const browser = await launchChromium(['--host-resolver-rules=MAP * ~NOTFOUND']);
  try {
    const sides = [];
    for (const side of SIDES) {
      const threads = [];
      for (const task of demo.ADMIN_TASKS.filter(({ id }) => ids?.includes(id) ?? true)) {
        const thread = await play(side, task, { browser, player, actionTools });
        const { requests, seconds, mistakes } = thread;
        const tokens = live ? requests.map(({ tokens }) => tokens) : undefined;
        console.error(
          JSON.stringify({ side: side.name, task: task.id, requests: requests.length, seconds, mistakes, tokens }),
        );
        threads.push(thread);
      }
      const requests = threads.flatMap(({ requests }) => requests);
      const tokens = live ? requests.map(({ tokens }) => tokens) : countTokens(requests.map(({ prompt }) => prompt));
      sides.push(summarise(side.name, threads, tokens));
    }
    return { model, sides };
  } finally {
    await Promise.all([browser.close(), player.close?.()]);
  }
}

function goalsOf([ours, usualWay, pageAgent], label) {
  function against(peer, name, target, share) {
    const measure = `Prompt tokens for a passed task, ${label}`;
    if (!ours.passed || !peer.passed) return [measure, `not known for ${name}: a side passed no task`, target, ''];
    const ratio = ours.tokens / ours.passed / (peer.tokens / peer.passed);
    return goal(measure, `${number(ratio, 2)} × ${name}`, target, ratio <= share && ours.passed >= peer.passed);
  }
  const cache = `Prompt tokens from the cache after a thread's first request, ${label}`;
  return [
    against(pageAgent, 'page-agent', 'a third', 1 / 3),
    against(usualWay, 'the usual way', 'half', 1 / 2),
    goal(cache, percent(ours.laterCached), '85%', ours.laterCached >= 0.85),
  ];
}

export async function tasks(options) {
  const { model, sides } = await measure(options);
  // A wrong path is a fault of its script, and its tokens say nothing about the side.
  const failed = !model && sides.find(({ passed, tasks }) => passed < tasks);
  if (failed)
    throw new Error(`${failed.name} passed ${failed.passed} of ${failed.tasks} tasks. See its mistakes above.`);

  const head = ['Tasks passed', 'Requests', 'Prompt tokens', 'Missed the cache', 'Cached after the first request'];
  return {
    goals: goalsOf(sides, model ?? 'scripted'),
    table: table(
      [model ?? 'Scripted', ...head, ...(model ? ['Time'] : [])],
      sides.map((side) => [
        side.name,
        `${side.passed} of ${side.tasks}`,
        side.requests,
        number(side.tokens),
        number(side.missed),
        percent(side.laterCached),
        ...(model ? [`${number(side.seconds)} s`] : []),
      ]),
    ),
  };
}
