// A page of charts, and a scripted model that switches one.

/** Mounts `count` charts. The first one's store is `globalThis.store`. */
export const addCharts = (page, count) =>
  page.evaluate(async (length) => {
    const { addChart } = await import('/page/ports.js');
    [globalThis.store] = Array.from({ length }, (_, i) => addChart(document.body, { symbol: i ? `S${i}` : 'AAPL' }));
  }, count);

const invoke = (args) => ({ tool: { name: 'frontend_store', args } });

/** Knows only what its request shows. Where that lacks the chart or its state, it spends a request on finding them. */
export function chartModel({ messages, tools }) {
  if (!tools) return { text: 'The user switched the period several times.' };
  const last = messages.at(-1);
  if (last.role === 'tool' && last.content.includes('"receipt"')) return { text: 'The chart is **weekly** now.' };
  const seen = messages.map(({ content }) => content).join('\n');
  const target = [...seen.matchAll(/"id":"(chart-\w+)"[^{}]*?AAPL/g)].at(-1)?.[1];
  if (!target) return invoke({ op: 'list', query: 'AAPL' });
  if (!seen.includes('"symbol":"AAPL"')) return invoke({ op: 'inspect', target });
  return invoke({ op: 'invoke', target, action: 'setTimeframe', input: { timeframe: '1w' } });
}

/** Asks for the change, and fails unless the store took it. */
export const switchPeriod = (page) =>
  page.evaluate(async () => {
    const before = globalThis.store.changes;
    const result = await document.querySelector('agent-panel').send('Show the AAPL chart by the week.');
    if (result.status !== 'done' || globalThis.store.changes !== before + 1) {
      throw new Error(`The chart did not switch: ${JSON.stringify(result)}`);
    }
  });
