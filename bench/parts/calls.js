// What a change costs: in model requests, in characters, and in the panel's own time.
import { setTimeout as sleep } from 'node:timers/promises';
import { mount, withWidget } from '../browser.js';
import { addCharts, chartModel, switchPeriod } from '../chart.js';
import { goal, median, ms, number, percentile, table } from '../report.js';

const CALLS = 100;
/** No real model answers sooner. An instant one would make each call wait for the drawing of the message before it. */
const THINK_MS = 200;

const withCharts = (count, work) =>
  withWidget('agent-panel', async (page, server) => {
    await mount(page, { storageKey: 'bench' });
    await addCharts(page, count);
    server.model = chartModel;
    return work(page, server);
  });

/** Whether `next` is `body` with messages added, and nothing else changed. */
const extendsBody = (next, body) =>
  JSON.stringify({ ...next, messages: next.messages.slice(0, body.messages.length) }) === JSON.stringify(body);

const requestsFor = (ports) =>
  withCharts(ports, async (page, { requests }) => {
    await switchPeriod(page);
    const count = requests.length;
    await switchPeriod(page);
    const samePrefix = requests.slice(1).every((body, index) => extendsBody(body, requests[index]));
    return { count, samePrefix, first: JSON.stringify(requests[0]).length };
  });

const callTimes = () =>
  withCharts(1, async (page, server) => {
    server.model = (body) => sleep(THINK_MS, chartModel(body));
    await page.evaluate(async () => {
      const { timeCalls } = await import('/page/call-timer.js');
      globalThis.calls = timeCalls(document.querySelector('agent-panel'));
    });
    for (let i = 0; i < CALLS; i++) await switchPeriod(page);
    const calls = await page.evaluate(() => globalThis.calls);
    if (calls.length !== CALLS) throw new Error(`${calls.length} of ${CALLS} receipts were stored.`);
    return calls;
  });

export async function calls() {
  const one = await requestsFor(1);
  const many = await requestsFor(1000);
  const times = await callTimes();
  const of = (key) => times.map((call) => call[key]);
  const [receipt, stored] = [median(of('receipt')), median(of('stored'))];
  const spread = (values) => [values[0], median(values), percentile(values, 0.95)].map((value) => ms(value, 1));
  const prefix = many.samePrefix ? 'unchanged' : 'changed';
  return {
    goals: [
      goal(
        'Model requests for a one-step change',
        `${one.count}; ${many.count} among 1,000 ports`,
        '2',
        one.count === 2,
      ),
      goal(
        'The first request with 1,000 ports',
        `${number(many.first)} characters`,
        'under 16,000',
        many.first < 16_000,
      ),
      goal('Its prefix, over two runs', prefix, 'unchanged', many.samePrefix),
      goal("The panel's time for a call, to its receipt", ms(receipt, 1), 'under 5 ms', receipt < 5),
      goal('The same, until the receipt is stored too', ms(stored, 1), 'under 5 ms', stored < 5),
    ],
    table: table(
      ["From the model's reply to", 'First call', 'Median', '95th percentile'],
      [
        ['the receipt', ...spread(of('receipt'))],
        ['the receipt, stored', ...spread(of('stored'))],
      ],
    ),
  };
}
