// What a browser fetches, in bytes at gzip -9.
import { mount, withWidget } from '../browser.js';
import { weighBundles } from '../bundles.js';
import { addCharts, chartModel, switchPeriod } from '../chart.js';
import { streamReply } from '../reply.js';
import { goal, kB, NAMES, table } from '../report.js';

/** The bytes up to a usable widget, through its first reply, and through a first action. */
export const weigh = (widget, { lang, ...options } = {}) =>
  withWidget(widget, async (page, server) => {
    const fetched = () => [...server.fetched.values()].reduce((sum, bytes) => sum + bytes, 0);
    if (lang) await page.evaluate((code) => (document.documentElement.lang = code), lang);
    await mount(page, options);
    // A widget may go on fetching once it shows.
    await page.waitForTimeout(1000);
    const usable = fetched();
    await streamReply(page, server, { widget, size: 2000 });
    const reply = fetched();
    if (widget !== 'agent-panel') return { usable, reply };
    await addCharts(page, 1);
    server.model = chartModel;
    await switchPeriod(page);
    return { usable, reply, action: fetched() };
  });

export async function weight({ widgets }) {
  const own = await weigh('agent-panel');
  const rows = [
    ['agent-panel', own],
    ['agent-panel in Chinese', await weigh('agent-panel', { lang: 'zh-CN' })],
    ['agent-panel with `storage-key`', await weigh('agent-panel', { storageKey: 'bench' })],
  ];
  for (const peer of ['deep-chat', 'persona'])
    if (widgets?.includes(peer) ?? true) rows.push([NAMES[peer], await weigh(peer)]);

  const bundles = weighBundles();
  const within = (measure, bytes, most) => goal(measure, kB(bytes), `${most} kB`, bytes <= most * 1000);
  return {
    goals: [
      within('Fetched up to a usable panel', own.usable, 35),
      within('Through the first Markdown reply', own.reply, 80),
      within('With an action too', own.action, 90),
      within('`agent-panel/headless`, through a reply', bundles.headlessReply, 35),
      within('`agent-panel/headless`, with an action too', bundles.headlessAction, 35),
      ...['formPort', 'tablePort', 'routerPort'].map((kit) => within(`\`${kit}\``, bundles[kit], 4)),
      within('`agent-panel/port`', bundles.port, 1),
    ],
    table: table(
      ['Widget', 'Usable', 'Through the first reply', 'With an action too'],
      rows.map(([name, { usable, reply, action }]) => [name, kB(usable), kB(reply), action && kB(action)]),
    ),
  };
}
